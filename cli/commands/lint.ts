import { readText, statOf } from "../../core/base/files.ts";
import { Problem, toProblem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { audited } from "../../core/change/audit/log.ts";
import { formatBaseline, parseBaseline } from "../../core/features/lint/baseline.ts";
import {
  brainTarget,
  failsThreshold,
  lintFolder,
  type LintOptions,
  type LintResult,
  type LintTarget,
  SEVERITIES,
} from "../../core/features/lint/mod.ts";
import { renderReport, renderWithHintsCounted } from "../../core/features/lint/render.ts";
import { scope as scopeField } from "../../core/formats/notes/fields.ts";
import { today } from "../../core/formats/notes/mod.ts";
import { CONFIG_FILE } from "../../core/formats/paths/layout.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { HiddenFiles } from "../hidden_files.ts";
import { formatGithub } from "../lint/github.ts";
import { formatSarif } from "../lint/sarif.ts";
import { repositoryPrefix, writesBaseline } from "../lint/target.ts";
import { EXIT, reportProblem } from "../output.ts";

const DEFAULT_LIMIT = 100;
const NO_LIMIT = 0;

async function targetOf(cli: Cli): Promise<LintTarget> {
  const root = cli.paths.folder[0] ?? await cli.host.launcher.rule_roots.defaultFolder();
  // The folder may be a brain, lie in one, or have one below it.
  const hidden = new HiddenFiles(cli);
  if (hidden.hides(root)) throw new Problem("not_found", `There is no folder ${root}.`, "Check the path.");
  const hides = (path: string): boolean => hidden.hides(`${root}/${path}`);
  if (!statOf(`${root}/${CONFIG_FILE}`)) return { root, hides, today: today(), threads: cli.host.launcher.thread };
  return { ...brainTarget(new Brain(root, cli.host, { reader: cli.caller.kind })), hides };
}

function optionsOf(args: Args, format: string): LintOptions {
  const scope = scopeField.optional().safeParse(args.text("scope"));
  if (!scope.success) throw new Problem("usage", "--scope takes global or project:<name>.", "Correct the value.");
  const defaultLimit = format === "text" ? DEFAULT_LIMIT : NO_LIMIT;
  return {
    rules: [...args.list("rule"), ...args.list("rules")],
    scope: scope.data,
    ignore: args.list("ignore"),
    limit: Math.ceil(args.number("limit") ?? defaultLimit),
  };
}

/** Accepts all that is found now, so the run that writes a baseline reports what the next one will. */
async function writeBaseline(file: string, target: LintTarget, options: LintOptions): Promise<LintResult> {
  const { report, rules } = await lintFolder(target, { ...options, limit: NO_LIMIT });
  Deno.writeTextFileSync(file, formatBaseline(report.findings));
  const counts = { error: 0, warning: 0, info: 0 };
  return { rules, report: { ...report, findings: [], counts, by_rule: {}, total: 0, baselined: report.total } };
}

async function fix(target: LintTarget, options: LintOptions, args: Args, cli: Cli): Promise<Outcome> {
  const { applyFixes } = await import("../lint/fix.ts");
  return await applyFixes(target, options, args, cli);
}

async function check(args: Args, cli: Cli): Promise<Outcome> {
  const format = args.text("format") ?? "text";
  const [file] = cli.paths.baseline;
  if (args.flag("update-baseline") && !file) {
    throw new Problem("usage", "--update-baseline needs --baseline FILE.", "Name the file.");
  }
  if (args.flag("dry-run") && !args.flag("fix")) throw new Problem("usage", "--dry-run needs --fix.", "Add --fix.");
  const target = await targetOf(cli);
  const saved = file && readText(file);
  // Parsed even when it is to be replaced: a mistyped name must not overwrite some other file.
  const baseline = saved ? parseBaseline(saved, args.text("baseline")!) : undefined;
  const writes = writesBaseline(args, saved !== undefined);
  const options = optionsOf(args, format);
  const fixing = args.flag("fix") ? await fix(target, { ...options, baseline }, args, cli) : undefined;
  // The user declined, or must confirm.
  if (fixing?.exitCode) return fixing;
  const lint = (): Promise<LintResult> =>
    writes
      ? writeBaseline(file, target, options)
      : lintFolder(target, { ...options, baseline, withSource: format === "text" && !cli.json });
  const isOwnBrain = cli.hasBrain && !args.has("folder") && cli.brain.root === target.root;
  const result = await (isOwnBrain ? audited({ brain: cli.brain, caller: cli.caller }, "lint", {}, lint) : lint());
  return renderOutcome(result, { root: target.root, format, wroteBaseline: writes, fixing }, args, cli);
}

interface Run {
  root: string;
  format: string;
  wroteBaseline: boolean;
  fixing?: Outcome;
}

function listsHints(args: Args): boolean {
  return args.has("rule") || args.has("rules") || args.text("fail-on") === "info" || args.number("limit") === NO_LIMIT;
}

function renderOutcome(result: LintResult, run: Run, args: Args, cli: Cli): Outcome {
  const { root, format, wroteBaseline, fixing } = run;
  const { report } = result;
  const data = { ...fixing?.data, ...report, ...wroteBaseline && { baseline_written: true } };
  const exitCode = failsThreshold(report, args.choice("fail-on", SEVERITIES) ?? "error") ? EXIT.failed : EXIT.done;
  const written = wroteBaseline
    ? `Wrote the baseline ${args.text("baseline")} with ${plural(report.baselined, "finding")}.\n`
    : "";
  const prefix = repositoryPrefix(root, args.text("folder"), cli.host);
  if (cli.json) return { data, exitCode };
  if (format === "json") return { raw: `${JSON.stringify({ ok: true, command: "lint", data })}\n`, exitCode };
  if (format === "sarif") return { raw: formatSarif(result, prefix), exitCode };
  if (format === "github") return { raw: written + formatGithub(report, prefix), exitCode };
  const elsewhere = args.has("folder") || root === cli.host.cwd ? "" : `\nChecked ${root}.`;
  const fixed = fixing ? `${fixing.text}\n\n` : "";
  const findings = listsHints(args) ? renderReport(report, cli.style) : renderWithHintsCounted(result, cli.style);
  return { text: fixed + written + findings + elsewhere, exitCode };
}

/** `--format json` is read by a program, which needs a failure as JSON too. */
async function run(args: Args, cli: Cli): Promise<Outcome> {
  try {
    return await check(args, cli);
  } catch (error) {
    if (args.text("format") !== "json") throw error;
    return { exitCode: reportProblem(toProblem(error), "lint", true, cli.style) };
  }
}

export default {
  name: "lint",
  summary: "Check any folder of Markdown for broken links, invalid frontmatter, secrets and more.",
  details: "It needs no init, git or configuration, and changes notes only with --fix. `rules list` names the checks.",
  group: "Check",
  profile: "lint",
  arguments: [{ name: "folder", description: "The top of the vault (default: the brain, else the current folder)" }],
  options: [
    { name: "rule", value: "id", repeatable: true, description: "Run only these rules" },
    { name: "rules", value: "id", repeatable: true, hidden: true, description: "The same as --rule" },
    {
      name: "format",
      value: "name",
      choices: ["text", "json", "github", "sarif"],
      description: "How to print findings",
    },
    {
      name: "fail-on",
      value: "severity",
      choices: SEVERITIES,
      description: "Exit 1 from this severity up (default: error)",
    },
    {
      name: "limit",
      value: "n",
      description:
        `How many findings to print, 0 for all (default: ${DEFAULT_LIMIT}; all for a --format other than text)`,
    },
    { name: "fix", description: "First mend what has one right answer, such as a link to a note that moved" },
    { name: "dry-run", description: "With --fix, show the diff and change nothing" },
    { name: "yes", description: "With --fix, for the user: confirm without being asked" },
    { name: "confirm", value: "token", description: "With --fix, the token from a call that needed confirmation" },
    { name: "baseline", value: "file", description: "Leave out the findings in this file. If it is missing, write it" },
    { name: "update-baseline", description: "Write the baseline again, accepting all that is found now" },
    { name: "ignore", value: "glob", repeatable: true, description: "Report nothing in these files or folders" },
    { name: "scope", value: "scope", description: "Only notes of global or project:<name>" },
  ],
  examples: [
    "cabecao lint ~/vault",
    "cabecao lint --rule broken_link --ignore Templates",
    "cabecao lint --fix --dry-run",
    "cabecao lint . --baseline .lint-baseline.json --fail-on warning --format github",
  ],
  run,
} satisfies Command;
