// Tests a lint rule against the passing and failing examples in its own file.
import { isMarkdown, parseDay } from "../../formats/notes/mod.ts";
import { fillPlaceholders } from "../../formats/rules/examples.ts";
import type { ExampleResult } from "../../formats/rules/kind.ts";
import type { LoadedRule } from "../../formats/rules/mod.ts";
import { builtInScanner } from "../../formats/secrets/mod.ts";
import { Describer } from "./_describe.ts";
import { evaluate } from "./_evaluate.ts";
import { changesFixedRule, FIXED_RULE_MESSAGE } from "./_load_rules.ts";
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

function checkPassExample(messages: string[]): string | undefined {
  if (messages.length === 0) return undefined;
  return `The rule should accept this, and says: ${messages[0]}`;
}

function checkFailExample(messages: string[], expected: string[] | undefined): string | undefined {
  if (messages.length === 0) return "The rule finds nothing here.";
  if (!expected || expected.join("\n").normalize() === messages.join("\n").normalize()) return undefined;
  return `The rule says instead: ${JSON.stringify(messages)}`;
}

/** Runs each of a rule's examples as a folder in memory. */
export function testLintRule(loaded: LoadedRule<LintRule>): ExampleResult[] {
  if (changesFixedRule(loaded)) return [{ at: [], failure: FIXED_RULE_MESSAGE }];
  // A file that changes a built-in is tested against its own examples, not against those that it inherits.
  if (loaded.source === "changed" && !/^["']?examples\b/m.test(loaded.text)) return [];
  const { pass = [], fail = [] } = loaded.rule.examples ?? {};
  const passResults = pass.map((example, index) => ({
    at: ["examples", "pass", index],
    failure: checkPassExample(messagesFor(loaded, example)),
  }));
  const failResults = fail.map((example, index) => ({
    at: ["examples", "fail", index],
    failure: checkFailExample(messagesFor(loaded, example), example.expect),
  }));
  return [...passResults, ...failResults];
}
