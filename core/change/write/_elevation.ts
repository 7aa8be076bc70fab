// Finds what makes a change elevated, that is, in need of the user's confirmation.
import type { BrainConfig } from "../../formats/config/brain_config.ts";
import type { HazardFinder } from "../../formats/hazards/mod.ts";
import { droppedCharacters } from "../../formats/merge/dropped_text.ts";
import type { Note } from "../../formats/notes/mod.ts";
import { titleFrom } from "../../formats/notes/title.ts";
import { ARCHIVE, isInFolder, isMemory, kindOf, RAW, RULES } from "../../formats/paths/layout.ts";
import type { Caller } from "../caller.ts";
import type { Change, Plan } from "../plan.ts";
import { isControlFile, isInstructionFile } from "../policy/places.ts";
import type { Effect, Reason } from "../reasons.ts";
import { asksForHighTrust } from "./provenance_fields.ts";
import type { Revision } from "./revision.ts";

/** A change may drop this many characters unconfirmed, however short the note. */
const MAX_DROPPED_CHARACTERS = 500;

/** The number of characters dropped, if that is most of a long text. */
function largeDrop(before: string, after: string): number | undefined {
  if (before.length <= MAX_DROPPED_CHARACTERS) return undefined;
  const dropped = droppedCharacters(before, after);
  return dropped > MAX_DROPPED_CHARACTERS && dropped > before.length / 2 ? dropped : undefined;
}

function isRule(note: Note | undefined): boolean {
  return note !== undefined && (isInFolder(note.path, RULES) || (note.managed && note.type === "rule"));
}

function touchesRule({ change, oldNote, newNote }: Revision): boolean {
  const becomesRule = !change.verbatim && newNote?.type === "rule" && oldNote?.type !== "rule";
  return isInFolder(change.path, RULES) || isRule(oldNote) || isRule(newNote) || becomesRule;
}

/** Recall gives a note of any type as something to act on, unless it came from outside. */
function isAdvice(note: Note): boolean {
  return isMemory(note) || (kindOf(note) !== undefined && !isInFolder(note.path, RAW));
}

/** A pinned memory comes in every recall, as a rule does. Moving one, or renewing its date, changes nothing of that. */
function pinReasons({ change, oldNote, newNote }: Revision, caller: Caller): Reason[] {
  if (caller.kind === "user" || !(oldNote?.pinned || newNote?.pinned)) return [];
  const isNewlyPinned = newNote?.pinned && !oldNote?.pinned;
  const keepsPin = change.verbatim && newNote?.pinned === oldNote?.pinned;
  if (keepsPin || !newNote) return [];
  return [{ kind: "pinned", effect: isNewlyPinned ? "creates" : "changes", path: change.path }];
}

/** Each dangerous command with its line, so that one already there does not hide a new one of its kind. */
function hazardsIn(note: Note | undefined, dangerousCommands: HazardFinder): Map<string, string> {
  if (!note || !isAdvice(note)) return new Map();
  const lines = note.text.split("\n");
  // A title that is the body's first words, cut short, may have lost what makes them harmless.
  const head = note.text.slice(0, note.bodyStart).split("\n");
  const titleLine = head.findIndex((text) => text.startsWith("title: ")) + 1;
  const echoesBody = note.title === titleFrom(note.body);
  const hazards = dangerousCommands(note.text).filter(({ line }) => !echoesBody || line !== titleLine);
  return new Map(
    hazards.map(({ rule, line, message }) => [`${rule} ${lines[line - 1]}`, message]),
  );
}

function effectOf({ before, after }: Change): Effect {
  if (!after) return "removes";
  return before ? "changes" : "creates";
}

/** The reasons that come from which file is changed. */
function placeReasons(revision: Revision, config: BrainConfig): Reason[] {
  const { path, before, verbatim } = revision.change;
  const effect = effectOf(revision.change);
  const reasons: Reason[] = [];
  if (touchesRule(revision)) reasons.push({ kind: "rule", effect, path });
  if (isInstructionFile(path)) reasons.push({ kind: "instruction_file", effect, path });
  else if (isControlFile(path, config)) reasons.push({ kind: "control_file", effect, path });
  if (isInFolder(path, RAW) && (before || verbatim)) reasons.push({ kind: "outside_source", effect, path });
  if (isInFolder(path, ARCHIVE)) reasons.push({ kind: "archive", effect, path });
  return reasons;
}

/** The reasons that come from what the note will say. */
function contentReasons(
  { change, oldNote, newNote }: Revision,
  caller: Caller,
  undoing: boolean,
  dangerousCommands: HazardFinder,
): Reason[] {
  if (!newNote) return [];
  const { path, verbatim } = change;
  const reasons: Reason[] = [];
  if (caller.kind === "agent" && !verbatim && asksForHighTrust(oldNote, newNote)) {
    reasons.push({ kind: "high_trust", path });
  }
  if (oldNote && !undoing && !verbatim) {
    const characters = largeDrop(oldNote.body, newNote.body) ?? largeDrop(oldNote.text, newNote.text);
    if (characters) reasons.push({ kind: "drops_text", path, characters });
  }
  const knownHazards = hazardsIn(oldNote, dangerousCommands);
  for (const [hazard, message] of hazardsIn(newNote, dangerousCommands)) {
    if (!knownHazards.has(hazard)) reasons.push({ kind: "dangerous_command", path, danger: message });
  }
  return reasons;
}

/** Why a plan needs the user's confirmation. Judged on what changes, whichever operation asked for it. */
export function elevatedReasons(
  plan: Plan<object>,
  revisions: Revision[],
  config: BrainConfig,
  caller: Caller,
  dangerousCommands: HazardFinder,
): Reason[] {
  // The user's undo, or an agent's of its own work, only restores what was there, and can itself be undone.
  if (plan.reverts && (plan.reverts.own || caller.kind === "user")) return [];
  const undoing = plan.reverts !== undefined;
  const found = revisions.flatMap((revision) => [
    ...placeReasons(revision, config),
    ...pinReasons(revision, caller),
    ...contentReasons(revision, caller, undoing, dangerousCommands),
  ]);
  return [...plan.elevated ?? [], ...found];
}
