import * as z from "zod";
import { hasNameAmong } from "../../../change/policy/places.ts";
import { runTextExamples, textExamples } from "../../../formats/rules/examples.ts";
import type { RuleKind } from "../../../formats/rules/kind.ts";

const schema = z.strictObject({
  message: z.string().min(1).describe("Which clients load these files."),
  names: z.array(z.string().min(1)).min(1).describe(
    "File names, in any letter case. A leading * stands for any start.",
  ),
  examples: textExamples,
});

export default {
  summary: "Files that AI clients load as instructions, which an agent may write only with the user's consent",
  schema,
  userRules: "none",
  describe: ({ message }) => message,
  test: ({ rule }) => runTextExamples(rule.examples, (path) => hasNameAmong(path, rule.names)),
} satisfies RuleKind<z.output<typeof schema>>;
