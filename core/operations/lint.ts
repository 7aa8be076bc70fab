import * as z from "zod";
import { LIMITS } from "../base/limits.ts";
import { takeWithin } from "../base/token_budget.ts";
import { renderReport } from "../features/lint/render.ts";
import { scope } from "../formats/notes/fields.ts";
import { operation } from "./runner/define.ts";

/** More than this could never fit in a reply. */
const MAX_FINDINGS = 200;

export default operation({
  name: "lint",
  summary: "Find broken links, invalid frontmatter, secrets, contradictions and stale notes.",
  effect: "read",
  profile: "history",
  input: z.object({
    rules: z.array(z.string()).optional().describe("Rule ids, such as broken_link"),
    scope: scope.optional(),
    limit: z.int().min(0).optional(),
  }),
  examples: ["cabecao lint"],
  async run({ rules, scope, limit }, { brain }) {
    const { brainTarget, lintFolder } = await import("../features/lint/mod.ts");
    const options = { rules, scope, limit: Math.min(limit || MAX_FINDINGS, MAX_FINDINGS) };
    const { report } = await lintFolder(brainTarget(brain), options);
    // A caller that names a limit gets a longer reply.
    const budget = limit === undefined ? LIMITS.replyTokens : 2 * LIMITS.replyTokens;
    const findings = takeWithin(report.findings, budget);
    const notChecked = takeWithin(report.not_checked, LIMITS.replyTokens / 4);
    const truncated = findings.length < report.total || notChecked.length < report.not_checked.length;
    const next_step = "Ask for one rule of by_rule, or mend these and ask again. `cabecao lint --limit 0` prints all.";
    return { ...report, findings, not_checked: notChecked, truncated, ...truncated && { next_step } };
  },
  render: renderReport,
});
