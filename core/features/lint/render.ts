import { plural, type Style } from "../../base/style.ts";
import type { Finding, LintReport, NotChecked } from "./types.ts";

/** A line break in a file's name must not start a line of the report. */
function place(...parts: (string | number | undefined)[]): string {
  return parts.filter((part) => part !== undefined).join(":").replace(/[\r\n]/g, "␊");
}

function renderFinding({ rule, severity, path, line, column, message, fix, source }: Finding, style: Style): string {
  const paint = { error: style.red, warning: style.yellow, info: style.cyan }[severity];
  return [
    `${style.bold(place(path, line, column))}: ${paint(severity)}: ${message} ${style.dim(`[${rule}]`)}`,
    ...source ? [style.dim(`  ${line} | ${source}`)] : [],
    `  ${style.green("fix")}: ${fix}`,
  ].join("\n");
}

function renderNotChecked({ rule, severity, path, line, reason }: NotChecked, style: Style): string {
  const text = `Not checked: ${rule}. ${line ? `${place(path, line)}: ` : ""}${place(reason)}`;
  return severity ? style.red(text) : style.dim(text);
}

export function renderReport(report: LintReport, style: Style): string {
  const { findings, counts, total, notes, baselined, by_rule } = report;
  const found = total === 0
    ? "No findings"
    : `${plural(counts.error, "error")}, ${plural(counts.warning, "warning")} and ${
      counts.info.toLocaleString("en")
    } info`;
  const summary = [
    ...report.not_checked.map((skipped) => renderNotChecked(skipped, style)),
    ...report.truncated
      ? [
        Object.entries(by_rule).map(([rule, count]) => `${rule} ${count}`).join(", "),
        `Showing the first ${findings.length}. See all with --limit 0, or one kind with --rule.`,
      ]
      : [],
    style.bold(`${found} in ${plural(notes, "note")}.`) +
    (baselined > 0 ? ` The baseline hides ${baselined} more.` : ""),
  ];
  return [...findings.map((finding) => renderFinding(finding, style)), summary.join("\n")].join("\n\n");
}
