// Which files a folder's move takes along.
import { parentOf, statOf } from "../../base/files.ts";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { Problem } from "../../base/problem.ts";
import { conflictOf } from "../../formats/notes/mod.ts";
import { editorFileMatcher } from "../../formats/paths/editor_files.ts";
import type { Brain } from "../../store/brain/brain.ts";

/** A move holds its files in memory. */
const MAX_MEGABYTES = 1_000;

export interface FolderMove {
  moves: Map<string, string>;
  folders: Map<string, string>;
  /** What must stay: dot-files, symbolic links, conflict copies, editors' backups, other repositories, and what git ignores. */
  left: string[];
}

function listFiles(brain: Brain, folder: string, files: string[], left: string[]): void {
  const isEditorFile = editorFileMatcher();
  for (const { name, isFile, isDirectory } of Deno.readDirSync(`${brain.root}/${folder}`)) {
    const path = `${folder}/${name}`;
    // To an agent a hidden file does not exist, so it is neither moved nor named.
    if (brain.hiding.hides(path)) continue;
    const isOrdinary = !name.startsWith(".") && !conflictOf(path) && !(isFile && isEditorFile(path));
    if (isOrdinary && isFile) files.push(path);
    else if (isOrdinary && isDirectory && !statOf(`${brain.root}/${path}/.git`)) listFiles(brain, path, files, left);
    else left.push(path);
  }
}

function requireWithinLimit(root: string, folder: string, files: string[]): void {
  const bytes = files.reduce((sum, path) => sum + Deno.statSync(`${root}/${path}`).size, 0);
  if (bytes <= MAX_MEGABYTES * 2 ** 20) return;
  throw new Problem("too_large", `${folder} holds over ${MAX_MEGABYTES} MB.`, "Move its subfolders one at a time.");
}

export async function planFolderMove(brain: Brain, from: string, to: string): Promise<FolderMove> {
  const found: string[] = [];
  const left: string[] = [];
  listFiles(brain, from, found, left);
  const ignored = await ignoredAmong(brain.git, found);
  const files = found.filter((path) => !ignored.has(path)).sort();
  if (files.length === 0) {
    throw new Problem("not_found", `${from} holds no file that can be moved.`, "Move it with your file manager.");
  }
  requireWithinLimit(brain.root, from, files);

  const moved = (path: string): string => to + path.slice(from.length);
  const folders = new Map<string, string>();
  for (const path of files) {
    for (let folder = parentOf(path); folder.length >= from.length; folder = parentOf(folder)) {
      folders.set(folder, moved(folder));
    }
  }
  return { moves: new Map(files.map((path) => [path, moved(path)])), folders, left: [...left, ...ignored].sort() };
}
