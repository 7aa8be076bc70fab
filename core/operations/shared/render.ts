import { formatDate } from "../../base/dates.ts";
import type { Style } from "../../base/style.ts";
import type { EntrySummary } from "../../store/history/summary.ts";
import type { NoteSummary } from "../../store/index/types.ts";

/** Who wrote a note and whether it still holds, in a few words. */
export function renderMarks({ type, origin, trust, edited_by, validity }: NoteSummary, style: Style): string {
  const marks = [type, origin, edited_by && `edited by ${edited_by}`].filter(Boolean).join(" · ");
  const cautions = [trust === "low" && "low trust", validity !== "current" && validity.replaceAll("_", " ")];
  return [style.dim(marks), ...cautions.flatMap((caution) => caution ? style.yellow(caution) : [])].join(" ");
}

export function renderEntries(entries: EntrySummary[], style: Style): string[] {
  const width = Math.max(...entries.map(({ actor }) => actor.length));
  return entries.map(({ time, actor, op, commit, summary, approved, undone }) =>
    [
      style.dim(formatDate(new Date(time), "YYYY-MM-DD HH:mm")),
      style.yellow((op ?? commit.slice(0, 12)).padEnd(26)),
      (actor === "user" ? style.green : style.cyan)(actor.padEnd(width)),
      summary + style.dim(`${approved ? ` (approved: ${approved})` : ""}${undone ? " (undone)" : ""}`),
    ].join("  ")
  );
}

/** One line of prose as an indented paragraph, broken between words. */
export function indented(line: string): string {
  return line.replace(/(\S.{0,75}|\S+)(?: +|$)/gu, "  $1\n").trimEnd();
}
