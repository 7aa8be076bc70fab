import { errorAt, type LoadedRule, loadRules, type RuleError } from "../rules/mod.ts";
import { compilePattern, patternFault } from "../rules/pattern.ts";
import { type Detector, detector } from "./_detector.ts";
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
  return detector(id, rule, (source) => compilePattern(source, true));
}

export function patternFaults({ pattern, allow = [] }: SecretRule): { at: (string | number)[]; failure: string }[] {
  return [pattern, ...allow].flatMap((source, index) => {
    const failure = patternFault(source) ??
      (index === 0 && compilePattern(source).test("") ? "The pattern matches empty text." : undefined);
    return failure ? [{ at: index === 0 ? ["pattern"] : ["allow", index - 1], failure }] : [];
  });
}
