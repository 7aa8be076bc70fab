// Which notes bind agents, and which may retire which. Recall, the index and lint all ask here.
import type { Day, Note } from "../notes/types.ts";
import { liesIn, RULES } from "./layout.ts";

type Standing = Pick<Note, "path" | "origin" | "trust" | "approvedBy" | "managed" | "type">;

/** A rule counts only on the user's word: they wrote it, or confirmed it. Policy's approval waits for their review. */
export function countsAsRule({ path, origin, approvedBy }: Pick<Note, "path" | "origin" | "approvedBy">): boolean {
  return liesIn(path, RULES) && (approvedBy === "user" || (origin === "human" && approvedBy !== "policy"));
}

function rank(note: Standing): number {
  return countsAsRule(note) ? 2 : Number(liesIn(note.path, RULES) || (note.managed && note.type === "rule"));
}

/**
 * Only a rule supersedes a rule, and only one that counts supersedes another such. `saidBy` is the note that holds the
 * link: outside content does not get to retire a trusted note on its own word.
 */
export function maySupersede(successor: Standing, old: Standing, saidBy: "successor" | "old"): boolean {
  const hearsay = saidBy === "successor" && successor.trust === "low" && old.trust !== "low";
  return successor.path !== old.path && !hearsay && rank(successor) >= rank(old);
}

/** The day on which a successor takes over, when it names one. */
export function startOf(
  { validFrom, created, updated }: Pick<Note, "validFrom" | "created" | "updated">,
): Day | undefined {
  return validFrom ?? created ?? updated;
}
