// What a recall gives, as data and as lines.
import type { Day } from "../../base/dates.ts";
import { shortRefOf } from "../../formats/notes/short_ref.ts";
import { countsAsPinned } from "../../formats/paths/supersession.ts";
import type { MemoryRow, NoteSummary } from "../../store/index/mod.ts";
import { clippedSummary } from "../../store/search/clipped_summary.ts";
import { noteLine, singleLine, titledText } from "../lines/mod.ts";

export const MAX_BRANCH_LENGTH = 200;

export interface RecalledNote extends NoteSummary {
  content: string;
  approved_by?: string;
  pinned?: true;
  /** Written after its writer had read low-trust content. */
  influenced?: true;
  truncated?: true;
  branch?: string;
  /** A memory of the same day that says nearly the same, and was saved before this one. */
  newer_than?: Pick<NoteSummary, "id" | "path">;
  /** Only with `explain`. */
  why?: string;
}

export interface LeftOut extends NoteSummary {
  why: string;
}

export interface Recalled {
  scope: string | null;
  /** Other names of the project, whose memories came too. */
  other_scopes?: string[];
  branch?: string;
  /** What the user should hear of, such as a sync that keeps failing. */
  notices: string[];
  rules: RecalledNote[];
  handoff: RecalledNote | null;
  /** The first line of each other branch's handoff. */
  other_handoffs: RecalledNote[];
  preferences: RecalledNote[];
  gotchas: RecalledNote[];
  memories: RecalledNote[];
  used_tokens: number;
  omitted: number;
  truncated: boolean;
  next_step?: string;
  /** Only with `explain`. */
  left_out?: LeftOut[];
}

export function recalledNote(row: MemoryRow, day: Day, content: string = row.body): RecalledNote {
  const note: RecalledNote = { ...clippedSummary(row, day), content };
  if (row.approvedBy === "user" || row.approvedBy === "policy") note.approved_by = row.approvedBy;
  if (countsAsPinned(row)) note.pinned = true;
  if (row.influenced) note.influenced = true;
  if (content !== row.body) note.truncated = true;
  if (row.branch) note.branch = row.branch.slice(0, MAX_BRANCH_LENGTH);
  return note;
}

export function recalledLine(note: RecalledNote): string {
  const remarks: string[] = [];
  if (note.pinned) remarks.push("pinned");
  if (note.approved_by === "user") remarks.push("approved");
  if (note.influenced) remarks.push("influenced");
  if (note.newer_than) remarks.push(`newer than ${shortRefOf(note.newer_than)}`);
  const text = note.type === "handoff" ? note.content : titledText(note.title, note.content);
  const branch = note.branch ? `On ${note.branch}: ` : "";
  return noteLine(note, `${branch}${text}${note.truncated ? "…" : ""}`, remarks);
}

/** The notes under their headings, in the order in which they are read. */
export function sectionsOf(recalled: Recalled): [heading: string, notes: RecalledNote[]][] {
  const sections: [string, RecalledNote[]][] = [
    ["Rules", recalled.rules],
    ["Handoff", recalled.handoff ? [recalled.handoff] : []],
    ["Open on other branches", recalled.other_handoffs],
    ["Preferences", recalled.preferences],
    ["Gotchas", recalled.gotchas],
    ["Memories", recalled.memories],
  ];
  return sections.filter(([, notes]) => notes.length > 0);
}

/** The session's handle and where it works, as one line. */
export function sessionLine(
  { session_handle, scope, other_scopes, branch }: Recalled & { session_handle: string },
): string {
  const parts = [`Session ${session_handle}`];
  if (scope) parts.push(other_scopes ? `scope ${scope} (also ${other_scopes.join(", ")})` : `scope ${scope}`);
  if (branch) parts.push(`branch ${branch}`);
  return singleLine(parts.join(", "));
}

export function recalledLines(recalled: Recalled & { session_handle: string }): string[] {
  const lines = [sessionLine(recalled), ...recalled.notices.map(singleLine)];
  for (const [heading, notes] of sectionsOf(recalled)) lines.push(`# ${heading}`, ...notes.map(recalledLine));
  if (recalled.omitted > 0) lines.push(`${recalled.omitted} more did not fit; \`search\` finds them.`);
  return lines;
}
