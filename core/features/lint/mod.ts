/** Checks a folder of Markdown against rules that are data. It reads the folder into memory and writes nothing. */
import { Problem, toProblem } from "../../base/problem.ts";
import type { ThreadService } from "../../base/thread.ts";
import { type BrainConfig, generatedPaths } from "../../formats/config/brain_config.ts";
import { type Day, foldName } from "../../formats/notes/mod.ts";
import { ignoreMatcher } from "../../formats/paths/glob.ts";
import { isInFolder } from "../../formats/paths/layout.ts";
import { ruleKey, strayRuleFiles } from "../../formats/rules/files.ts";
import type { LoadedRule, RuleError } from "../../formats/rules/mod.ts";
import { loadScannerWithErrors, type Scanner } from "../../formats/secrets/mod.ts";
import { Describer, fingerprintOf, type Hit } from "./_describe.ts";
import { evaluate } from "./_evaluate.ts";
import { loadLintRules, readIgnoreFile } from "./_load_rules.ts";
import { searchNamesInThread } from "./_mentions.ts";
import { readFolder } from "./_read_folder.ts";
import type { RowKind } from "./_row.ts";
import { ROW_KINDS } from "./_rows.ts";
import { Vault } from "./_vault.ts";
import type { LintRule } from "./schema.ts";
import { type Change, type LintReport, type NotChecked, type Rename, SEVERITIES, type Severity } from "./types.ts";

export * from "./types.ts";
export { brainTarget } from "./_brain_target.ts";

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
  /** How many findings of any one rule to describe. */
  perRule?: number;
  /** Whether each finding quotes its line. */
  withSource?: boolean;
}

export interface LintTarget {
  root: string;
  today: Day;
  /** Both are absent for a plain folder. */
  config?: BrainConfig;
  changes?(): Promise<Change[]>;
  renames?(): Promise<Rename[]>;
  /** Which files and folders do not exist for this caller. */
  hides?(path: string): boolean;
  /** Starts a second thread for a large folder. */
  threads?: ThreadService;
}

export interface LintResult {
  report: LintReport;
  /** The rules that were asked for. */
  rules: { id: string; severity: Severity; summary: string }[];
}

function chooseRules(rules: LoadedRule<LintRule>[], errors: RuleError[], names: string[]): LoadedRule<LintRule>[] {
  const wanted = new Set(names.flatMap((name) => name.split(",")).map(ruleKey).filter(Boolean));
  const known = new Set([...rules.map(({ id }) => id), ...errors.map(ruleIdOf)].map(ruleKey));
  const unknown = [...wanted].find((name) => !known.has(name));
  if (unknown) {
    const ids = rules.map(({ id }) => id).join(", ");
    throw new Problem("invalid_argument", `There is no lint rule "${unknown.slice(0, 60)}".`, `Use one of: ${ids}.`);
  }
  return rules.filter(({ id, rule }) => wanted.size > 0 ? wanted.has(ruleKey(id)) : rule.enabled);
}

function ruleIdOf({ file }: RuleError): string {
  return file.slice(file.lastIndexOf("/") + 1).replace(/\.ya?ml$/i, "");
}

function brokenRule(error: RuleError): NotChecked {
  return { rule: ruleIdOf(error), severity: "error", path: error.file, line: error.line, reason: error.message };
}

function existsInFolder(root: string, path: string): boolean {
  if (path.includes("\\")) return false;
  try {
    Deno.lstatSync(`${root}/${path}`);
    return true;
  } catch {
    // The path is whatever a note says: missing, too long, malformed or beyond the sandbox. Each is a broken link.
    return false;
  }
}

/** Each entry of the baseline hides one hit, so a second one with the same fingerprint is new. */
function withoutBaselined(hits: Hit[], baseline: string[]): Hit[] {
  if (baseline.length === 0) return hits;
  const remaining = new Map<string, number>();
  for (const fingerprint of baseline) remaining.set(fingerprint, (remaining.get(fingerprint) ?? 0) + 1);
  return hits.filter((hit) => {
    const fingerprint = fingerprintOf(hit);
    const count = remaining.get(fingerprint) ?? 0;
    if (count === 0) return true;
    remaining.set(fingerprint, count - 1);
    return false;
  });
}

function worstFirst(a: Hit, b: Hit): number {
  const bySeverity = SEVERITIES.indexOf(a.rule.severity) - SEVERITIES.indexOf(b.rule.severity);
  if (bySeverity !== 0) return bySeverity;
  if (a.row.path !== b.row.path) return a.row.path < b.row.path ? -1 : 1;
  return (a.row.line ?? 0) - (b.row.line ?? 0);
}

function isInScope(vault: Vault, { row }: Hit, scope: string): boolean {
  const paths = row.paths ?? [row.path];
  return paths.some((path) => {
    const noteScope = foldName(vault.notes.get(path)?.parsed.scope ?? "global");
    return noteScope === "global" || noteScope === foldName(scope);
  });
}

function readVault({ root, today, config, hides }: LintTarget, scanner: Scanner): Vault {
  const generated = config ? generatedPaths(config) : [];
  return new Vault({
    files: readFolder(root, hides),
    today,
    scanner,
    isGenerated: (path) => generated.includes(path),
    isNote: config &&
      ((path) => !config.scaffold.includes(path) && config.noteDirs.some((dir) => isInFolder(path, dir))),
    exists: (path) => existsInFolder(root, path) && !hides?.(path),
  });
}

/** A rule that cannot run goes into `notChecked`, and stops no other. */
async function runRules(
  rules: LoadedRule<LintRule>[],
  target: LintTarget,
  vault: Vault,
  describer: Describer,
  ignore: string[],
): Promise<{ hits: Hit[]; notChecked: NotChecked[] }> {
  const isIgnoredByCaller = ignoreMatcher(ignore);
  const isIgnored = ignoreMatcher([...ignore, ...readIgnoreFile(target.root)]);
  // Rules about mentions run last, so that a second thread can search for names while the others run.
  const mentionRules = rules.filter(({ rule }) => rule.select === "mentions");
  const otherRules = rules.filter(({ rule }) => rule.select !== "mentions");
  const nameSearch = target.threads && mentionRules.length > 0 ? searchNamesInThread(vault, target.threads) : undefined;

  const hits: Hit[] = [];
  const notChecked: NotChecked[] = [];
  let changes: Promise<Change[]> | undefined;
  for (const { id, rule } of [...otherRules, ...mentionRules]) {
    if (rule.select === "mentions") await nameSearch;
    const kind: RowKind = ROW_KINDS[rule.select];
    const skip = (path: string | undefined, reason: string): void => {
      notChecked.push({
        rule: id,
        severity: rule.severity,
        path: path && describer.redactText(path),
        reason: describer.redactText(reason),
      });
    };
    try {
      if (kind.needsHistory) {
        if (!target.changes) {
          notChecked.push({ rule: id, reason: "It reads a brain's commits, and this is a plain folder." });
          continue;
        }
        changes ??= target.changes();
        vault.changes = await changes;
      }
      // The folder's own ignore file cannot narrow a fixed rule.
      const rows = evaluate(rule, vault, rule.fixed ? isIgnoredByCaller : isIgnored, skip);
      for (const row of rows) hits.push({ id, rule, row });
    } catch (error) {
      skip(undefined, toProblem(error).message);
    }
  }
  return { hits, notChecked };
}

function countHits(hits: Hit[]): Pick<LintReport, "counts" | "by_rule"> {
  const counts = { error: 0, warning: 0, info: 0 };
  const byRule = new Map<string, number>();
  for (const { id, rule } of hits) {
    counts[rule.severity]++;
    byRule.set(id, (byRule.get(id) ?? 0) + 1);
  }
  return { counts, by_rule: Object.fromEntries(byRule) };
}

function hitsToShow(hits: Hit[], { limit = 0, perRule = Infinity }: LintOptions): Hit[] {
  const seenByRule = new Map<string, number>();
  const shown = hits.filter(({ id }) => {
    const seen = seenByRule.get(id) ?? 0;
    seenByRule.set(id, seen + 1);
    return seen < perRule;
  });
  return limit === 0 ? shown : shown.slice(0, limit);
}

interface Hits {
  vault: Vault;
  describer: Describer;
  rules: LoadedRule<LintRule>[];
  /** Worst first, without those that the baseline hides. */
  hits: Hit[];
  baselined: number;
  notChecked: NotChecked[];
}

/** Runs the rules that the options ask for, or of those the `only` one. */
export async function findHits(target: LintTarget, options: LintOptions, onlyFixable = false): Promise<Hits> {
  const { root } = target;
  const { scope, ignore = [], baseline = [], withSource = false } = options;
  const loaded = loadLintRules(root);
  const chosen = chooseRules(loaded.rules, loaded.errors, options.rules ?? []);
  const rules = onlyFixable ? chosen.filter(({ rule }) => rule.fix) : chosen;
  const { scanner, errors: scannerErrors } = await loadScannerWithErrors(root);
  const vault = readVault(target, scanner);
  const brokenRules = [...loaded.errors, ...scannerErrors, ...strayRuleFiles(root)].map(brokenRule);

  const describer = new Describer(vault, withSource);
  const { hits: all, notChecked } = await runRules(rules, target, vault, describer, ignore);
  const inScope = scope ? all.filter((hit) => isInScope(vault, hit, scope)) : all;
  const hits = withoutBaselined(inScope.sort(worstFirst), baseline);
  const baselined = inScope.length - hits.length;
  return { vault, describer, rules, hits, baselined, notChecked: [...brokenRules, ...notChecked] };
}

export async function lintFolder(target: LintTarget, options: LintOptions = {}): Promise<LintResult> {
  const { vault, describer, rules, hits, baselined, notChecked } = await findHits(target, options);
  const findings = hitsToShow(hits, options).map((hit) => describer.describe(hit));
  return {
    report: {
      findings,
      ...countHits(hits),
      total: hits.length,
      notes: vault.notes.size,
      not_checked: notChecked,
      baselined,
      truncated: findings.length < hits.length,
    },
    rules: rules.map(({ id, rule }) => ({ id, severity: rule.severity, summary: rule.summary ?? id })),
  };
}

/** Whether a finding, or a check that could not run, is at least this severe. */
export function failsThreshold({ counts, not_checked }: LintReport, threshold: Severity): boolean {
  const failingLevels = SEVERITIES.slice(0, SEVERITIES.indexOf(threshold) + 1);
  return failingLevels.some((level) => counts[level] > 0 || not_checked.some(({ severity }) => severity === level));
}
