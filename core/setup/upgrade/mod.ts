/** Brings a brain up to what this cabecao would have made. Schema version 1 is the only one, so no note changes. */
import { encode, readBytes } from "../../base/files.ts";
import { lineEndingOf } from "../../base/text.ts";
import type { Caller } from "../../change/caller.ts";
import type { Context } from "../../change/context.ts";
import type { Change, Plan } from "../../change/plan.ts";
import { tagRestorePoint } from "../../change/undo/restore_point.ts";
import { write } from "../../change/write/write.ts";
import { STATE_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { locate } from "../../store/brain/paths.ts";

export interface Upgrade {
  schema_version: number;
  dry_run: boolean;
  /** What was missing, one line each. */
  steps: string[];
  changed: boolean;
  restore_point: string | null;
  op: string | null;
}

const IGNORES_STATE_DIR = /^\/?\.cabecao(\/\*{0,2})?[ \t]*$/m;

/** The file with one more line, and every byte that it had. */
function withLine(path: string, before: Uint8Array | undefined, line: string): Change {
  const text = new TextDecoder().decode(before);
  const ending = lineEndingOf(text);
  const separator = text === "" || text.endsWith("\n") ? "" : ending;
  const added = encode(`${separator}${line}${ending}`);
  return { path, before, after: new Uint8Array([...before ?? [], ...added]) };
}

async function planScaffolding({ root, config, git }: Brain): Promise<Plan<object>> {
  const plan: Plan<object> = { changes: [], lines: [], result: {} };
  // An adopted vault's git settings are the user's, and `init` did not touch them either.
  if (config.noteDirs.includes(".")) return plan;
  const bytesOf = (path: string): Uint8Array | undefined => readBytes(`${root}/${locate(root, path).path}`);
  const add = (path: string, line: string): void => {
    plan.changes.push(withLine(path, bytesOf(path), line));
    plan.lines.push(`add ${line} to ${path}`);
  };
  const gitignore = new TextDecoder().decode(bytesOf(".gitignore"));
  if (!IGNORES_STATE_DIR.test(gitignore)) add(".gitignore", `${STATE_DIR}/`);
  // Any other answer is the user's own choice.
  const [_path, _attribute, mergeDriver] = await git.records(["check-attr", "-z", "merge", "--", config.logMd]);
  if (mergeDriver === "unspecified") {
    // `?` matches the characters that a pattern cannot hold as they are.
    const pattern = config.logMd.replace(/[\s*[]/g, "?");
    add(".gitattributes", `/${pattern} merge=union`);
  }
  return plan;
}

export async function upgrade({ brain, caller }: Context, dryRun: boolean): Promise<Upgrade> {
  const { schemaVersion } = brain.config;
  const { lines: steps } = await planScaffolding(brain);
  const result = {
    schema_version: schemaVersion,
    dry_run: dryRun,
    steps,
    changed: false,
    restore_point: null,
    op: null,
  };
  if (dryRun || steps.length === 0) return result;

  const tag = await tagRestorePoint(brain, "upgrade");
  // Running the command is the user's confirmation.
  const confirmed: Caller = { ...caller, ask: () => Promise.resolve("accept") };
  const outcome = await write({ brain, caller: confirmed }, {
    operation: "upgrade",
    input: {},
    plan: () => planScaffolding(brain),
  });
  if (!("op" in outcome)) return { ...result, restore_point: tag };
  return { ...result, restore_point: tag, op: outcome.op, changed: outcome.changed };
}
