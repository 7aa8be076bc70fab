import { isMarkdown, parseDay } from "../../formats/notes/mod.ts";
import { fillPlaceholders } from "../../formats/rules/examples.ts";
import type { ExampleResult } from "../../formats/rules/kind.ts";
import type { LoadedRule } from "../../formats/rules/mod.ts";
import { builtInScanner } from "../../formats/secrets/mod.ts";
import { Describer } from "./_describe.ts";
import { evaluate } from "./_evaluate.ts";
import { changesFixedRule, FIXED_RULE } from "./_load_rules.ts";
import type { SourceFile } from "./_read_folder.ts";
import { Vault } from "./_vault.ts";
import type { LintExample, LintRule } from "./schema.ts";

const EXAMPLE_DAY = "2026-01-01";

function fileOf([path, text]: [string, string | null]): SourceFile {
  if (!isMarkdown(path)) return { path };
  const filled = fillPlaceholders(text ?? "");
  // Half a surrogate pair is how a YAML string can stand for a file that is not UTF-8.
  return filled.isWellFormed() ? { path, text: filled } : { path, unreadable: "it is not UTF-8" };
}

function messagesFor({ id, rule }: LoadedRule<LintRule>, example: LintExample): string[] {
  const files = Object.entries(example.files).map(fileOf);
  const vault = new Vault({ files, today: parseDay(example.today) ?? EXAMPLE_DAY, scanner: builtInScanner() });
  vault.changes = example.commits ?? [];
  const describer = new Describer(vault, false);
  return evaluate(rule, vault).map((row) => describer.describe({ id, rule, row }).message);
}

function failureOf(list: "pass" | "fail", expected: string[] | undefined, messages: string[]): string | undefined {
  if (list === "pass") return messages.length > 0 ? `The rule should accept this, and says: ${messages[0]}` : undefined;
  if (messages.length === 0) return "The rule finds nothing here.";
  const same = !expected || expected.join("\n").normalize() === messages.join("\n").normalize();
  return same ? undefined : `The rule says instead: ${JSON.stringify(messages)}`;
}

/** Runs each of a rule's examples as a folder in memory. */
export function testLintRule(loaded: LoadedRule<LintRule>): ExampleResult[] {
  if (changesFixedRule(loaded)) return [{ at: [], failure: FIXED_RULE }];
  // A file that changes a built-in answers for its own examples, not for those that it inherits.
  if (loaded.source === "changed" && !/^["']?examples\b/m.test(loaded.text)) return [];
  return (["pass", "fail"] as const).flatMap((list) =>
    (loaded.rule.examples?.[list] ?? []).map((example: LintExample, index) => ({
      at: ["examples", list, index],
      failure: failureOf(list, example.expect, messagesFor(loaded, example)),
    }))
  );
}
