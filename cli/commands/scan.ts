import { statOf } from "../../core/base/files.ts";
import { plural, type Style } from "../../core/base/style.ts";
import { describeRuleError, type RuleError, strayRuleFiles } from "../../core/formats/rules/files.ts";
import { ACCEPTED_FILE } from "../../core/formats/secrets/accepted.ts";
import {
  emptyReport,
  type ReportedSecret,
  scanFiles,
  type ScanReport,
  type ScanTarget,
} from "../../core/formats/secrets/folder.ts";
import { type FoundValue, loadScannerWithErrors, redactName, type Scanner } from "../../core/formats/secrets/mod.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { HiddenFiles } from "../hidden_files.ts";
import { EXIT } from "../output.ts";
import { requireUser } from "../run.ts";

type ScanResult = ScanReport & { rule_errors: RuleError[]; accepted?: number };

const HIDDEN_PLACE = "(hidden from agents)";

async function scanTarget(target: ScanTarget, scanner: Scanner, args: Args, cli: Cli): Promise<ScanReport> {
  const report = emptyReport();
  scanFiles(target, scanner, report);
  if (args.flag("history")) {
    cli.progress("Scanning history");
    const { scanHistory } = await import("../../core/formats/secrets/history.ts");
    await scanHistory(target, scanner, cli.host, report);
  }
  return withoutHiddenPaths(report, target, new HiddenFiles(cli));
}

/** A hook before a commit runs as an agent, and must still stop a secret in a hidden note. So only its place goes. */
function withoutHiddenPaths(report: ScanReport, target: ScanTarget, hidden: HiddenFiles): ScanReport {
  function isHidden(shown: string): boolean {
    const inside = shown.slice(target.shown.length).replace(/^\//, "");
    const path = inside === "" ? target.path : `${target.path}/${inside}`;
    if (!hidden.isGuarded(path)) return false;
    // A file that only an old commit has may have been renamed to a hidden one.
    return !shown.startsWith(target.shown) || !statOf(path) || hidden.hides(path);
  }
  const nowhere = { path: HIDDEN_PLACE, line: 1, column: 1 };
  return {
    ...report,
    secrets: report.secrets.map((secret) => isHidden(secret.path) ? { ...secret, ...nowhere } : secret),
    skipped: report.skipped.filter(({ path }) => !isHidden(path)),
    unchecked: report.unchecked.map((file) =>
      isHidden(file.path) ? { path: HIDDEN_PLACE, reason: "ask the user" } : file
    ),
  };
}

/** Gives how many finds the user accepted. */
async function offerFinds(targets: ScanTarget[], args: Args, cli: Cli): Promise<number> {
  const { acceptFinds, collecting } = await import("../accept_finds.ts");
  let total = 0;
  for (const target of targets) {
    const { scanner } = await loadScannerWithErrors(target.root);
    const values = new Map<string, FoundValue>();
    await scanTarget(target, collecting(scanner, values), args, cli);
    const { accepted, quit } = await acceptFinds(cli, target.root, scanner, [...values.values()]);
    total += accepted;
    if (quit) break;
  }
  return total;
}

async function run(args: Args, cli: Cli): Promise<Outcome> {
  if (args.flag("allow")) requireUser(cli, "cabecao scan --allow");
  const targets = await cli.host.launcher.rule_roots.scanTargets();
  const data: ScanResult = { ...emptyReport(), rule_errors: [] };
  if (args.flag("allow")) data.accepted = await offerFinds(targets, args, cli);
  const seenRoots = new Set<string>();
  for (const target of targets) {
    const { scanner, errors } = await loadScannerWithErrors(target.root);
    if (!seenRoots.has(target.root)) data.rule_errors.push(...errors, ...strayRuleFiles(target.root));
    seenRoots.add(target.root);

    const report = await scanTarget(target, scanner, args, cli);
    const withNamesRedacted = <Item extends { path: string }>(items: Item[]): Item[] =>
      items.map((item) => ({ ...item, path: redactName(item.path, scanner) }));
    data.secrets = data.secrets.concat(withNamesRedacted(report.secrets));
    data.skipped = data.skipped.concat(withNamesRedacted(report.skipped));
    data.unchecked = data.unchecked.concat(withNamesRedacted(report.unchecked));
    data.files += report.files;
    data.bytes += report.bytes;
  }
  const isClean = data.secrets.length + data.unchecked.length + data.rule_errors.length === 0;
  const where = args.list("paths").length ? "" : ` of ${targets[0].path}`;
  return { data, text: render(data, where, cli.style), exitCode: isClean ? EXIT.done : EXIT.failed };
}

function renderSecret({ path, line, column, rule, commit, in: part }: ReportedSecret, style: Style): string {
  const notes = [part === "name" && "in the file's name", commit && `commit ${commit.slice(0, 8)}`].filter(Boolean);
  const place = `${part === "commit_message" ? "(commit message)" : path}:${line}:${column}`;
  return `${style.bold(place)}  ${style.red(rule)}  ${style.dim(notes.join(", "))}`.trimEnd();
}

function render(result: ScanResult, where: string, style: Style): string {
  const { secrets, files, skipped, unchecked, rule_errors, accepted } = result;
  const count = secrets.length ? plural(secrets.length, "possible secret") : "No secrets";
  const left = skipped.length ? ` Skipped ${plural(skipped.length, "path")}, which --json lists.` : "";
  return [
    accepted && `Recorded ${plural(accepted, "accepted find")} in ${ACCEPTED_FILE}.`,
    ...secrets.map((secret) => renderSecret(secret, style)),
    ...rule_errors.map((error) => `${style.yellow("Rule not used")}: ${describeRuleError(error)}`),
    ...unchecked.map(({ path, reason }) => `${style.yellow("Not checked")}: ${path} (${reason})`),
    `${count} in ${plural(files, "file")}${where}.${left}`,
    secrets.length > 0 && "Remove each one, or accept those that are no secrets with `cabecao scan --allow`.",
    secrets.some(({ commit }) => commit) && "Revoke any that was pushed: deleting it leaves it in every clone.",
  ].filter(Boolean).join("\n");
}

export default {
  name: "scan",
  summary: "Look for keys, passwords and card numbers in any folder",
  details: "Prints where each one is, never its value. Exits 1 on a find, or when something could not be checked.",
  group: "Check",
  profile: "scan",
  arguments: [{
    name: "paths",
    description: "Files or folders (default: the brain, else the current folder)",
    variadic: true,
  }],
  options: [
    { name: "history", description: "Also scan every commit, on all branches" },
    { name: "allow", description: "For the user: go through the finds, and accept those that are no secrets" },
  ],
  examples: [
    "cabecao scan",
    "cabecao scan --allow",
    "cabecao scan ~/notes --history",
    "cabecao scan todo.md journal --json",
  ],
  run,
} satisfies Command;
