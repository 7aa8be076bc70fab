// An export carries a hash of itself, which tells an untouched earlier export from a file that holds someone's work.
import { renameOver } from "../../base/disk.ts";
import { digest, encode, readText, removeAll, statOf, writeAll } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { withLineEnding } from "../../base/text.ts";
import type { Context } from "../../change/context.ts";
import { requireWritable } from "../../change/policy/modes.ts";
import { isInFolder } from "../../formats/paths/layout.ts";
import { locate } from "../../store/brain/paths.ts";
import { draftOf, type ExportFormat } from "./target.ts";

/** Goes into an export before any text of the user's. Saving fills in the hash. */
export const HASH_PLACEHOLDER = `cabecao-export-${"0".repeat(16)}`;
const EMBEDDED_HASH = /cabecao-export-[0-9a-f]{16}/;

async function withOwnHash(text: string): Promise<string> {
  const hash = await digest(encode(text.replace(EMBEDDED_HASH, HASH_PLACEHOLDER)));
  return text.replace(EMBEDDED_HASH, `cabecao-export-${hash.slice(0, 16)}`);
}

async function isUntouchedExport(path: string): Promise<boolean> {
  const text = withLineEnding(readText(path) ?? "", "\n");
  return EMBEDDED_HASH.test(text) && await withOwnHash(text) === text;
}

/** Throws unless the export may go there. */
export async function checkTarget(context: Context, format: ExportFormat, path: string, force: boolean): Promise<void> {
  const { brain, caller } = context;
  const elsewhere = "Name another file with --out";
  if (!path.toLowerCase().endsWith(`.${format}`)) {
    throw new Problem("invalid_path", `${path} does not end in .${format}.`, `${elsewhere}.`);
  }
  if (isInFolder(path, brain.root)) {
    requireWritable(brain, caller);
    const { path: inside } = locate(brain.root, path.slice(brain.root.length + 1));
    if (brain.seenBy(caller.kind).hiding.hidesPath(inside)) {
      throw new Problem("human_only", "The user keeps that place to themselves.", `${elsewhere}.`);
    }
  }
  const existing = statOf(path);
  if (!existing) return;
  if (existing.isSymlink) throw new Problem("unsafe_path", `${path} is a symbolic link.`, `${elsewhere}.`);
  if (!existing.isFile) throw new Problem("invalid_path", `${path} is no file.`, `${elsewhere}.`);
  if (force && caller.kind === "user") return;
  if (await isUntouchedExport(path)) return;
  throw new Problem(
    force ? "human_only" : "already_exists",
    `${path} is not an earlier export, or has been edited since, so it was left alone.`,
    `${elsewhere}. The user can replace it with --force.`,
  );
}

function createDraft(draft: string, path: string): Deno.FsFile {
  try {
    return Deno.openSync(draft, { write: true, createNew: true });
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) {
      throw new Problem("not_found", `The folder for ${path} does not exist.`, "Make it, or name another with --out.");
    }
    if (error instanceof Deno.errors.AlreadyExists) {
      throw new Problem("already_exists", `${draft} is in the way.`, "Delete it, unless another export is running.");
    }
    throw error;
  }
}

/** Returns the size of the file, in bytes. */
export async function saveExport(path: string, text: string): Promise<number> {
  const bytes = encode(await withOwnHash(text));
  const draft = draftOf(path);
  // Outside the `try`: a draft that was there already is not ours to remove.
  const created = createDraft(draft, path);
  try {
    {
      using file = created;
      writeAll(file, bytes);
    }
    await renameOver(draft, path);
  } finally {
    removeAll(draft);
  }
  return bytes.length;
}
