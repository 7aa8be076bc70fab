// Finds the one file that a broken link can mean.
import { baseName, type Link, LinkResolver, linkTargetFor, normalized } from "../../formats/notes/mod.ts";
import { folderOf } from "../../formats/notes/names.ts";
import { ARCHIVE, isInFolder } from "../../formats/paths/layout.ts";
import type { Rename } from "./types.ts";

/** Every folder may have one of these, so another folder's is not the one that was meant. */
const COMMON_NAMES = /^(?:_?index|readme|changelog|license|contributing)$/i;

/** The present paths of each file's earlier ones. A path that was used twice has two. */
function presentPaths(renames: Rename[]): Map<string, string[]> {
  const earlierPaths = new Map<string, string[]>();
  for (const { from, to } of renames) {
    earlierPaths.set(to, [...earlierPaths.get(from) ?? [], from]);
    earlierPaths.delete(from);
  }
  const present = new Map<string, string[]>();
  for (const [path, earlier] of earlierPaths) {
    for (const old of new Set(earlier)) present.getOrInsert(old, []).push(path);
  }
  return present;
}

function leavesFolder(target: string, fromPath: string): boolean {
  return !normalized(`top/${folderOf(fromPath)}${target}`).startsWith("top/");
}

export class MovedFiles {
  readonly #present: Map<string, string[]>;
  readonly #earlier: LinkResolver;

  /** `renames` come oldest first. */
  constructor(readonly files: LinkResolver, renames: Rename[]) {
    this.#present = presentPaths(renames);
    this.#earlier = new LinkResolver(this.#present.keys());
  }

  /** The target that mends a broken link: the file that it led to was renamed, or is the only one of its name. */
  newTargetOf(link: Link, fromPath: string): string | undefined {
    const old = this.#earlier.resolve(link, fromPath);
    const [file, ...others] = old === undefined ? this.#namesakes(link, fromPath) : this.#present.get(old)!;
    if (file === undefined || others.length > 0 || isInFolder(file, ARCHIVE)) return undefined;
    const was = old === undefined ? undefined : { from: fromPath, to: old };
    const target = linkTargetFor(link, fromPath, file, this.files, was);
    // The file may have been deleted since.
    return this.files.resolve({ ...link, target }, fromPath) === file ? target : undefined;
  }

  #namesakes({ target }: Link, fromPath: string): readonly string[] {
    const name = baseName(target).normalize();
    // What lies outside the folder is not known here, so the link may be right.
    if (name === "" || COMMON_NAMES.test(name) || leavesFolder(target, fromPath)) return [];
    const paths = this.files.candidates(target);
    return paths.every((path) => baseName(path).normalize() === name) ? paths : [];
  }
}
