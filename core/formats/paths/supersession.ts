// Which notes bind agents, and which may supersede which. Recall, the index and lint all use these rules.
import type { Day, Note } from "../notes/types.ts";
import { isInFolder, RULES } from "./layout.ts";

type NoteSummary = Pick<Note, "path" | "origin" | "trust" | "approvedBy" | "managed" | "type" | "pinned">;

/** A note can supersede only one of its own level or a lower one. */
const LEVELS = { ordinaryNote: 0, unconfirmedRule: 1, bindingRule: 2 };

/** A rule counts only on the user's word: they wrote it, or confirmed it. Policy's approval waits for their review. */
export function countsAsRule(note: Pick<Note, "path" | "origin" | "approvedBy">): boolean {
  return isInFolder(note.path, RULES) && isUsersWord(note);
}

/** No agent can pin a note unconfirmed, so a pin counts unless policy alone allowed it. */
export function countsAsPinned({ pinned, approvedBy }: Pick<Note, "pinned" | "approvedBy">): boolean {
  return pinned && approvedBy !== "policy";
}

export function isUsersWord({ origin, approvedBy }: Pick<Note, "origin" | "approvedBy">): boolean {
  return approvedBy === "user" || (origin === "human" && approvedBy !== "policy");
}

function levelOf(note: NoteSummary): number {
  if (countsAsRule(note)) return LEVELS.bindingRule;
  if (isInFolder(note.path, RULES) || (note.managed && note.type === "rule")) return LEVELS.unconfirmedRule;
  return LEVELS.ordinaryNote;
}

/** `declaredBy` is the note that holds the link between the two. */
export function maySupersede(successor: NoteSummary, old: NoteSummary, declaredBy: "successor" | "old"): boolean {
  if (successor.path === old.path) return false;
  // Outside content must not retire a trusted note just by saying so.
  if (declaredBy === "successor" && successor.trust === "low" && old.trust !== "low") return false;
  if (declaredBy === "successor" && countsAsPinned(old) && !isUsersWord(successor)) return false;
  return levelOf(successor) >= levelOf(old);
}

/** The day on which a successor takes over, when it names one. */
export function startOf(
  { validFrom, created, updated }: Pick<Note, "validFrom" | "created" | "updated">,
): Day | undefined {
  return validFrom ?? created ?? updated;
}
