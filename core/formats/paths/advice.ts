// Which notes recall may give, and which of them are the user's own advice.
import { conflictOf } from "../notes/names.ts";
import type { Note } from "../notes/types.ts";
import { ARCHIVE, isInFolder, kindOf, RULES } from "./layout.ts";
import { countsAsPinned, isUsersWord } from "./supersession.ts";

export type Judged = Pick<Note, "path" | "type" | "trust" | "approvedBy"> & { influenced: boolean };

/** Low-trust text never arrives unasked, and neither does advice that it may have shaped. */
export function mayBeRecalled(note: Judged): boolean {
  const isAdvice = ["preference", "procedure"].includes(kindOf(note) ?? "");
  const mayBeSwayed = isAdvice && note.influenced && note.approvedBy !== "user";
  return note.trust !== "low" && !mayBeSwayed && !conflictOf(note.path);
}

/** Advice that the user wrote or approved, and that recall gives. Rules are apart: every change to one is confirmed. */
export function isUsersAdvice(note: Judged & Pick<Note, "origin" | "pinned">): boolean {
  if (isInFolder(note.path, RULES) || isInFolder(note.path, ARCHIVE) || !mayBeRecalled(note)) return false;
  if (countsAsPinned(note)) return true;
  return isUsersWord(note) && ["preference", "procedure", "gotcha"].includes(kindOf(note) ?? "");
}

/** A parsed note, with what the index would say of it. */
export function judged(note: Note): Note & Judged {
  return { ...note, influenced: note.influencedBy.length > 0 };
}
