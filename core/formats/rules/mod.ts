// Loads rules of any kind: the built-in ones, and a user's own from YAML files.
import type * as z from "zod";
import { isMapping } from "../../base/json.ts";
import { errorAt, parseRule, schemaErrors } from "./_parse.ts";
import { embeddedRules } from "./embedded.ts";
import { readRuleFiles, type RuleError, type RuleFile, ruleKey } from "./files.ts";

export { ruleProblem, USER_RULES_FOLDER } from "./files.ts";
export { errorAt };
export type { RuleError };

export interface LoadedRule<Rule> extends RuleFile {
  /** `changed` is a built-in with the keys of a user's file laid over it. `file` and `text` are then the user's. */
  source: "built-in" | "user" | "changed";
  rule: Rule;
}

export interface LoadedRules<Rule> {
  rules: LoadedRule<Rule>[];
  /** A file named here added and changed nothing. */
  errors: RuleError[];
}

/** What a user's file named like a built-in does: `override` replaces the keys it gives, `add` runs beside it. */
export type SameName = "override" | "add";

/**
 * The built-in rules of a kind, then those in `<userFolder>/<kind>/`. Build the schema from `z.strictObject`, so that
 * a misspelt key is an error.
 */
export function loadRules<Rule>(
  kind: string,
  schema: z.ZodType<Rule>,
  userFolder?: string,
  sameName: SameName = "override",
): LoadedRules<Rule> {
  const builtIns = embeddedRules(kind);
  const rules = builtIns.map(({ id, text, data }): LoadedRule<Rule> => (
    // Compiling a validator costs more than the few parses that it would speed up.
    { id, text, file: `rules/${kind}/${id}.yaml`, source: "built-in", rule: schema.parse(data, { jitless: true }) }
  ));
  if (userFolder === undefined) return { rules, errors: [] };

  const { files, errors } = readRuleFiles(userFolder, kind);
  for (const file of files) {
    const parsed = parseRule(file);
    if ("error" in parsed) {
      errors.push(parsed.error);
      continue;
    }
    const overridden = sameName === "override"
      ? builtIns.find(({ id }) => ruleKey(id) === ruleKey(file.id))
      : undefined;
    const defaults = isMapping(overridden?.data) ? overridden.data : {};
    const checked = schema.safeParse({ ...defaults, ...parsed.data }, { reportInput: true });
    if (!checked.success) {
      errors.push(...schemaErrors(file, checked.error.issues));
    } else if (overridden) {
      rules[builtIns.indexOf(overridden)] = { ...file, id: overridden.id, source: "changed", rule: checked.data };
    } else {
      rules.push({ ...file, source: "user", rule: checked.data });
    }
  }
  return { rules, errors };
}
