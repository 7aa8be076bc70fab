import { errorAt, type LoadedRule, loadRules, type RuleError } from "../rules/mod.ts";
import { compilePattern, patternFault } from "../rules/pattern.ts";
import { createDetector, type Detector } from "./_detector.ts";
import { type SecretRule, secretRuleSchema } from "./schema.ts";

/** A user's rule only ever adds finds: one that is named like a built-in runs beside it. */
export function userDetectors(userFolder: string): { detectors: Detector[]; errors: RuleError[] } {
  const { rules, errors } = loadRules("secrets", secretRuleSchema, userFolder, "add");
  const detectors: Detector[] = [];
  for (const loaded of rules.filter(({ source }) => source === "user")) {
    const faults = patternFaults(loaded.rule);
    errors.push(...faults.map(({ at, failure }) => errorAt(loaded, at, failure)));
    if (!faults.length) detectors.push(userDetector(loaded));
  }
  return { detectors, errors };
}

export function userDetector({ id, rule }: LoadedRule<SecretRule>): Detector {
  return createDetector(id, rule, (source) => compilePattern(source, true));
}

interface PatternFault {
  /** Where the pattern is in the rule file. */
  at: (string | number)[];
  failure: string;
}

export function patternFaults(rule: SecretRule): PatternFault[] {
  const { pattern } = rule;
  const faults: PatternFault[] = [];
  const mainFailure = patternFault(pattern);
  if (mainFailure) {
    faults.push({ at: ["pattern"], failure: mainFailure });
  } else if (compilePattern(pattern).test("")) {
    faults.push({ at: ["pattern"], failure: "The pattern matches empty text." });
  }
  for (const key of ["allow", "allow_context"] as const) {
    for (const [index, source] of (rule[key] ?? []).entries()) {
      const failure = patternFault(source);
      if (failure) faults.push({ at: [key, index], failure });
    }
  }
  return faults;
}
