import * as z from "zod";
import { textExamples } from "../rules/examples.ts";

export const secretRuleSchema = z.strictObject({
  message: z.string().min(1).describe("What this kind of secret is called."),
  keywords: z.array(z.string().min(1).max(100)).max(50).optional()
    .describe("The pattern runs only on text that holds one of these, in any letter case."),
  pattern: z.string().min(1).describe("A regular expression. Its group named `secret`, if any, is the value."),
  min_entropy: z.number().min(0).max(8).optional().describe(
    "The least Shannon entropy of the value, in bits a character.",
  ),
  allow: z.array(z.string().min(1)).max(50).optional().describe("A value that matches one of these patterns passes."),
  allow_context: z.array(z.string().min(1)).max(50).optional()
    .describe("The same, but matched against the value together with what comes before it on its line."),
  check: z.enum(["not_placeholder", "random", "credential", "luhn"]).optional()
    .describe("A further test that the value must meet to be reported."),
  generic: z.boolean().optional().describe("Give way when a more exact rule finds the same text."),
  examples: textExamples.optional(),
});

export type SecretRule = z.output<typeof secretRuleSchema>;
