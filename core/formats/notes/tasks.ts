// Reads a task's line: its status, and its due date as the Tasks and Dataview plugins write it.
import type { Day } from "../../base/dates.ts";
import { parseDay } from "./_days.ts";

export const TASK_STATUSES = ["open", "done", "cancelled"] as const;
export type TaskStatus = typeof TASK_STATUSES[number];

export interface Task {
  line: number;
  /** The character in the box. */
  mark: string;
  status: TaskStatus;
  /** The rest of the line, as written. */
  text: string;
  due?: Day;
  /** Those on its own line. */
  tags: string[];
}

const MAX_TEXT_LENGTH = 1_000;
const BOX_LENGTH = "[ ]".length;
const REST_OF_LINE = new RegExp(`[^\\r\\n]{0,${MAX_TEXT_LENGTH}}`, "y");

/** `📅 2024-03-09`, `[due:: 2024-03-09]`, `(due:: [[2024-03-09]])`, or `due:: 2024-03-09`. */
const DUE_SIGN = /(?:📅|📆|🗓)\ufe0f?\s*(?:\[\[)?(\d{4}-\d\d?-\d\d?)/u;
const DUE_FIELD = /(?<![\w-])due::\s*(?:\[\[)?(\d{4}-\d\d?-\d\d?|[^\])]*)/i;

/** As in the Tasks plugin, a mark with no known meaning leaves its task open. */
function statusOf(mark: string): TaskStatus {
  if (mark === "x" || mark === "X") return "done";
  return mark === "-" ? "cancelled" : "open";
}

/** The task whose box starts at an offset of a note's text. */
export function taskAt(noteText: string, box: number, line: number, tags: string[]): Task {
  const mark = noteText[box + 1];
  REST_OF_LINE.lastIndex = box + BOX_LENGTH;
  const text = REST_OF_LINE.exec(noteText)?.[0].trim() ?? "";
  const written = DUE_SIGN.exec(text) ?? DUE_FIELD.exec(text);
  return { line, mark, status: statusOf(mark), text, due: parseDay(written?.[1]), tags };
}
