import { plural, type Style } from "../../base/style.ts";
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

function renderSummary(report: LintReport, style: Style): string {
  const lines = report.not_checked.map((skipped) => renderNotChecked(skipped, style));
  if (report.truncated) {
    lines.push(Object.entries(report.by_rule).map(([rule, count]) => `${rule} ${count}`).join(", "));
    lines.push(`Showing the first ${report.findings.length}. See all with --limit 0, or one kind with --rule.`);
  }
  const totals = style.bold(`${describeCounts(report)} in ${plural(report.notes, "note")}.`);
  const hidden = report.baselined > 0 ? ` The baseline hides ${report.baselined} more.` : "";
  lines.push(totals + hidden);
  return lines.join("\n");
}

export function renderReport(report: LintReport, style: Style): string {
  const findings = report.findings.map((finding) => renderFinding(finding, style));
  return [...findings, renderSummary(report, style)].join("\n\n");
}
