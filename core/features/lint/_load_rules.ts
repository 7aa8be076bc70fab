import { readText, statOf } from "../../base/files.ts";
import { embeddedRules } from "../../formats/rules/embedded.ts";
import { type LoadedRule, type LoadedRules, loadRules, USER_RULES_FOLDER } from "../../formats/rules/mod.ts";
import { type LintRule, lintRuleSchema } from "./schema.ts";

export const IGNORE_FILE = `${USER_RULES_FOLDER}/lint/ignore.txt`;
export const FIXED_RULE = "This built-in rule cannot be changed from a synced file. Delete this one.";

export function changesFixedRule({ id, source }: LoadedRule<LintRule>): boolean {
  return source === "changed" && embeddedRules("lint").some((rule) => rule.id === id && (rule.data as LintRule).fixed);
}

export function loadLintRules(root: string): LoadedRules<LintRule> {
  const { rules, errors } = loadRules("lint", lintRuleSchema, `${root}/${USER_RULES_FOLDER}`);
  const kept = rules.map((loaded) => {
    if (!changesFixedRule(loaded)) return loaded;
    errors.push({ file: loaded.file, line: 1, message: FIXED_RULE });
    return loadRules("lint", lintRuleSchema).rules.find(({ id }) => id === loaded.id)!;
  });
  return { rules: kept, errors };
}

export function ignoredByFolder(root: string): string[] {
  const parts = IGNORE_FILE.split("/");
  const throughLink = parts.some((_, n) => statOf([root, ...parts.slice(0, n + 1)].join("/"))?.isSymlink);
  const text = throughLink ? "" : readText(`${root}/${IGNORE_FILE}`) ?? "";
  return text.split(/[\r\n]/).map((line) => line.trim()).filter((line) => line !== "" && !line.startsWith("#"));
}
