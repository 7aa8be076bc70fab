import { readText, statOf } from "../../base/files.ts";
import { embeddedRules } from "../../formats/rules/embedded.ts";
import { type LoadedRule, type LoadedRules, loadRules, USER_RULES_FOLDER } from "../../formats/rules/mod.ts";
import { type LintRule, lintRuleSchema } from "./schema.ts";

export const IGNORE_FILE = `${USER_RULES_FOLDER}/lint/ignore.txt`;
export const FIXED_RULE_MESSAGE = "This built-in rule cannot be changed from a synced file. Delete this one.";

export function changesFixedRule({ id, source }: LoadedRule<LintRule>): boolean {
  return source === "changed" && embeddedRules("lint").some((rule) => rule.id === id && (rule.data as LintRule).fixed);
}

/** The built-in rules and the folder's own. A fixed rule that the folder changes stays as built in, with an error. */
export function loadLintRules(root: string): LoadedRules<LintRule> {
  const { rules, errors } = loadRules("lint", lintRuleSchema, `${root}/${USER_RULES_FOLDER}`);
  const kept = rules.map((loaded) => {
    if (!changesFixedRule(loaded)) return loaded;
    errors.push({ file: loaded.file, line: 1, message: FIXED_RULE_MESSAGE });
    return loadRules("lint", lintRuleSchema).rules.find(({ id }) => id === loaded.id)!;
  });
  return { rules: kept, errors };
}

/** The globs in the folder's ignore file. A symbolic link is not followed: it could lead out of the folder. */
export function readIgnoreFile(root: string): string[] {
  const parts = IGNORE_FILE.split("/");
  const isBehindLink = parts.some((_, index) => statOf([root, ...parts.slice(0, index + 1)].join("/"))?.isSymlink);
  if (isBehindLink) return [];
  const text = readText(`${root}/${IGNORE_FILE}`) ?? "";
  return text.split(/[\r\n]/).map((line) => line.trim()).filter((line) => line !== "" && !line.startsWith("#"));
}
