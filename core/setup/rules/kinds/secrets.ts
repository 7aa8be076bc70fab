import type { RuleKind } from "../../../formats/rules/kind.ts";
import { testSecretRule } from "../../../formats/secrets/examples.ts";
import { type SecretRule, secretRuleSchema } from "../../../formats/secrets/schema.ts";

export default {
  summary: "Secrets that block a write or a sync",
  schema: secretRuleSchema,
  userRules: "add",
  describe: (rule: SecretRule): string => rule.message,
  test: testSecretRule,
} satisfies RuleKind<SecretRule>;
