import { plural, type Style } from "../../base/style.ts";
import type { Material, Repeated } from "../../features/consolidate/material.ts";
import type { Summary } from "../../features/consolidate/session.ts";
import { renderProvenance } from "./render.ts";

function renderGroup(heading: string, notes: Repeated["notes"], style: Style): string {
  const lines = notes.map((note) =>
    `  ${style.cyan(note.path)}  ${renderProvenance(note, style)}\n    ${note.excerpt}`
  );
  return [heading, ...lines].join("\n");
}

export function renderMaterial(material: Material, style: Style): string {
  const { totals } = material;
  const sections: string[] = [];
  function addSection(title: string, total: number, entries: string[]): void {
    if (total === 0) return;
    const count = entries.length < total ? `${entries.length} of ${total.toLocaleString("en")}` : total;
    sections.push([style.bold(`${title} (${count})`), ...entries].join("\n"));
  }

  const repeats = material.repeated_episodes.map(({ count, notes }) =>
    renderGroup(`In ${count} episodes:`, notes, style)
  );
  addSection("Repeated episodes", totals.repeated_episodes, repeats);

  const duplicates = material.near_duplicates.map(({ count, similarity, notes }) => {
    const percent = `${Math.round(similarity * 100)}%`;
    const alike = count > 2 ? `up to ${percent}` : percent;
    return renderGroup(`${count} notes, ${alike} alike:`, notes, style);
  });
  addSection("Near duplicates", totals.near_duplicates, duplicates);

  const contradictions = material.contradictions.map(({ message, notes }) => renderGroup(message, notes, style));
  addSection("Contradictions", totals.contradictions, contradictions);

  const findings = material.lint_findings.map(({ path, line, message, rule }) =>
    `${path}:${line}: ${message} ${style.dim(`[${rule}]`)}`
  );
  addSection("Lint findings", totals.lint_findings, findings);

  for (const { rule, reason } of material.not_checked) sections.push(style.red(`Not checked: ${rule}. ${reason}`));
  return sections.join("\n\n") || "Nothing repeats or clashes, and lint finds nothing.";
}

export function renderFinished(summary: Summary & { not_squashed?: string }, style: Style): string {
  const { changes, total_changes, commits, not_squashed, undo } = summary;
  if (!undo) return "The consolidation finished, and changed nothing.";
  const lines = [style.bold(`Consolidated ${plural(total_changes, "note")} in ${plural(commits, "commit")}.`)];
  for (const { line, path } of changes) lines.push(`  ${line}  ${style.dim(path)}`);
  const unlisted = total_changes - changes.length;
  if (unlisted > 0) lines.push(`  and ${unlisted} more`);
  if (not_squashed && commits > 1) lines.push(`The commits stay apart because ${not_squashed}.`);
  lines.push(`Undo with: ${undo}`);
  return lines.join("\n");
}
