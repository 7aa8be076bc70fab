import * as z from "zod";
import { hasWording } from "../../../features/hooks/wording.ts";
import { runTextExamples, textExamples } from "../../../formats/rules/examples.ts";
import type { RuleKind } from "../../../formats/rules/kind.ts";

const schema = z.strictObject({
  message: z.string().min(1).describe("What such a prompt does, as a phrase."),
  patterns: z.array(z.string().min(1)).min(1).describe("Regular expressions. A match of any counts."),
  examples: textExamples,
});

export default {
  summary: "Wording by which the hooks tell a correction, or a mere go-ahead, from a request",
  schema,
  userRules: "none",
  describe: ({ message }) => message,
  test: ({ rule }) => runTextExamples(rule.examples, (prompt) => hasWording(rule, prompt)),
} satisfies RuleKind<z.output<typeof schema>>;
