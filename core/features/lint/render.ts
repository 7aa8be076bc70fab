import { plural, type Style } from "../../base/style.ts";
import type { Fix } from "./fix.ts";
import type { LintResult } from "./mod.ts";
import type { Finding, LintReport, NotChecked } from "./types.ts";

/** A line break in a file's name must not start a line of the report. */
function showLineBreaks(text: string): string {
  return text.replace(/[\r\n]/g, "␊");
}

/** As `path:line:column`, without the parts that are missing. */
function formatLocation(path?: string, line?: number, column?: number): string {
  return showLineBreaks([path, line, column].filter((part) => part !== undefined).join(":"));
}

function renderFinding({ rule, severity, path, line, column, message, fix, source }: Finding, style: Style): string {
  const colour = { error: style.red, warning: style.yellow, info: style.cyan }[severity];
  const location = style.bold(formatLocation(path, line, column));
  const lines = [`${location}: ${colour(severity)}: ${message} ${style.dim(`[${rule}]`)}`];
  if (source) lines.push(style.dim(`  ${line} | ${source}`));
  lines.push(`  ${style.green("fix")}: ${fix}`);
  return lines.join("\n");
}

function renderNotChecked({ rule, severity, path, line, reason }: NotChecked, style: Style): string {
  const location = line ? `${formatLocation(path, line)}: ` : "";
  const text = `Not checked: ${rule}. ${location}${showLineBreaks(reason)}`;
  return severity ? style.red(text) : style.dim(text);
}

function describeCounts({ total, counts }: LintReport): string {
  if (total === 0) return "No findings";
  const info = counts.info.toLocaleString("en");
  return `${plural(counts.error, "error")}, ${plural(counts.warning, "warning")} and ${info} info`;
}

function renderSummary(report: LintReport, style: Style, hints: string[] = []): string {
  const lines = report.not_checked.map((skipped) => renderNotChecked(skipped, style));
  if (report.truncated) {
    lines.push(Object.entries(report.by_rule).map(([rule, count]) => `${rule} ${count}`).join(", "));
    lines.push(`Showing the first ${report.findings.length}. See all with --limit 0, or one kind with --rule.`);
  }
  lines.push(...hints);
  const totals = style.bold(`${describeCounts(report)} in ${plural(report.notes, "note")}.`);
  const hidden = report.baselined > 0 ? ` The baseline hides ${report.baselined} more.` : "";
  lines.push(totals + hidden);
  return lines.join("\n");
}

export function renderReport(report: LintReport, style: Style): string {
  const findings = report.findings.map((finding) => renderFinding(finding, style));
  return [...findings, renderSummary(report, style)].join("\n\n");
}

/** Lists errors and warnings, and gives only a count for each kind of hint, since hints would bury them. */
export function renderWithHintsCounted({ report, rules }: LintResult, style: Style): string {
  const findings = report.findings.filter(({ severity }) => severity !== "info");
  const truncated = findings.length < report.counts.error + report.counts.warning;
  const hints = rules.filter(({ id, severity }) => severity === "info" && Object.hasOwn(report.by_rule, id))
    .map(({ id }) => `${plural(report.by_rule[id], "hint")}: ${id}. List with --rule ${id}.`)
    .map((line) => style.dim(line));
  const summary = renderSummary({ ...report, findings, truncated }, style, hints);
  return [...findings.map((finding) => renderFinding(finding, style)), summary].join("\n\n");
}

export function renderFixes(fixes: Fix[]): string {
  if (fixes.length === 0) return "No finding has one right answer to apply.";
  const lines = fixes.map(({ path, line, from, to }) =>
    showLineBreaks(`${formatLocation(path, line)}: ${from} → ${to}`)
  );
  const notes = new Set(fixes.map(({ path }) => path));
  return [...lines, `Mended ${plural(fixes.length, "link")} in ${plural(notes.size, "note")}.`].join("\n");
}
