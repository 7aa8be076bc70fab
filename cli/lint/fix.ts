// `lint --fix`: one undoable operation in a brain, and plain writes in any other folder.
import { replaceFile } from "../../core/base/disk.ts";
import { parentOf, readBytes, sameBytes, statOf } from "../../core/base/files.ts";
import { Problem } from "../../core/base/problem.ts";
import { paintDiff } from "../../core/base/style.ts";
import type { Change } from "../../core/change/plan.ts";
import { findFixes } from "../../core/features/lint/fix.ts";
import type { LintOptions, LintTarget } from "../../core/features/lint/mod.ts";
import { renderFixes } from "../../core/features/lint/render.ts";
import { unifiedDiff } from "../../core/formats/merge/diff.ts";
import { decodeNote } from "../../core/formats/notes/mod.ts";
import { CONFIG_FILE } from "../../core/formats/paths/layout.ts";
import { loadScanner, redact } from "../../core/formats/secrets/mod.ts";
import { lintFixOperation } from "../../core/operations/shared/lint_fix.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import type { Args } from "../args.ts";
import type { Cli, Outcome } from "../command.ts";
import { runOperation } from "../operation_command.ts";

async function fixBrain(root: string, options: LintOptions, args: Args, cli: Cli): Promise<Outcome> {
  const input = { dry_run: args.flag("dry-run"), confirm_token: args.text("confirm") };
  const brain = new Brain(root, cli.host, { reader: cli.caller.kind });
  const { host, caller, style, terminal, json } = cli;
  try {
    const inBrain = { brain, host, caller, style, terminal, json };
    return await runOperation(lintFixOperation(options), input, inBrain, args.flag("yes"));
  } finally {
    brain.close();
  }
}

/** A brain's notes change only through its own operations. */
function liesInBrain(root: string, path: string): boolean {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    if (statOf(`${root}/${folder}/${CONFIG_FILE}`)) return true;
  }
  return false;
}

async function save(root: string, { path, before, after }: Change): Promise<void> {
  const file = `${root}/${path}`;
  if (!sameBytes(readBytes(file), before)) {
    throw new Problem("conflict", `${path} changed while it was checked, so it was left alone.`, "Run this again.");
  }
  await replaceFile(file, decodeNote(after!)!, statOf(file)?.mode ?? undefined);
}

async function fixFolder(target: LintTarget, options: LintOptions, args: Args, { style }: Cli): Promise<Outcome> {
  const { root } = target;
  const found = (await findFixes(target, options)).filter(({ change }) => !liesInBrain(root, change.path));
  const changes = found.map(({ change }) => change);
  const fixed = found.flatMap(({ fixes }) => fixes);
  const paths = changes.map(({ path }) => path);
  if (!args.flag("dry-run")) {
    for (const change of changes) await save(root, change);
    return { data: { status: "ok", changed: changes.length > 0, paths, fixed }, text: renderFixes(fixed) };
  }
  const scanner = await loadScanner(root);
  const whole = unifiedDiff(changes);
  const diff = redact(whole, scanner.scan(whole, { honourAllow: false }));
  const text = diff ? `${paintDiff(diff, style)}\n${style.dim("Dry run: nothing was changed.")}` : renderFixes(fixed);
  return { data: { status: "dry_run", changed: false, paths, fixed, diff }, text };
}

export function applyFixes(target: LintTarget, options: LintOptions, args: Args, cli: Cli): Promise<Outcome> {
  return target.config ? fixBrain(target.root, options, args, cli) : fixFolder(target, options, args, cli);
}
