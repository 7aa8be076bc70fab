// Finds where an agent's change takes the user's advice out of recall, whichever tool and property it uses.
import { droppedCharacters } from "../../formats/merge/dropped_text.ts";
import { type Day, type Link, linkKey, LinkResolver, type Note } from "../../formats/notes/mod.ts";
import { isUsersAdvice, judged, mayBeRecalled } from "../../formats/paths/advice.ts";
import { ARCHIVE, isInFolder, kindOf } from "../../formats/paths/layout.ts";
import { maySupersede, startOf } from "../../formats/paths/supersession.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { readLeniently } from "../policy/private_notes.ts";
import type { Reason, Retirement } from "../reasons.ts";
import type { Revision } from "./revision.ts";

function linksUnder(property: string, note: Note | undefined): Link[] {
  return note?.links.filter((link) => link.property === property) ?? [];
}

function addedLinks(property: string, oldNote: Note | undefined, newNote: Note | undefined): Link[] {
  const known = new Set(linksUnder(property, oldNote).map(({ target }) => target));
  return linksUnder(property, newNote).filter(({ target }) => !known.has(target));
}

/** Whether the link leads to this file, or would once a namesake that is nearer had gone. */
function couldLeadTo(link: Link, fromPath: string, path: string): boolean {
  return new LinkResolver([path]).resolve(link, fromPath) === path;
}

function shortensPeriod(oldNote: Note, newNote: Note, today: Day): boolean {
  const { validFrom, validUntil } = newNote;
  const startsLater = validFrom !== undefined && validFrom > today && validFrom > (oldNote.validFrom ?? "");
  const endsSooner = validUntil !== undefined && (oldNote.validUntil === undefined || validUntil < oldNote.validUntil);
  return startsLater || endsSooner;
}

/** A procedure or a gotcha may be corrected in part, unless the writer has read outside text. */
function dropsWords(oldNote: Note, newNote: Note): boolean {
  const isGuardedWhole = kindOf(oldNote) === "preference" || newNote.influencedBy.length > 0;
  const allowed = isGuardedWhole ? 0 : oldNote.body.length / 2;
  // A note with no text says what it says by its title.
  if (oldNote.body.trim() === "") return droppedCharacters(oldNote.title, newNote.title) > 0;
  return droppedCharacters(oldNote.body, newNote.body) > allowed;
}

/** How a change to the note itself ends it as advice. */
function retirementOf({ change, newNote }: Revision, oldNote: Note, today: Day): Retirement | undefined {
  // Moving a note into the archive has a reason of its own.
  if (isInFolder(change.path, ARCHIVE)) return undefined;
  if (!newNote) return "removed";
  if (kindOf(newNote) !== kindOf(oldNote)) return "retyped";
  if (!mayBeRecalled(judged(newNote))) return "held_back";
  if (shortensPeriod(oldNote, newNote, today)) return "expired";
  if (newNote.scope !== oldNote.scope && (newNote.scope ?? "global") !== "global") return "narrowed";
  if (change.verbatim) return undefined;
  if (addedLinks("superseded_by", oldNote, newNote).length > 0) return "superseded";
  return dropsWords(oldNote, newNote) ? "rewritten" : undefined;
}

/** The notes that these `supersedes` links could end. */
function targetsOf(links: Link[], fromPath: string, index: NoteIndex): NoteRow[] {
  return links.flatMap((link) => {
    const namesakes = index.filesByKey(linkKey(link.target)).filter((path) => couldLeadTo(link, fromPath, path));
    const paths = new Set([index.resolve(link, fromPath), ...namesakes]);
    return [...paths].flatMap((path) => (path && index.note(path)) || []);
  });
}

/** The notes that a change newly says it supersedes. */
export async function newlySuperseded(brain: Brain, { oldNote, newNote }: Revision): Promise<NoteRow[]> {
  if (!newNote) return [];
  // An old link counts anew when the day or the standing of the note that holds it changes.
  const isSameClaimant = oldNote && startOf(oldNote) === startOf(newNote) && oldNote.trust === newNote.trust;
  const links = addedLinks("supersedes", isSameClaimant ? oldNote : undefined, newNote);
  if (links.length === 0) return [];
  const start = startOf(newNote) ?? brain.today();
  return targetsOf(links, newNote.path, await brain.index())
    .filter((row) => row.validUntil === undefined || start < row.validUntil);
}

/** Whether a link that led nowhere would end the note under its new name. */
async function movesUnderSuccessor(brain: Brain, oldNote: Note, newNote: Note): Promise<boolean> {
  if (oldNote.path === newNote.path) return false;
  const index = await brain.index();
  if (index.note(oldNote.path)?.supersededBy) return false;
  return index.linkingByKey(linkKey(newNote.path)).some((path) => {
    const successor = readLeniently(brain, path);
    if (!successor || !maySupersede(successor, newNote, "successor")) return false;
    return linksUnder("supersedes", successor).some((link) => couldLeadTo(link, path, newNote.path));
  });
}

/** The user's advice that this note had ended, and that comes back because it no longer says so. */
async function revivedBy(brain: Brain, { change, oldNote, newNote }: Revision): Promise<NoteRow[]> {
  if (!oldNote || change.verbatim || linksUnder("supersedes", oldNote).length === 0) return [];
  const index = await brain.index();
  const stillNamed = newNote ? targetsOf(linksUnder("supersedes", newNote), newNote.path, index) : [];
  const ended = index.supersededBy(oldNote.path).flatMap((path) => index.note(path) ?? []);
  return ended.filter(isUsersAdvice).filter((row) => {
    if (!newNote || !stillNamed.some(({ path }) => path === row.path)) return true;
    const isPutOff = newNote.validFrom !== oldNote.validFrom && (newNote.validFrom ?? "") > brain.today();
    return isPutOff || !maySupersede(newNote, row, "successor");
  });
}

export interface AdviceRevision extends Revision {
  /** From `newlySuperseded`. */
  superseded: NoteRow[];
}

/** `revisions` are as they would be saved unconfirmed. An agent's undo of its own work only restores the note itself. */
export async function adviceReasons(brain: Brain, revisions: AdviceRevision[], isOwnUndo: boolean): Promise<Reason[]> {
  const today = brain.today();
  const movedAway = new Set(revisions.map(({ change }) => change.movedFrom ?? change.takenFrom?.path));
  const reasons: Reason[] = [];
  function retire(path: string, how: Retirement | undefined): void {
    if (how) reasons.push({ kind: "retires_advice", path, how });
  }

  for (const revision of revisions) {
    const { change, oldNote, newNote, superseded } = revision;
    for (const row of superseded.filter(isUsersAdvice)) {
      if (newNote && maySupersede(newNote, row, "successor")) retire(row.path, "superseded");
    }
    for (const { path } of await revivedBy(brain, revision)) reasons.push({ kind: "revives_advice", path });

    // The two halves of a move are judged together, at the new path.
    if (!oldNote || (!change.after && movedAway.has(change.path))) continue;
    const hasEnded = oldNote.validUntil !== undefined && oldNote.validUntil <= today;
    if (hasEnded || !isUsersAdvice(judged(oldNote))) continue;
    if (!isOwnUndo) retire(oldNote.path, retirementOf(revision, oldNote, today));
    if (newNote && await movesUnderSuccessor(brain, oldNote, newNote)) retire(oldNote.path, "superseded");
  }
  return reasons;
}
