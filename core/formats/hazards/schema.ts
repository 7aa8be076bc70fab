import * as z from "zod";
import { runTextExamples, textExamples } from "../rules/examples.ts";
import type { ExampleResult, RuleKind } from "../rules/kind.ts";
import { hazardFinder } from "./mod.ts";

const hazardRuleSchema = z.strictObject({
  message: z.string().min(1).describe("What the text does, as a phrase."),
  patterns: z.array(z.string().min(1)).min(1).describe("Regular expressions. A match of any is reported."),
  examples: textExamples,
});

export type HazardRule = z.output<typeof hazardRuleSchema>;

export function hazardKind(summary: string): RuleKind<HazardRule> {
  return {
    summary,
    schema: hazardRuleSchema,
    userRules: "none",
    describe: (rule) => rule.message,
    test(loaded): ExampleResult[] {
      const find = hazardFinder([loaded]);
      return runTextExamples(loaded.rule.examples, (text) => find(text).length > 0);
    },
  };
}
