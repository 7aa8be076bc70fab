// Parsing and editing notes brings five packages, and a command that answers from a fresh index calls none of them.
// Their callers are synchronous, so `import()` cannot put off running them. In a bundle, `require` can.
import { ROOT } from "./_bake.ts";

const NOTES = "core/formats/notes";

/** For each importer, the modules beside it that run only when one of their functions is first called. */
const DEFERRED: Record<string, string[]> = {
  [`${NOTES}/mod.ts`]: ["_body", "_edit_body", "_edit_frontmatter", "_parse", "_patch", "_retarget", "_sections"],
  [`${NOTES}/_wikilink.ts`]: ["_link_syntax"],
  [`${NOTES}/_logseq.ts`]: ["_link_syntax"],
  "core/store/index/note_index.ts": ["_similar_names"],
};

/** It has only the module's functions, so the build fails if the importer comes to need anything else. */
async function standInFor(module: URL): Promise<string> {
  const exported: Record<string, unknown> = await import(module.href);
  const isPlainFunction = (name: string): boolean => /^(async )?function\b/.test(String(exported[name]));
  const loaded = `let loaded;\nconst load = () => loaded ??= require(${JSON.stringify(module.href)});\n`;
  const functions = Object.keys(exported).filter(isPlainFunction)
    .map((name) => `export const ${name} = (...args) => load().${name}(...args);\n`);
  return loaded + functions.join("");
}

/** Writes the stand-in modules to `folder`, and gives the scopes of an import map that put them in place. */
export async function defer(folder: URL): Promise<Record<string, Record<string, string>>> {
  const scopes: Record<string, Record<string, string>> = {};
  for (const [path, names] of Object.entries(DEFERRED)) {
    const importer = new URL(path, ROOT);
    scopes[importer.href] = {};
    for (const name of names) {
      const module = new URL(`${name}.ts`, importer);
      const standIn = new URL(`deferred_${module.href.slice(ROOT.href.length).replace(/\W/g, "_")}.js`, folder);
      Deno.writeTextFileSync(standIn, await standInFor(module));
      scopes[importer.href][module.href] = standIn.href;
    }
  }
  return scopes;
}
