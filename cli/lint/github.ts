import type { LintReport, Severity } from "../../core/features/lint/types.ts";

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", info: "notice" };

/** The runner also acts on `##[command]` anywhere in a line, and shows escape sequences as colours. */
function escapeData(text: string): string {
  return text
    .replace(/[%\r\n]/g, encodeURIComponent)
    .replace(/[\p{Cc}\u2028\u2029]/gu, "\ufffd")
    .replaceAll("##[", "## [");
}

function annotation(
  severity: Severity,
  properties: Record<string, string | number | undefined>,
  message: string,
): string {
  const listed = Object.entries(properties).filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeData(String(value)).replace(/[:,]/g, encodeURIComponent)}`);
  return `::${COMMANDS[severity]} ${listed.join(",")}::${escapeData(message)}\n`;
}

/** GitHub workflow commands, one to a line. It pins only the first few to files, and logs the rest as bare messages. */
export function formatGithub(report: LintReport, prefix: string): string {
  const lines = report.findings.map(({ rule, severity, path, line, column, message, fix }) =>
    annotation(
      severity,
      { file: prefix + path, line, col: column, title: rule },
      `${prefix}${path}:${line}: ${message} ${fix}`,
    )
  );
  for (const { rule, severity, path, line, reason } of report.not_checked) {
    const message = `Not checked: ${rule}. ${reason}`;
    lines.push(
      severity
        ? annotation(severity, { file: path && prefix + path, line, title: rule }, message)
        : `${escapeData(message)}\n`,
    );
  }
  if (report.truncated) lines.push(`${report.total - report.findings.length} more findings are past the limit.\n`);
  return lines.join("");
}
