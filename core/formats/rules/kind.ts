import type * as z from "zod";
import { toProblem } from "../../base/problem.ts";
import { errorAt, type LoadedRule, type RuleError, type SameName } from "./mod.ts";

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

/** Runs one rule's examples. A rule with none fails, since nothing shows that it works. */
export async function testRule<Rule>(
  { kind, loaded }: { kind: RuleKind<Rule>; loaded: LoadedRule<Rule> },
): Promise<{ examples: number; failures: RuleError[] }> {
  let results: ExampleResult[];
  try {
    results = await kind.test(loaded);
  } catch (error) {
    results = [{ at: ["examples"], failure: toProblem(error).message }];
  }
  if (!results.length && loaded.source === "user") {
    return {
      examples: 0,
      failures: [errorAt(loaded, ["examples"], "The rule has no examples. Add `pass` and `fail`.")],
    };
  }
  return {
    examples: results.length,
    failures: results.flatMap(({ at, failure }) => failure ? [errorAt(loaded, at, failure)] : []),
  };
}
