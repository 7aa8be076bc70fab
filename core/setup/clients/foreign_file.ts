import { encode, parentOf, readBytes, removeAll, sameBytes, statOf, writeDurably } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { ForeignFile } from "./places.ts";

/** These files often hold other servers' keys. */
const PRIVATE = 0o600;

/** With its BOM. Undefined when the file is not there. */
export function readExactly(path: string): string | undefined {
  const bytes = readBytes(path);
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Problem("invalid_config", "It is not UTF-8 text.", "Save it as UTF-8, then run this again.");
  }
}

/** Gives the path of a backup that holds `text`. */
export async function backUp(file: ForeignFile, text: string): Promise<string> {
  const newest = file.backups.at(-1);
  if (newest && statOf(newest)?.isFile && sameBytes(readBytes(newest), encode(text))) return newest;
  await writeDurably(file.nextBackup, encode(text), PRIVATE);
  return file.nextBackup;
}

export function requireWritable({ target }: ForeignFile): void {
  const { mode, isSymlink } = statOf(target) ?? {};
  if (isSymlink) throw new Problem("io_failed", "It is a link to a missing file.", "Mend or delete the link.");
  if (((mode ?? PRIVATE) & 0o200) === 0) {
    throw new Problem("io_failed", "It is read-only.", "Allow writing, or edit it yourself from what --print shows.");
  }
}

/** Replaces `before` with `after` at once. A link stays a link, and the file keeps its permissions and owner. */
export async function rewrite(file: ForeignFile, before: string | undefined, after: string): Promise<void> {
  const present = statOf(file.target);
  const isPosix = Deno.build.os !== "windows";
  // The profile grants the folder only when it is missing.
  const folder = parentOf(file.target);
  if (Deno.permissions.querySync({ name: "write", path: folder }).state === "granted") {
    Deno.mkdirSync(folder, { recursive: true });
  }
  try {
    await writeDurably(file.draft, encode(after), PRIVATE);
    if (present && isPosix) {
      if (statOf(file.draft)!.uid !== present.uid) Deno.chownSync(file.draft, present.uid, present.gid);
      Deno.chmodSync(file.draft, present.mode! & 0o777);
    }
    if (readExactly(file.target) !== before) {
      throw new Problem("conflict", "Another program saved it meanwhile.", "Run this again.");
    }
    Deno.renameSync(file.draft, file.target);
  } finally {
    removeAll(file.draft);
  }
}
