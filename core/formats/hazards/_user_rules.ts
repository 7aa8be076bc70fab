import { errorAt, loadRules, ruleProblem } from "../rules/mod.ts";
import { compilePattern, patternFault } from "../rules/pattern.ts";
import { type HazardFinder, hazardFinder } from "./mod.ts";
import { hazardRuleSchema } from "./schema.ts";

/** A user's rule only ever adds finds: one that is named like a built-in runs beside it. */
export function userCommands(userFolder: string): HazardFinder {
  const { rules, errors } = loadRules("commands", hazardRuleSchema, userFolder, "add");
  const own = rules.filter(({ source }) => source === "user");
  for (const loaded of own) {
    for (const list of ["patterns", "except"] as const) {
      for (const [at, source] of loaded.rule[list]?.entries() ?? []) {
        const fault = patternFault(source);
        if (fault) errors.push(errorAt(loaded, [list, at], fault));
      }
    }
  }
  if (errors.length > 0) throw ruleProblem(errors);
  return hazardFinder("commands", own, compilePattern);
}
