import { testLintRule } from "../../../features/lint/examples.ts";
import { type LintRule, lintRuleSchema, listOf } from "../../../features/lint/schema.ts";
import type { RuleKind } from "../../../formats/rules/kind.ts";

export default {
  summary: "Checks that `lint` runs on a folder of notes",
  schema: lintRuleSchema,
  userRules: "override",
  describe: (rule: LintRule): string =>
    `${rule.enabled ? rule.severity : "off"}: ${rule.summary ?? listOf(rule.message).at(-1)}`,
  test: testLintRule,
} satisfies RuleKind<LintRule>;
