// An export carries a hash of itself, which tells an untouched earlier export from a file that holds someone's work.
import { digest, encode, readText, removeAll, statOf, writeAll } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { withLineEnding } from "../../base/text.ts";
import type { Context } from "../../change/context.ts";
import { requireWritable } from "../../change/policy/modes.ts";
import { liesIn } from "../../formats/paths/layout.ts";
import { locate } from "../../store/brain/paths.ts";
import { draftOf, type ExportFormat } from "./target.ts";

/** Goes into an export before any text of the user's. Saving fills in the hash. */
export const BLANK_SEAL = `cabecao-export-${"0".repeat(16)}`;
const SEAL = /cabecao-export-[0-9a-f]{16}/;

async function sealed(text: string): Promise<string> {
  const hash = await digest(encode(text.replace(SEAL, BLANK_SEAL)));
  return text.replace(SEAL, `cabecao-export-${hash.slice(0, 16)}`);
}

async function isUntouchedExport(path: string): Promise<boolean> {
  const text = withLineEnding(readText(path)!, "\n");
  return SEAL.test(text) && await sealed(text) === text;
}

/** Throws unless the export may go there. */
export async function checkTarget(context: Context, format: ExportFormat, path: string, force: boolean): Promise<void> {
  const { brain, caller } = context;
  const elsewhere = "Name another file with --out";
  if (!path.toLowerCase().endsWith(`.${format}`)) {
    throw new Problem("invalid_path", `${path} does not end in .${format}.`, `${elsewhere}.`);
  }
  if (liesIn(path, brain.root)) {
    requireWritable(brain, caller);
    locate(brain.root, path.slice(brain.root.length + 1));
  }
  const present = statOf(path);
  if (present && !present.isFile) {
    const [code, kind] = present.isSymlink
      ? ["unsafe_path", "a symbolic link"] as const
      : ["invalid_path", "no file"] as const;
    throw new Problem(code, `${path} is ${kind}.`, `${elsewhere}.`);
  }
  if (!present || (force && caller.kind === "user") || await isUntouchedExport(path)) return;
  throw new Problem(
    force ? "human_only" : "already_exists",
    `${path} is not an earlier export, or has been edited since, so it was left alone.`,
    `${elsewhere}. The user can replace it with --force.`,
  );
}

export async function saveExport(path: string, text: string): Promise<number> {
  const [bytes, draft] = [encode(await sealed(text)), draftOf(path)];
  let file: Deno.FsFile;
  try {
    file = Deno.openSync(draft, { write: true, createNew: true });
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) {
      throw new Problem("not_found", `The folder for ${path} does not exist.`, "Make it, or name another with --out.");
    }
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    throw new Problem("already_exists", `${draft} is in the way.`, "Delete it, unless another export is running.");
  }
  try {
    using open = file;
    writeAll(open, bytes);
    Deno.renameSync(draft, path);
  } finally {
    removeAll(draft);
  }
  return bytes.length;
}
