/** Checks a folder of Markdown against rules that are data. It reads the folder into memory and writes nothing. */
import { Problem, toProblem } from "../../base/problem.ts";
import type { ThreadService } from "../../base/thread.ts";
import { type BrainConfig, generatedPaths } from "../../formats/config/brain_config.ts";
import { type Day, foldName } from "../../formats/notes/mod.ts";
import { ignoreTest } from "../../formats/paths/glob.ts";
import { liesIn } from "../../formats/paths/layout.ts";
import { ruleKey, strayRuleFiles } from "../../formats/rules/files.ts";
import type { LoadedRule, RuleError } from "../../formats/rules/mod.ts";
import { loadScannerWithErrors } from "../../formats/secrets/mod.ts";
import { Describer, fingerprintOf, type Hit } from "./_describe.ts";
import { evaluate } from "./_evaluate.ts";
import { ignoredByFolder, loadLintRules } from "./_load_rules.ts";
import { seekNamesAhead } from "./_mentions.ts";
import { readFolder } from "./_read_folder.ts";
import { ROW_KINDS, type RowKind } from "./_rows.ts";
import { Vault } from "./_vault.ts";
import type { LintRule } from "./schema.ts";
import { type Change, type LintReport, type NotChecked, SEVERITIES, type Severity } from "./types.ts";

export * from "./types.ts";
export { brainTarget } from "./_brain.ts";

export interface LintOptions {
  /** Rule ids. By default, all that are enabled. */
  rules?: string[];
  /** `project:x` also brings global and unscoped notes. */
  scope?: string;
  ignore?: string[];
  /** The fingerprints of findings to leave out. Each hides one. */
  baseline?: string[];
  /** How many findings to describe; 0 is all. */
  limit?: number;
  /** And how many of any one rule. */
  perRule?: number;
  withSource?: boolean;
}

export interface LintTarget {
  root: string;
  today: Day;
  /** Both are absent for a plain folder. */
  config?: BrainConfig;
  changes?(): Promise<Change[]>;
  /** Who starts a second thread for a large folder. */
  threads?: ThreadService;
}

export interface LintResult {
  report: LintReport;
  /** The rules that were asked for. */
  rules: { id: string; severity: Severity; summary: string }[];
}

function chooseRules(rules: LoadedRule<LintRule>[], errors: RuleError[], names: string[]): LoadedRule<LintRule>[] {
  const wanted = new Set(names.flatMap((name) => name.split(",")).map(ruleKey).filter(Boolean));
  const known = new Set([...rules.map(({ id }) => id), ...errors.map(ruleOf)].map(ruleKey));
  const unknown = [...wanted].find((name) => !known.has(name));
  if (unknown) {
    const ids = rules.map(({ id }) => id).join(", ");
    throw new Problem("invalid_argument", `There is no lint rule "${unknown.slice(0, 60)}".`, `Use one of: ${ids}.`);
  }
  return rules.filter(({ id, rule }) => wanted.size > 0 ? wanted.has(ruleKey(id)) : rule.enabled);
}

function ruleOf({ file }: RuleError): string {
  return file.slice(file.lastIndexOf("/") + 1).replace(/\.ya?ml$/i, "");
}

function brokenRule(error: RuleError): NotChecked {
  return { rule: ruleOf(error), severity: "error", path: error.file, line: error.line, reason: error.message };
}

function isInFolder(root: string, path: string): boolean {
  try {
    return !path.includes("\\") && Boolean(Deno.lstatSync(`${root}/${path}`));
  } catch {
    return false;
  }
}

function withoutBaselined(hits: Hit[], baseline: string[]): Hit[] {
  if (baseline.length === 0) return hits;
  const left = Map.groupBy(baseline, (fingerprint) => fingerprint);
  return hits.filter((hit) => left.get(fingerprintOf(hit))?.pop() === undefined);
}

function worstFirst({ rule: a, row: one }: Hit, { rule: b, row: other }: Hit): number {
  if (a.severity !== b.severity) return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  return one.path === other.path ? (one.line ?? 0) - (other.line ?? 0) : one.path < other.path ? -1 : 1;
}

function inScope(vault: Vault, { row }: Hit, scope: string): boolean {
  return (row.paths ?? [row.path]).some((path) =>
    ["global", foldName(scope)].includes(foldName(vault.notes.get(path)?.parsed.scope ?? "global"))
  );
}

export async function lintFolder(target: LintTarget, options: LintOptions = {}): Promise<LintResult> {
  const { root, today, config } = target;
  const { scope, ignore = [], baseline = [], limit = 0, perRule = Infinity, withSource = false } = options;
  const loaded = loadLintRules(root);
  const rules = chooseRules(loaded.rules, loaded.errors, options.rules ?? []);
  const { scanner, errors } = await loadScannerWithErrors(root);
  const generated = config ? generatedPaths(config) : [];
  const vault = new Vault({
    files: readFolder(root),
    today,
    scanner,
    isGenerated: (path) => generated.includes(path),
    isNote: config && ((path) => !config.scaffold.includes(path) && config.noteDirs.some((dir) => liesIn(path, dir))),
    exists: (path) => isInFolder(root, path),
  });
  const describer = new Describer(vault, withSource);
  const [ignoredByCaller, ignored] = [ignoreTest(ignore), ignoreTest([...ignore, ...ignoredByFolder(root)])];
  const notChecked = [...loaded.errors, ...errors, ...strayRuleFiles(root)].map(brokenRule);

  let changes: Promise<Change[]> | undefined;
  let found: Hit[] = [];
  const needsNames = ({ rule }: { rule: LintRule }): boolean => rule.select === "mentions";
  const namesSought = target.threads && rules.some(needsNames) && seekNamesAhead(vault, target.threads);
  for (const { id, rule } of rules.toSorted((a, b) => +needsNames(a) - +needsNames(b))) {
    if (needsNames({ rule })) await namesSought;
    const skip = (path: string | undefined, reason: string): void =>
      void notChecked.push({
        rule: id,
        severity: rule.severity,
        path: path && describer.clear(path),
        reason: describer.clear(reason),
      });
    try {
      if ((ROW_KINDS[rule.select] as RowKind).needsHistory) {
        if (!target.changes) {
          notChecked.push({ rule: id, reason: "It reads a brain's commits, and this is a plain folder." });
          continue;
        }
        vault.changes = await (changes ??= target.changes());
      }
      const rows = evaluate(rule, vault, rule.fixed ? ignoredByCaller : ignored, skip);
      found = found.concat(rows.map((row) => ({ id, rule, row })));
    } catch (error) {
      skip(undefined, toProblem(error).message);
    }
  }
  if (scope) found = found.filter((hit) => inScope(vault, hit, scope));

  const hits = withoutBaselined(found.sort(worstFirst), baseline);
  const counts = { error: 0, warning: 0, info: 0 };
  const byRule = new Map<string, number>();
  const shown: Hit[] = [];
  for (const hit of hits) {
    const earlier = byRule.get(hit.id) ?? 0;
    counts[hit.rule.severity]++;
    byRule.set(hit.id, earlier + 1);
    if (earlier < perRule) shown.push(hit);
  }
  const findings = shown.slice(0, limit || undefined).map((hit) => describer.describe(hit));
  return {
    report: {
      findings,
      counts,
      by_rule: Object.fromEntries(byRule),
      total: hits.length,
      notes: vault.notes.size,
      not_checked: notChecked,
      baselined: found.length - hits.length,
      truncated: findings.length < hits.length,
    },
    rules: rules.map(({ id, rule }) => ({ id, severity: rule.severity, summary: rule.summary ?? id })),
  };
}

/** Whether a finding, or a check that could not run, is at least this severe. */
export function fails({ counts, not_checked }: LintReport, threshold: Severity): boolean {
  return SEVERITIES.slice(0, SEVERITIES.indexOf(threshold) + 1)
    .some((level) => counts[level] > 0 || not_checked.some(({ severity }) => severity === level));
}
