import type { Day } from "../../base/dates.ts";
import { type NoteRow, type NoteSummary, summarize } from "../index/mod.ts";

const MAX_FIELD_LENGTH = 300;

export function clipField(text: string): string {
  return text.length > MAX_FIELD_LENGTH ? `${text.slice(0, MAX_FIELD_LENGTH).toWellFormed()}…` : text;
}

/** A summary that no property, however long, can make outgrow a reply. */
export function clippedSummary(row: NoteRow, day: Day): NoteSummary {
  const summary = summarize(row, day);
  for (const field of ["id", "type", "title", "scope", "origin", "edited_by"] as const) {
    if (summary[field]) summary[field] = clipField(summary[field]);
  }
  return summary;
}
