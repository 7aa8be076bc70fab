import * as z from "zod";
import { editorFileMatcher } from "../../../formats/paths/editor_files.ts";
import { runTextExamples, textExamples } from "../../../formats/rules/examples.ts";
import type { RuleKind } from "../../../formats/rules/kind.ts";

const schema = z.strictObject({
  message: z.string().min(1).describe("What these files are."),
  paths: z.array(z.string().min(1)).min(1).describe("Globs, which count at any depth and in any letter case."),
  examples: textExamples,
});

export default {
  summary: "Editors' window state, swap files and backups, which sync does not add to git",
  schema,
  userRules: "none",
  describe: ({ message }) => message,
  test: ({ rule }) => runTextExamples(rule.examples, editorFileMatcher([rule])),
} satisfies RuleKind<z.output<typeof schema>>;
