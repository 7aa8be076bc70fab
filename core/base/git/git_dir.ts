import { readText, statOf } from "../files.ts";

/** Where a work tree keeps its index and HEAD, and where its objects and refs. They differ in a linked work tree. */
export function gitDirsOf(root: string): { own: string; common: string } {
  const from = (base: string, path: string): string =>
    Deno.realPathSync(/^([a-z]:)?[\\/]/i.test(path) ? path : `${base}/${path}`);
  const dotGit = `${root}/.git`;
  const pointer = statOf(dotGit)?.isFile ? readText(dotGit)?.match(/^gitdir: (.+)/)?.[1] : undefined;
  if (!pointer) return { own: dotGit, common: dotGit };
  const own = from(root, pointer);
  return { own, common: from(own, readText(`${own}/commondir`)?.trim() ?? ".") };
}
