import { plural, type Style } from "../../base/style.ts";
import type { Material, Repeated } from "../../features/consolidate/material.ts";
import type { Summary } from "../../features/consolidate/session.ts";
import { renderMarks } from "./render.ts";

export function renderMaterial(material: Material, style: Style): string {
  const group = (heading: string, notes: Repeated["notes"]): string =>
    [
      heading,
      ...notes.map((note) => `  ${style.cyan(note.path)}  ${renderMarks(note, style)}\n    ${note.excerpt}`),
    ].join("\n");
  const section = (title: string, total: number, entries: string[]): string[] => {
    const count = entries.length < total ? `${entries.length} of ${total.toLocaleString("en")}` : total;
    return total === 0 ? [] : [[style.bold(`${title} (${count})`), ...entries].join("\n")];
  };
  const { totals, repeated_episodes, near_duplicates, contradictions, lint_findings, not_checked } = material;
  const sections = [
    section(
      "Repeated episodes",
      totals.repeated_episodes,
      repeated_episodes.map(({ count, notes }) => group(`In ${count} episodes:`, notes)),
    ),
    section(
      "Near duplicates",
      totals.near_duplicates,
      near_duplicates.map(({ count, similarity, notes }) =>
        group(`${count} notes, ${count > 2 ? "up to " : ""}${Math.round(similarity * 100)}% alike:`, notes)
      ),
    ),
    section("Contradictions", totals.contradictions, contradictions.map(({ message, notes }) => group(message, notes))),
    section(
      "Lint findings",
      totals.lint_findings,
      lint_findings.map(({ path, line, message, rule }) => `${path}:${line}: ${message} ${style.dim(`[${rule}]`)}`),
    ),
    not_checked.map(({ rule, reason }) => style.red(`Not checked: ${rule}. ${reason}`)),
  ].flat();
  return sections.join("\n\n") || "Nothing repeats or clashes, and lint finds nothing.";
}

export function renderFinished(summary: Summary & { not_squashed?: string }, style: Style): string {
  const { changes, total_changes, commits, not_squashed, undo } = summary;
  if (!undo) return "The consolidation finished, and changed nothing.";
  const more = total_changes - changes.length;
  return [
    style.bold(`Consolidated ${plural(total_changes, "note")} in ${plural(commits, "commit")}.`),
    ...changes.map(({ line, path }) => `  ${line}  ${style.dim(path)}`),
    ...more > 0 ? [`  and ${more} more`] : [],
    ...not_squashed && commits > 1 ? [`The commits stay apart because ${not_squashed}.`] : [],
    `Undo with: ${undo}`,
  ].join("\n");
}
