// Writes into a changed note who wrote it, how far it is trusted, and what influenced it.
import { ulid } from "ulid";
import { encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { hasBrokenYaml } from "../../formats/merge/note.ts";
import { type Frontmatter, type Note, parseNote, type Trust } from "../../formats/notes/mod.ts";
import { provenanceValue } from "../../formats/notes/provenance_keys.ts";
import { isUsersAdvice, judged } from "../../formats/paths/advice.ts";
import { isInFolder, RAW, RULES, steersAgents } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Caller } from "../caller.ts";
import type { Change, Warning } from "../plan.ts";
import { carriesProvenance } from "../policy/places.ts";
import { changesOnlyReservedKeys, withoutForgery } from "./_forgery.ts";
import { rewordsMemory } from "./_rewording.ts";
import {
  approvalFields,
  approvalKeysIn,
  type Approver,
  asksForHighTrust,
  lowerTrust,
  statedTrust,
  withFields,
} from "./provenance_fields.ts";
import type { Revision } from "./revision.ts";

const MAX_INFLUENCES = 50;
const UNNAMED_INFLUENCE = "a note that is hidden or kept out of git";

export interface ProvenanceContext {
  brain: Brain;
  caller: Caller;
  /** The paths of the low-trust notes that the caller has read. */
  influences: string[];
  /** Those of them that git must not learn the name of. */
  unnamed: Set<string>;
  undoing: boolean;
  approvedBy?: Approver;
  /** The reply's warnings, which this module adds to. */
  warnings: Set<Warning>;
}

/** The trust of a note that an agent wrote. `cleaned` is the new note without what the agent forged. */
function grantedTrust(cleaned: Note, { oldNote, newNote }: Revision, context: ProvenanceContext): Trust {
  const { approvedBy, warnings } = context;
  const ceiling = oldNote && approvedBy === "user" ? "high" : "medium";
  const allowed = lowerTrust(cleaned.trust, ceiling);
  const requested = statedTrust(newNote);
  if (requested === undefined || requested === statedTrust(oldNote)) return allowed;
  if (requested === "high" && approvedBy) return requested;
  const granted = lowerTrust(requested, allowed);
  if (granted !== requested) warnings.add("provenance_ignored");
  return granted;
}

/** An influenced note that becomes a preference or a procedure is held back as if it had been written as one. */
function turnsIntoAdvice(oldNote: Note | undefined, newNote: Note): boolean {
  return oldNote !== undefined && !steersAgents(oldNote) && steersAgents(newNote) && newNote.influencedBy.length > 0;
}

/** The note's `influenced_by` with these links added. The oldest go when it is full. */
function extendedInfluences(note: Note, links: string[]): unknown[] {
  const value = provenanceValue(note, "influenced_by") ?? [];
  const listed = Array.isArray(value) ? value : [value];
  return [...new Set([...listed, ...links])].slice(-MAX_INFLUENCES);
}

function agentFields(cleaned: Note, revision: Revision, context: ProvenanceContext): Frontmatter {
  const { caller, influences, unnamed, approvedBy, warnings } = context;
  const { change, oldNote, newNote } = revision;
  const fields: Frontmatter = {};
  let trust = grantedTrust(cleaned, revision, context);

  const writer = `agent:${caller.client}`;
  if (!oldNote) fields.origin = writer;
  else if (cleaned.origin !== writer || cleaned.editedBy) fields.edited_by = writer;
  if (oldNote && !cleaned.origin.startsWith("agent:")) warnings.add("provenance_changed");

  const links = influences.filter((path) => path !== change.path).map((path) =>
    unnamed.has(path) ? UNNAMED_INFLUENCE : `[[${path}]]`
  );
  const isInfluenced = links.length > 0;
  if (isInfluenced) {
    fields.influenced_by = extendedInfluences(cleaned, links);
    warnings.add("influenced");
  }

  if (steersAgents(cleaned)) {
    // The user who confirms a change to their own advice has seen it, and need not accept it again.
    const wasUsers = oldNote !== undefined && isUsersAdvice(judged(oldNote));
    const userTrustsIt = approvedBy === "user" && (wasUsers || asksForHighTrust(oldNote, newNote));
    if (!userTrustsIt && (isInfluenced || turnsIntoAdvice(oldNote, cleaned))) trust = "low";
    const isHeldBack = trust === "low" || (cleaned.influencedBy.length > 0 && approvedBy !== "user");
    if (isHeldBack) warnings.add("awaiting_review");
  }
  if (approvedBy === "policy" && isInFolder(change.path, RULES)) warnings.add("awaiting_review");

  if (!oldNote || trust !== cleaned.trust) fields.trust = trust;
  if (oldNote && lowerTrust(trust, oldNote.trust) !== oldNote.trust) warnings.add("provenance_changed");
  return fields;
}

/** The fields that every new note gets, unless it has them. */
function missingDefaults(note: Note, today: string): Frontmatter {
  const defaults = { id: ulid(), created: today, updated: today, origin: "human", trust: "high" };
  return Object.fromEntries(Object.entries(defaults).filter(([key]) => !(key in note.frontmatter)));
}

/** Where a new note's text came from, if from outside. Whatever is written into raw/ counts as outside content. */
function outsideSource({ path, ingestedFrom }: Change, caller: Caller): string | undefined {
  return ingestedFrom ?? (isInFolder(path, RAW) ? caller.client : undefined);
}

/** `isWritten` is false for a move or a link rewrite, which forges nothing and leaves the note's date alone. */
function textWithProvenance(revision: Revision, newNote: Note, context: ProvenanceContext, isWritten: boolean): string {
  const { brain, caller, approvedBy, warnings } = context;
  const { change, oldNote } = revision;
  const byAgent = caller.kind === "agent";
  const cleaned = byAgent && isWritten ? parseNote(change.path, withoutForgery(oldNote, newNote, warnings)) : newNote;

  const fields = oldNote ? {} : missingDefaults(cleaned, brain.today());
  if (oldNote && cleaned.managed && isWritten) fields.updated = brain.today();
  if (byAgent) Object.assign(fields, agentFields(cleaned, revision, context), approvalFields(approvedBy, brain.now()));
  const source = oldNote ? undefined : outsideSource(change, caller);
  if (source) {
    fields.origin = `ingest:${source}`;
    fields.trust = "low";
  }
  // An approval covers the text that was approved, and not what an agent makes of it later.
  return withFields(cleaned, fields, byAgent ? approvalKeysIn(cleaned) : []);
}

/** Text that nobody wrote now keeps its provenance, unless its new place would give it more authority. */
function verbatimFields({ change, oldNote }: Revision, newNote: Note, context: ProvenanceContext): Frontmatter {
  const { brain, caller, approvedBy, warnings } = context;
  const isMove = change.movedFrom !== undefined;
  const fields: Frontmatter = {};
  if (isMove && caller.kind === "agent" && turnsIntoAdvice(oldNote, newNote)) {
    fields.trust = "low";
    warnings.add("awaiting_review");
  }
  // Outside content that leaves raw/ must not pass for the user's own.
  if (isMove && oldNote?.trust === "low" && newNote.trust !== "low") {
    fields.origin = oldNote.origin;
    fields.trust = oldNote.trust;
  }
  // Text that becomes a rule, or that policy alone let into one, must say who approved it.
  if (isInFolder(change.path, RULES) && (isMove || approvedBy === "policy")) {
    Object.assign(fields, approvalFields(approvedBy, brain.now()));
  }
  return fields;
}

function refuseNewProblems({ change: { path }, oldNote }: Revision, text: string): void {
  const known = new Set(oldNote?.problems.map(({ message }) => message));
  const problem = parseNote(path, text).problems.find(({ message }) => !known.has(message));
  if (problem) throw new Problem("invalid_argument", `${path}: ${problem.message}`, "Correct that property.");
}

/** The change as it will be saved. */
export function addProvenance(revision: Revision, context: ProvenanceContext): Change {
  const { brain, caller, warnings } = context;
  const { change, oldNote, newNote } = revision;
  if (!newNote || !carriesProvenance(change.path, brain.config)) return change;

  const byAgent = caller.kind === "agent";
  // An instruction file has no provenance, so one that an agent turns into a note could hold anyone's text.
  const becomesNote = byAgent && change.movedFrom !== undefined && !carriesProvenance(change.movedFrom, brain.config);
  if (change.verbatim && !becomesNote) {
    const isAgentsEdit = byAgent && !context.undoing && rewordsMemory(revision, context.influences.length > 0);
    if (isAgentsEdit && !hasBrokenYaml(newNote)) {
      return { ...change, after: encode(textWithProvenance(revision, newNote, context, false)) };
    }
    const fields = verbatimFields(revision, newNote, context);
    return Object.keys(fields).length === 0 ? change : { ...change, after: encode(withFields(newNote, fields)) };
  }
  if (!byAgent && hasBrokenYaml(newNote)) return change;
  if (byAgent && oldNote && !becomesNote && changesOnlyReservedKeys(oldNote, newNote)) {
    warnings.add("provenance_ignored");
    return { ...change, after: change.before };
  }
  const text = textWithProvenance(revision, newNote, context, true);
  refuseNewProblems(revision, text);
  return { ...change, after: encode(text) };
}
