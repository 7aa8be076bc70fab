// Finds what is out of date in a part of the brain, at a cost that does not grow with the rest of it.
import { readText } from "../../base/files.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import type { Database } from "./_database.ts";
import { isCanonicalPath } from "./_path_updater.ts";
import { splitPath } from "./_paths.ts";
import { compareFolder, type StalePaths } from "./_stale_paths.ts";
import { scanDirectories } from "./directory_scan.ts";
import { statHashOf, tryListFolder, tryStat } from "./file_stats.ts";

/** An edit in place leaves its folder's time as it was, so this many files are looked at whatever that time says. */
const FILES_ALWAYS_COMPARED = 300;
/** A larger folder is left to a full refresh. */
const MAX_FILES_IN_FOLDER = 50_000;
/** A folder's time is trusted once it is this old: a second change within one tick of the clock would not show. */
const SETTLED_MS = 2_000;

/** A folder as it was when its rows were last brought up to date. */
type FolderStamp = [modifiedMs: number, files: number, subfolders: string[]];

function isStamp(value: unknown): value is FolderStamp {
  return Array.isArray(value) && typeof value[1] === "number" && Array.isArray(value[2]);
}

/** Adding, removing or replacing a file changes its folder's time, so a large folder costs one look until then. */
export class FolderCheck {
  readonly stalePaths: StalePaths = new Map();
  readonly #file: string;
  readonly #storedText: string;
  readonly #stored: Record<string, unknown>;
  readonly #stamps: Record<string, FolderStamp> = {};
  #filesLeft = FILES_ALWAYS_COMPARED;

  constructor(readonly database: Database, readonly root: string, stateDir: string, readonly generation: string) {
    this.#file = `${stateDir}/index-folders.json`;
    this.#storedText = (tryStat(this.#file)?.isFile && readText(this.#file)) || "";
    const stored = parseJson(this.#storedText);
    this.#stored = isMapping(stored) && stored.generation === generation && isMapping(stored.folders)
      ? stored.folders
      : {};
  }

  /** Looks at a folder and those below it, but for `skipped`. Neither ends in a slash. */
  look(folder: string, skipped: string): void {
    const stats = folder === skipped ? undefined : tryStat(`${this.root}/${folder}`);
    if (!stats?.isDirectory) return;
    const modifiedMs = stats.mtime?.getTime() ?? Date.now();
    const stored = this.#stored[folder];
    const isAsItWas = isStamp(stored) && stored[0] === modifiedMs;
    const stamp = isAsItWas ? stored : this.#stampOf(folder, modifiedMs);
    const [, files, subfolders] = stamp;
    if (isAsItWas ? files > 0 && files <= this.#filesLeft : files <= MAX_FILES_IN_FOLDER) this.#compare(folder, files);
    if (Date.now() - modifiedMs > SETTLED_MS) this.#stamps[folder] = stamp;
    for (const name of subfolders) this.look(`${folder}/${name}`, skipped);
  }

  /** Only once the stale paths are in the index. */
  save(): void {
    const text = JSON.stringify({ generation: this.generation, folders: this.#stamps });
    // A torn file does not parse, and then every folder is looked at.
    if (text !== this.#storedText && !tryStat(this.#file)?.isSymlink) Deno.writeTextFileSync(this.#file, text);
  }

  #stampOf(folder: string, modifiedMs: number): FolderStamp {
    const entries = tryListFolder(`${this.root}/${folder}`)?.filter(({ name }) => !name.startsWith(".")) ?? [];
    const subfolders = entries.filter(({ isDirectory }) => isDirectory).map(({ name }) => name);
    return [modifiedMs, entries.length - subfolders.length, subfolders];
  }

  #compare(folder: string, files: number): void {
    if (files <= this.#filesLeft) this.#filesLeft -= files;
    if (!isCanonicalPath(this.root, folder)) return;
    const listing = scanDirectories(this.root, `${folder}/`).find((step) => step !== undefined);
    if (listing) compareFolder(this.database, listing, this.stalePaths);
  }
}

/** Those of these notes whose files are not as the index has them. */
export function staleNotes(database: Database, root: string, paths: string[]): StalePaths {
  const stale: StalePaths = new Map();
  for (const path of paths) {
    const [folder, name] = splitPath(path);
    const stored = database.get<{ stamp: number }>(
      "SELECT stamp FROM files WHERE folder = ? AND name = ?",
      folder,
      name,
    );
    const stats = tryStat(`${root}/${path}`);
    if (!stats?.isFile || stored?.stamp !== statHashOf(name, stats)) stale.set(path, false);
  }
  return stale;
}
