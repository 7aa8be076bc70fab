import { UNSPACED_SCRIPTS } from "../../base/writing_systems.ts";
import type { BrainConfig } from "../../formats/config/brain_config.ts";
import { dangerousCommands } from "../../formats/hazards/mod.ts";
import type { Note } from "../../formats/notes/mod.ts";
import { ARCHIVE, liesIn, mayPassFor, RAW, RULES } from "../../formats/paths/layout.ts";
import type { Caller } from "../caller.ts";
import type { Plan } from "../plan.ts";
import { isControlFile, isInstructionFile } from "../policy/places.ts";
import type { Reason } from "../reasons.ts";
import { asksForHighTrust } from "./_provenance.ts";
import type { Revision } from "./revision.ts";

const DROP_LIMIT = 500;
const WORD = new RegExp(String.raw`[${UNSPACED_SCRIPTS}]|[\p{L}\p{N}]{1,24}|\S`, "gu");

/** How much of the old text is gone, counted by words so that padding or reordering hides nothing. */
export function droppedCharacters(before: string, after: string): number {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let end = 0;
  while (end < Math.min(before.length, after.length) - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [old, fresh] = [before, after].map((text) => text.slice(start, text.length - end));
  const kept = new Map<string, number>();
  for (const [word] of fresh.matchAll(WORD)) kept.set(word, (kept.get(word) ?? 0) + 1);
  let [total, dropped] = [0, 0];
  for (const [word] of old.matchAll(WORD)) {
    total += word.length;
    const left = kept.get(word) ?? 0;
    if (left > 0) kept.set(word, left - 1);
    else dropped += word.length;
  }
  return total === 0 ? 0 : Math.round(old.length * dropped / total);
}

function dropsMost(was: Note, is: Note): number | undefined {
  for (const [before, after] of [[was.body, is.body], [was.text, is.text]]) {
    const dropped = before.length > DROP_LIMIT ? droppedCharacters(before, after) : 0;
    if (dropped > DROP_LIMIT && dropped > before.length / 2) return dropped;
  }
}

export function isRule(note: Note | undefined): boolean {
  return note !== undefined && (liesIn(note.path, RULES) || (note.managed && note.type === "rule"));
}

/** Each dangerous command with its line, so that one already there does not hide a new one of its kind. */
function hazardsIn(note: Note | undefined): Map<string, string> {
  if (!note || !mayPassFor(note, ["preference", "procedure", "gotcha"])) return new Map();
  const lines = note.text.split("\n");
  return new Map(
    dangerousCommands(note.text).map(({ rule, line, message }) => [`${rule} ${lines[line - 1]}`, message]),
  );
}

function reasonsFor({ change, was, is }: Revision, config: BrainConfig, caller: Caller, undoing: boolean): Reason[] {
  const { path, before, after, verbatim } = change;
  const effect = !after ? "removes" : before ? "changes" : "creates";
  const reasons: Reason[] = [];
  if (liesIn(path, RULES) || isRule(was) || isRule(is) || (!verbatim && is?.type === "rule" && was?.type !== "rule")) {
    reasons.push({ kind: "rule", effect, path });
  }
  if (isInstructionFile(path)) reasons.push({ kind: "instruction_file", effect, path });
  else if (isControlFile(path, config)) reasons.push({ kind: "control_file", effect, path });
  if (liesIn(path, RAW) && (before || verbatim)) reasons.push({ kind: "outside_source", effect, path });
  if (liesIn(path, ARCHIVE)) reasons.push({ kind: "archive", effect, path });
  if (!is) return reasons;

  if (caller.kind === "agent" && !verbatim && asksForHighTrust(was, is)) reasons.push({ kind: "high_trust", path });
  const dropped = was && !undoing && !verbatim && dropsMost(was, is);
  if (dropped) reasons.push({ kind: "drops_text", path, characters: dropped });
  const known = hazardsIn(was);
  for (const [hazard, message] of hazardsIn(is)) {
    if (!known.has(hazard)) reasons.push({ kind: "dangerous_command", path, danger: message });
  }
  return reasons;
}

/** Why a plan needs the user's confirmation. Judged on what changes, whichever operation asked for it. */
export function elevatedReasons(
  plan: Plan<object>,
  revisions: Revision[],
  config: BrainConfig,
  caller: Caller,
): Reason[] {
  // The user's undo only restores what was there, and is itself undoable.
  if (plan.reverts && (plan.reverts.own || caller.kind === "user")) return [];
  const found = revisions.flatMap((revision) => reasonsFor(revision, config, caller, plan.reverts !== undefined));
  return [...plan.elevated ?? [], ...found];
}
