// Reading, backing up and replacing a file that belongs to another program.
import { disk, onceReleased } from "../../base/disk.ts";
import { encode, namesIn, parentOf, readBytes, removeAll, sameBytes, statOf, writeDurably } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { ForeignFile } from "./places.ts";

/** These files often hold other servers' keys. */
const PRIVATE_MODE = 0o600;
const OWNER_MAY_WRITE = 0o200;
const PERMISSION_BITS = 0o777;

/** With its BOM. Undefined when the file is not there. */
export function readUtf8(path: string): string | undefined {
  const bytes = readBytes(path);
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new Problem("invalid_config", "It is not UTF-8 text.", "Save it as UTF-8, then run this again.");
  }
}

/** Gives the path of a backup that holds `text`. */
export async function backUp(file: ForeignFile, text: string): Promise<string> {
  const newest = file.backups.at(-1);
  if (newest && statOf(newest)?.isFile && sameBytes(readBytes(newest), encode(text))) return newest;
  await writeDurably(file.nextBackup, encode(text), PRIVATE_MODE);
  return file.nextBackup;
}

export function requireWritable({ target }: ForeignFile): void {
  const { mode, isSymlink } = statOf(target) ?? {};
  if (isSymlink) throw new Problem("io_failed", "It is a link to a missing file.", "Mend or delete the link.");
  if (((mode ?? PRIVATE_MODE) & OWNER_MAY_WRITE) === 0) {
    throw new Problem("io_failed", "It is read-only.", "Allow writing, or edit it yourself from what --print shows.");
  }
}

/** Makes the folder that a file is to lie in. The sandbox grants that folder only when it is missing. */
export function makeParentIfGranted(path: string): void {
  const folder = parentOf(path);
  const { state } = Deno.permissions.querySync({ name: "write", path: folder });
  if (state === "granted") Deno.mkdirSync(folder, { recursive: true });
}

function copyOwnerAndMode({ uid, gid, mode }: Deno.FileInfo, path: string): void {
  if (Deno.build.os === "windows" || mode === null) return;
  if (Deno.lstatSync(path).uid !== uid) Deno.chownSync(path, uid, gid);
  Deno.chmodSync(path, mode & PERMISSION_BITS);
}

/** Replaces `before` with `after` atomically. A link stays a link, and the file keeps its permissions and owner. */
export async function rewrite(file: ForeignFile, before: string | undefined, after: string): Promise<void> {
  const existing = statOf(file.target);
  makeParentIfGranted(file.target);
  try {
    await writeDurably(file.draft, encode(after), PRIVATE_MODE);
    if (existing) copyOwnerAndMode(existing, file.draft);
    await onceReleased(file.path, () => {
      if (readUtf8(file.target) !== before) {
        throw new Problem("conflict", "Another program saved it meanwhile.", "Run this again.");
      }
      disk.rename(file.draft, file.target);
    });
  } finally {
    removeAll(file.draft);
  }
}

export function removeIfEmpty(folder: string): void {
  if (statOf(folder)?.isDirectory && namesIn(folder).length === 0) Deno.removeSync(folder);
}
