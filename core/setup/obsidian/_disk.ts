// The few files that set-up touches. The sandbox would follow a symbolic link, so each step here refuses one.
import { replaceFile } from "../../base/disk.ts";
import { namesIn, parentOf, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { readUtf8 } from "../clients/foreign_file.ts";

export interface VaultFile {
  /** From the brain's root, as the disk spells it. */
  path: string;
  text?: string;
}

/** Follows the vault's own letter case, since `Templates` and `templates` are one folder on most machines. */
function nameOnDisk(folder: string, wanted: string): string {
  const names = namesIn(folder);
  if (names.includes(wanted)) return wanted;
  return names.find((name) => name.toLowerCase() === wanted) ?? wanted;
}

function requireKindOrMissing(root: string, path: string, kind: "file" | "folder"): void {
  const info = statOf(`${root}/${path}`);
  if (!info) return;
  if (info.isSymlink) {
    throw new Problem("unsafe_path", `${path} is a symbolic link.`, "Put a copy of its target in its place.");
  }
  const isRightKind = kind === "folder" ? info.isDirectory : info.isFile;
  if (!isRightKind) throw new Problem("invalid_path", `${path} is not a ${kind}.`, "Move it out of the way.");
}

export function readVaultFile(root: string, wanted: string): VaultFile {
  const wantedParts = wanted.split("/");
  const parts: string[] = [];
  for (const part of wantedParts) {
    parts.push(nameOnDisk([root, ...parts].join("/"), part));
    requireKindOrMissing(root, parts.join("/"), parts.length < wantedParts.length ? "folder" : "file");
  }
  const path = parts.join("/");
  return { path, text: readUtf8(`${root}/${path}`) };
}

/** Makes, replaces or, with no text, removes the file. */
export async function saveVaultFile(root: string, { path, text }: VaultFile): Promise<void> {
  const file = `${root}/${path}`;
  if (text === undefined) return Deno.removeSync(file);
  Deno.mkdirSync(parentOf(file), { recursive: true });
  await replaceFile(file, text, statOf(file)?.mode ?? undefined);
}
