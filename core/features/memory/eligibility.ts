import { type Judged, mayBeRecalled } from "../../formats/paths/advice.ts";
import { isInFolder, kindOf, RULES } from "../../formats/paths/layout.ts";

export { mayBeRecalled };

/** Rules and handoffs have places of their own in a recall, and never come as a match. */
export function mayMatch(note: Judged): boolean {
  const hasOwnPlace = isInFolder(note.path, RULES) || ["rule", "handoff"].includes(kindOf(note) ?? "");
  return !hasOwnPlace && mayBeRecalled(note);
}
