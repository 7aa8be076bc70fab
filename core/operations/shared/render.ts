// Pieces of terminal output that several operations share.
import { formatDate } from "../../base/dates.ts";
import type { Style } from "../../base/style.ts";
import type { Validity } from "../../formats/notes/mod.ts";
import type { EntrySummary } from "../../store/history/summary.ts";
import type { NoteSummary } from "../../store/index/types.ts";

const OP_LENGTH = 26;
const SHORT_COMMIT_LENGTH = 12;

export function renderValidity(validity: Validity, style: Style): string {
  return style.yellow(validity.replaceAll("_", " "));
}

/** Who wrote a note and whether it still holds, in a few words. */
export function renderProvenance({ type, origin, trust, edited_by, validity }: NoteSummary, style: Style): string {
  const provenance = [type, origin, edited_by && `edited by ${edited_by}`].filter(Boolean).join(" · ");
  const parts = [style.dim(provenance)];
  if (trust === "low") parts.push(style.yellow("low trust"));
  if (validity !== "current") parts.push(renderValidity(validity, style));
  return parts.join(" ");
}

/** Nothing for a note that is the user's own and current. */
export function renderForeignProvenance(note: NoteSummary, style: Style): string {
  const isOwn = note.origin === "human" && !note.edited_by && note.trust !== "low";
  if (!isOwn) return renderProvenance(note, style);
  return note.validity === "current" ? "" : renderValidity(note.validity, style);
}

/** A property's value on one line. */
export function renderValue(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.map(renderValue).join(", ");
  return typeof value === "object" ? JSON.stringify(value) : String(value).trim().replace(/\s+/g, " ");
}

function renderEntry(entry: EntrySummary, actorWidth: number, style: Style): string {
  const { time, actor, op, commit, summary, approved, undone } = entry;
  const id = op ?? commit.slice(0, SHORT_COMMIT_LENGTH);
  const paintActor = actor === "user" ? style.green : style.cyan;
  let remarks = "";
  if (approved) remarks += ` (approved: ${approved})`;
  if (undone) remarks += " (undone)";
  return [
    style.dim(formatDate(new Date(time), "YYYY-MM-DD HH:mm")),
    style.yellow(id.padEnd(OP_LENGTH)),
    paintActor(actor.padEnd(actorWidth)),
    summary + style.dim(remarks),
  ].join("  ");
}

/** A line for each entry of the history, in columns. */
export function renderEntries(entries: EntrySummary[], style: Style): string[] {
  const actorWidth = Math.max(...entries.map(({ actor }) => actor.length));
  return entries.map((entry) => renderEntry(entry, actorWidth, style));
}
