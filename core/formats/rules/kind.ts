import type * as z from "zod";
import type { LoadedRule, SameName } from "./mod.ts";

/** What `rules list|test|explain` and the editor schemas know of one folder of rules. A file in `kinds/` exports one. */
export interface RuleKind<Rule = unknown> {
  /** What rules of this kind are for, in a line. */
  summary: string;
  schema: z.ZodType<Rule>;
  /** `none` when `.cabecao-rules/<kind>/` is never read; otherwise what a file named like a built-in does. */
  userRules: "none" | SameName;
  /** One line for `rules list`. */
  describe(rule: Rule): string;
  /** Runs the rule's own examples, offline. */
  test(loaded: LoadedRule<Rule>): ExampleResult[] | Promise<ExampleResult[]>;
}

export interface ExampleResult {
  /** Where the example is in the rule file, such as `["examples", "fail", 0]`. */
  at: (string | number)[];
  /** What went wrong. Absent when the example holds. */
  failure?: string;
}
