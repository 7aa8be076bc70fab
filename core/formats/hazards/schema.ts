import * as z from "zod";
import { runTextExamples, textExamples } from "../rules/examples.ts";
import type { ExampleResult, RuleKind } from "../rules/kind.ts";
import { compilePattern } from "../rules/pattern.ts";
import { hazardFinder, type HazardKind } from "./mod.ts";

export const hazardRuleSchema = z.strictObject({
  message: z.string().min(1).describe("What the text does, as a phrase."),
  patterns: z.array(z.string().min(1)).min(1).describe("Regular expressions. A match of any is reported."),
  except: z.array(z.string().min(1)).optional().describe(
    "A match is harmless if one of these matches the rest of its line, from where it starts.",
  ),
  examples: textExamples,
});

export type HazardRule = z.output<typeof hazardRuleSchema>;

export function hazardKind(kind: HazardKind, summary: string): RuleKind<HazardRule> {
  return {
    summary,
    schema: hazardRuleSchema,
    userRules: kind === "commands" ? "add" : "none",
    describe: (rule) => rule.message,
    test(loaded): ExampleResult[] {
      const find = hazardFinder(kind, [loaded], loaded.source === "user" ? compilePattern : undefined);
      return runTextExamples(loaded.rule.examples, (text) => find(text).length > 0);
    },
  };
}
