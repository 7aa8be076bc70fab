// A baseline lists the findings that a vault already had, so that only new ones fail a check.
import * as z from "zod";
import { Problem } from "../../base/problem.ts";
import type { Finding } from "./types.ts";

const findingList = z.object({
  findings: z.array(z.object({ fingerprint: z.string() })),
  truncated: z.boolean().optional(),
});
const baselineOrReport = z.union([findingList, z.object({ data: findingList }).transform(({ data }) => data)]);

/** The fingerprints in a baseline, or in a saved JSON report. */
export function parseBaseline(text: string, name: string): string[] {
  const invalid = (why: string): Problem =>
    new Problem(
      "invalid_argument",
      `${name} ${why}.`,
      "Name a file that does not exist yet, and a baseline is written there.",
    );
  let parsed: z.output<typeof findingList>;
  try {
    parsed = baselineOrReport.parse(JSON.parse(text));
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw error;
    throw invalid("is not a lint baseline in UTF-8 JSON");
  }
  if (parsed.truncated) throw invalid("is a report that a limit cut short");
  return parsed.findings.map(({ fingerprint }) => fingerprint);
}

/** One finding per line, in a fixed order, so that the file's diffs show what was fixed. */
export function formatBaseline(findings: Finding[]): string {
  const lines = findings.map(({ path, rule, fingerprint }) => `\n${JSON.stringify({ path, rule, fingerprint })}`);
  return `{"version":1,"findings":[${lines.sort().join(",")}\n]}\n`;
}
