import { type ModelRule, modelRuleSchema } from "../../../features/embeddings/schema.ts";
import { knownModel } from "../../../features/embeddings/sources.ts";
import { runTextExamples } from "../../../formats/rules/examples.ts";
import type { RuleKind } from "../../../formats/rules/kind.ts";

export default {
  summary: "Models for search by meaning",
  schema: modelRuleSchema,
  userRules: "none",
  describe: (rule: ModelRule): string => rule.summary,
  // Only its names can be tested offline. Its hashes are checked, and it is tried, when it is installed.
  test: ({ id, rule }) => runTextExamples(rule.examples, (name) => knownModel(name)?.name !== id),
} satisfies RuleKind<ModelRule>;
