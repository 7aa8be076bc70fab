import { VERSION } from "../../core/base/version.ts";
import type { LintResult, Severity } from "../../core/features/lint/mod.ts";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";
const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", info: "note" };

function locations(path: string, line = 1, column = 1): object[] {
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 };
  return [{ physicalLocation: { artifactLocation: { uri }, region } }];
}

/** Viewers read `[text](address)` in a message as a link, which a note's words must not become. */
function message(text: string): { text: string } {
  return { text: text.replaceAll("](", "\\](") };
}

/** SARIF 2.1.0, with the fields that GitHub code scanning asks for. */
export function formatSarif({ report, rules }: LintResult, prefix: string): string {
  const notifications = report.not_checked.map(({ rule, severity = "info", path, line, reason }): object => ({
    level: LEVELS[severity],
    message: message(`Not checked: ${rule}. ${reason}`),
    locations: path ? locations(prefix + path, line) : undefined,
  }));
  if (report.truncated) {
    const text = `${report.total - report.findings.length} more findings are past the limit.`;
    notifications.push({ level: "warning", message: { text } });
  }
  const run = {
    tool: {
      driver: {
        name: "cabecao",
        version: VERSION,
        rules: rules.map(({ id, severity, summary }) => ({
          id,
          shortDescription: { text: summary },
          fullDescription: { text: summary },
          help: { text: `Run \`cabecao rules explain ${id}\` to see the rule and its examples.` },
          defaultConfiguration: { level: LEVELS[severity] },
        })),
      },
    },
    columnKind: "utf16CodeUnits",
    invocations: [{
      executionSuccessful: report.not_checked.every(({ severity }) => severity === undefined),
      toolExecutionNotifications: notifications,
    }],
    results: report.findings.map((finding) => ({
      ruleId: finding.rule,
      level: LEVELS[finding.severity],
      message: message(`${finding.message} ${finding.fix}`),
      locations: locations(prefix + finding.path, finding.line, finding.column),
      partialFingerprints: { "cabecao/v1": finding.fingerprint },
    })),
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] })}\n`;
}
