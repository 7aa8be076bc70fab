// The bundler makes a chunk for each set of commands that share some code, so a start would load eighty small files.
// Finding and linking them took longer than running them.
import * as esbuild from "esbuild";
import { namesIn } from "../core/base/files.ts";

const CHUNK_NAME = /\bchunk-\w+\.js/g;

/** The bundler heads each source file's code with its path. */
function codeHolding(folder: string, source: string): string {
  const scripts = namesIn(folder).filter((name) => name.endsWith(".js"));
  const code = scripts.map((name) => Deno.readTextFileSync(`${folder}/${name}`))
    .find((text) => text.replaceAll("\\", "/").includes(`\n// ${source}\n`));
  if (code === undefined) throw new Error(`The bundle does not hold ${source}.`);
  return code;
}

/**
 * Bundles one entry point of a split bundle again, so that all that it always needs lies in one chunk. Code shares a
 * chunk when the same entry points reach it, so each lazily loaded module is made to import all of that code too.
 * What the source file `hurried` imports counts as always needed.
 */
export async function regroup(folder: string, entry: string, outDir: string, hurried?: string): Promise<void> {
  const starts = [Deno.readTextFileSync(`${folder}/${entry}`)];
  if (hurried) starts.push(codeHolding(folder, hurried));
  const alwaysNeeded = new Set(starts.join().match(CHUNK_NAME));
  const importAll: esbuild.Plugin = {
    name: "import-all",
    setup(build): void {
      build.onLoad({ filter: /\.js$/ }, ({ path }) => {
        if (/[\\/]chunk-\w+\.js$/.test(path)) return undefined;
        const imports = alwaysNeeded.values().map((name) => `import ${JSON.stringify(`${folder}/${name}`)};\n`);
        return { contents: [...imports, Deno.readTextFileSync(path)].join("") };
      });
    },
  };
  await esbuild.build({
    absWorkingDir: folder,
    entryPoints: [entry],
    outbase: ".",
    outdir: outDir,
    bundle: true,
    splitting: true,
    format: "esm",
    external: ["node:*"],
    plugins: [importAll],
    logLevel: "error",
  });
}
