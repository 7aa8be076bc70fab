import { conflictOf } from "../../formats/notes/names.ts";
import { isInFolder, kindOf, RULES } from "../../formats/paths/layout.ts";
import type { NoteRow } from "../../store/index/mod.ts";

type Judged = Pick<NoteRow, "path" | "type" | "trust" | "influenced" | "approvedBy">;

/** Low-trust text never arrives unasked, and neither does advice that it may have shaped. */
export function mayBeRecalled(note: Judged): boolean {
  const isAdvice = ["preference", "procedure"].includes(kindOf(note) ?? "");
  const mayBeSwayed = isAdvice && note.influenced && note.approvedBy !== "user";
  return note.trust !== "low" && !mayBeSwayed && !conflictOf(note.path);
}

/** Rules and handoffs have places of their own in a recall, and never come as a match. */
export function mayMatch(note: Judged): boolean {
  const hasOwnPlace = isInFolder(note.path, RULES) || ["rule", "handoff"].includes(kindOf(note) ?? "");
  return !hasOwnPlace && mayBeRecalled(note);
}
