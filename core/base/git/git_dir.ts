import { readText, statOf } from "../files.ts";

function resolvePath(base: string, path: string): string {
  const isAbsolute = /^([a-z]:)?[\\/]/i.test(path);
  return Deno.realPathSync(isAbsolute ? path : `${base}/${path}`);
}

/** Where a work tree keeps its index and HEAD, and where its objects and refs. They differ in a linked work tree. */
export function gitDirsOf(root: string): { own: string; common: string } {
  const dotGit = `${root}/.git`;
  const pointer = statOf(dotGit)?.isFile ? readText(dotGit)?.match(/^gitdir: (.+)/)?.[1] : undefined;
  if (!pointer) return { own: dotGit, common: dotGit };
  const own = resolvePath(root, pointer);
  const common = resolvePath(own, readText(`${own}/commondir`)?.trim() ?? ".");
  return { own, common };
}
