import { testSecretRule } from "../../secrets/examples.ts";
import { type SecretRule, secretRuleSchema } from "../../secrets/schema.ts";
import type { RuleKind } from "../kind.ts";

export default {
  summary: "Secrets that block a write or a sync",
  schema: secretRuleSchema,
  userRules: "add",
  describe: (rule: SecretRule): string => rule.message,
  test: testSecretRule,
} satisfies RuleKind<SecretRule>;
