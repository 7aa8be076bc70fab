import { plural, type Style } from "../../core/base/style.ts";
import { describeRuleError, type RuleError, strayRuleFiles } from "../../core/formats/rules/files.ts";
import { emptyReport, type ReportedSecret, scanFiles, type ScanReport } from "../../core/formats/secrets/folder.ts";
import { loadScannerWithErrors, redactName } from "../../core/formats/secrets/mod.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { EXIT } from "../output.ts";

type ScanResult = ScanReport & { rule_errors: RuleError[] };

async function run(args: Args, { host, style, progress }: Cli): Promise<Outcome> {
  const targets = await host.launcher.rule_roots.scanTargets();
  const data: ScanResult = { ...emptyReport(), rule_errors: [] };
  const seenRoots = new Set<string>();
  for (const target of targets) {
    const { scanner, errors } = await loadScannerWithErrors(target.root);
    if (!seenRoots.has(target.root)) data.rule_errors.push(...errors, ...strayRuleFiles(target.root));
    seenRoots.add(target.root);

    const report = emptyReport();
    scanFiles(target, scanner, report);
    if (args.flag("history")) {
      progress("Scanning history");
      const { scanHistory } = await import("../../core/formats/secrets/history.ts");
      await scanHistory(target, scanner, host, report);
    }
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
  return { data, text: render(data, where, style), exitCode: isClean ? EXIT.done : EXIT.failed };
}

function renderSecret({ path, line, column, rule, commit, in: part }: ReportedSecret, style: Style): string {
  const notes = [part === "name" && "in the file's name", commit && `commit ${commit.slice(0, 8)}`].filter(Boolean);
  const place = `${part === "commit_message" ? "(commit message)" : path}:${line}:${column}`;
  return `${style.bold(place)}  ${style.red(rule)}  ${style.dim(notes.join(", "))}`.trimEnd();
}

function render({ secrets, files, skipped, unchecked, rule_errors }: ScanResult, where: string, style: Style): string {
  const count = secrets.length ? plural(secrets.length, "possible secret") : "No secrets";
  const left = skipped.length ? ` Skipped ${plural(skipped.length, "path")}, which --json lists.` : "";
  return [
    ...secrets.map((secret) => renderSecret(secret, style)),
    ...rule_errors.map((error) => `${style.yellow("Rule not used")}: ${describeRuleError(error)}`),
    ...unchecked.map(({ path, reason }) => `${style.yellow("Not checked")}: ${path} (${reason})`),
    `${count} in ${plural(files, "file")}${where}.${left}`,
    secrets.length > 0 && "Remove each one, or mark a line that holds no secret with cabecao:allow-secret.",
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
  options: [{ name: "history", description: "Also scan every commit, on all branches" }],
  examples: ["cabecao scan", "cabecao scan ~/notes --history", "cabecao scan todo.md journal --json"],
  run,
} satisfies Command;
