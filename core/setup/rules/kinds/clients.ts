import type { RuleKind } from "../../../formats/rules/kind.ts";
import { testClientRule } from "../../clients/examples.ts";
import { type ClientRule, clientSchema } from "../../clients/schema.ts";

export default {
  summary: "MCP clients that `install-client` can register with",
  schema: clientSchema,
  userRules: "none",
  describe: (rule: ClientRule): string => `${rule.title}: ${rule.files.at(-1)}`,
  test: ({ rule }) => testClientRule(rule),
} satisfies RuleKind<ClientRule>;
