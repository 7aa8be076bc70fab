import { runTextExamples } from "../rules/examples.ts";
import type { ExampleResult } from "../rules/kind.ts";
import type { LoadedRule } from "../rules/mod.ts";
import { trustedPattern } from "../rules/trusted_pattern.ts";
import { createDetector } from "./_detector.ts";
import { createScanner } from "./_scanner.ts";
import { patternFaults, userDetector } from "./_user_rules.ts";
import type { SecretRule } from "./schema.ts";

/** Runs a rule's examples through a scanner that has that rule alone. */
export function testSecretRule(loaded: LoadedRule<SecretRule>): ExampleResult[] {
  const isBuiltIn = loaded.source === "built-in";
  const faults = isBuiltIn ? [] : patternFaults(loaded.rule);
  if (faults.length) return faults;
  const detector = isBuiltIn ? createDetector(loaded.id, loaded.rule, trustedPattern) : userDetector(loaded);
  const scanner = createScanner([detector]);
  return runTextExamples(loaded.rule.examples, (text) => scanner.scan(text, { honourAllow: false }).length > 0);
}
