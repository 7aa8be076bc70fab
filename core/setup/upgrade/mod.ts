/** Brings a brain up to what this cabecao would have made. Schema version 1 is the only one, so no note changes. */
import { encode, readBytes } from "../../base/files.ts";
import { lineEndingOf } from "../../base/text.ts";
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

/** The file with one more line, and every byte that it had. */
function withLine(path: string, before: Uint8Array | undefined, line: string): Change {
  const text = new TextDecoder().decode(before);
  const ending = lineEndingOf(text);
  const added = encode(`${/(^|\n)$/.test(text) ? "" : ending}${line}${ending}`);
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
  if (!/^\/?\.cabecao(\/\*{0,2})?[ \t]*$/m.test(new TextDecoder().decode(bytesOf(".gitignore")))) {
    add(".gitignore", `${STATE_DIR}/`);
  }
  // Any other answer is the user's own choice.
  const [, , merge] = await git.records(["check-attr", "-z", "merge", "--", config.logMd]);
  if (merge === "unspecified") add(".gitattributes", `/${config.logMd.replace(/[\s*[]/g, "?")} merge=union`);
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
  const outcome = await write({ brain, caller: { ...caller, ask: () => Promise.resolve("accept") } }, {
    operation: "upgrade",
    input: {},
    plan: () => planScaffolding(brain),
  });
  return { ...result, restore_point: tag, ..."op" in outcome && { op: outcome.op, changed: outcome.changed } };
}
