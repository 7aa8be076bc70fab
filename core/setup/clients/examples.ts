import { Problem } from "../../base/problem.ts";
import { runTextExamples } from "../../formats/rules/examples.ts";
import type { ExampleResult } from "../../formats/rules/kind.ts";
import { entryFields } from "./_entry.ts";
import { SettingsText } from "./_settings_text.ts";
import type { ClientRule } from "./schema.ts";

/** Every edit checks its own result, so an example holds unless one is refused. */
export function testClientRule(rule: ClientRule): ExampleResult[] {
  const entry = entryFields(rule, { executable: "/bin/cabecao", env: {}, configDir: "", cacheDir: "" }, "/brain");
  return runTextExamples(rule.examples, (text) => {
    try {
      new SettingsText(rule, text).withEntry(entry).withoutEntry();
      return false;
    } catch (error) {
      if (error instanceof Problem) return true;
      throw error;
    }
  });
}
