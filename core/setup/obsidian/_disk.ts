// The few files that set-up touches. The sandbox would follow a symbolic link, so each step here refuses one.
import { namesIn, parentOf, replaceFile, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { readExactly } from "../clients/foreign_file.ts";

export interface VaultFile {
  /** From the brain's root, as the disk spells it. */
  path: string;
  text?: string;
}

/** Follows the vault's own letter case, since `Templates` and `templates` are one folder on most machines. */
export function readVaultFile(root: string, wanted: string): VaultFile {
  const parts = wanted.split("/");
  for (const [at, part] of parts.entries()) {
    const names = namesIn([root, ...parts.slice(0, at)].join("/"));
    if (!names.includes(part)) parts[at] = names.find((name) => name.toLowerCase() === part) ?? part;
    const path = parts.slice(0, at + 1).join("/");
    const info = statOf(`${root}/${path}`);
    if (info?.isSymlink) {
      throw new Problem("unsafe_path", `${path} is a symbolic link.`, "Put a copy of its target in its place.");
    }
    const kind = at < parts.length - 1 ? "folder" : "file";
    if (info && !(kind === "folder" ? info.isDirectory : info.isFile)) {
      throw new Problem("invalid_path", `${path} is not a ${kind}.`, "Move it out of the way.");
    }
  }
  const path = parts.join("/");
  return { path, text: readExactly(`${root}/${path}`) };
}

/** Makes, replaces or, with no text, removes the file. */
export async function saveVaultFile(root: string, { path, text }: VaultFile): Promise<void> {
  const file = `${root}/${path}`;
  if (text === undefined) return Deno.removeSync(file);
  Deno.mkdirSync(parentOf(file), { recursive: true });
  await replaceFile(file, text, statOf(file)?.mode ?? undefined);
}

export function removeIfEmpty(folder: string): void {
  if (statOf(folder)?.isDirectory && namesIn(folder).length === 0) Deno.removeSync(folder);
}
