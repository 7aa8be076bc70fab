// What the portable build and the compiled one share: entry points, the bundle, and the outer permission flags.
import * as esbuild from "esbuild";
import { fileURLToPath, pathToFileURL } from "node:url";
import { namesIn } from "../core/base/files.ts";
import { THREAD_SOURCES } from "../core/base/thread.ts";
import project from "../deno.json" with { type: "json" };
import { bake, ROOT, writeRules } from "./_bake.ts";
import { defer } from "./_defer.ts";
import { regroup } from "./_regroup.ts";
import { scratchFolder } from "./_script.ts";

export const ENTRIES = { launcher: "main.js", worker: "cli/worker.js" };

const SYSTEM_FOLDERS = {
  // Paths are matched as they are spelled, and on macOS /etc is a link to /private/etc.
  unix: ["/bin", "/boot", "/etc", "/private/etc", "/lib", "/sbin", "/usr/bin", "/usr/lib", "/usr/sbin", "/System"],
  windows: ["C:\\Windows"],
};
const METADATA_HOSTS = [
  "169.254.169.254",
  "169.254.170.2",
  "100.100.100.200",
  "[fd00:ec2::254]",
  "metadata.google.internal",
];

/** The most that any command may do. Each command's worker gets far less (rules/permissions/). */
export function runtimeFlags({ windows, offline }: { windows: boolean; offline: boolean }): string[] {
  return [
    "--no-config",
    "--no-lock",
    "--no-prompt",
    "--unstable-worker-options",
    // V8 otherwise lets garbage take 70 MiB more of a server's memory, for little gain in speed. The minimum spares
    // each start the collections by which it would grow to that size.
    "--v8-flags=--min-semi-space-size=4,--max-semi-space-size=4,--heap-growing-percent=20",
    "--allow-read",
    "--allow-write",
    "--allow-env",
    "--allow-run",
    "--allow-sys=hostname,homedir,uid,gid,userInfo",
    "--deny-ffi",
    "--deny-import",
    `--deny-write=${SYSTEM_FOLDERS[windows ? "windows" : "unix"].join(",")}`,
    ...offline ? ["--deny-net"] : ["--allow-net", `--deny-net=${METADATA_HOSTS.join(",")}`],
  ];
}

export async function runDeno(args: string[], options: Deno.CommandOptions = {}): Promise<void> {
  const { success } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT, ...options }).spawn().status;
  if (!success) throw new Error(`deno ${args[0]} failed.`);
}

/** An import map does not reach inside npm packages, so this is done on the bundle. */
async function relinkCommander(outDir: string): Promise<void> {
  const runtime = "commander-runtime.js";
  await runDeno([
    "bundle",
    "--quiet",
    "--platform=browser",
    "--minify",
    `--output=${outDir}/${runtime}`,
    "scripts/_commander_runtime.ts",
  ]);
  const launcher = `${outDir}/${ENTRIES.launcher}`;
  const code = Deno.readTextFileSync(launcher);
  const imported = [...code.matchAll(/from"node:(\w+)"/g)].map(([, name]) => name).join();
  if (imported !== "events,child_process,path,fs,process,util,util") {
    throw new Error(`Only Commander may import node: modules in the launcher, which imports ${imported}.`);
  }
  Deno.writeTextFileSync(launcher, code.replace(/from"node:\w+"/g, `from"./${runtime}"`));
}

/** Other threads and the model's runtime stand apart, since all that an entry point can reach is read at every start. */
async function addAssets(folder: string): Promise<void> {
  for (const [name, source] of Object.entries(THREAD_SOURCES)) {
    const output = `--output=${folder}/${name}_worker.js`;
    await runDeno(["bundle", "--quiet", "--platform=browser", output, source]);
  }
  const runtime = new URL(import.meta.resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm"));
  // Under its own ending, `deno compile` would take it for a module and look for its imports.
  Deno.copyFileSync(runtime, `${folder}/onnxruntime.bin`);
}

/** Those on neighbouring lines become one when they are minified. */
const USING_LINES = /(^ *(await )?using [\w$]+ =.*\n)+/gm;
const MINIFIED_USING = /\busing [\w$]+=/g;

function countIn(folder: string, pattern: RegExp): number {
  const scripts = [ENTRIES.worker, ...namesIn(folder).filter((name) => name.endsWith(".js"))];
  return scripts.flatMap((name) => Deno.readTextFileSync(`${folder}/${name}`).match(pattern) ?? []).length;
}

/** Not `deno bundle --minify`: its esbuild inlines a `using` variable that is read once, which is then never disposed. */
async function minify(folder: string): Promise<void> {
  const options = { absWorkingDir: folder, entryPoints: ["**/*.js"], outdir: ".", outbase: ".", allowOverwrite: true };
  const declared = countIn(folder, USING_LINES);
  await esbuild.build({ ...options, minify: true, format: "esm", logLevel: "error" }).finally(esbuild.stop);
  // A lock would stay, or a server would run out of file handles.
  if (countIn(folder, MINIFIED_USING) !== declared) {
    throw new Error("The minifier dropped a `using`. Use each such variable twice, or not in the next statement.");
  }
}

/**
 * At every start, `deno run` reads each module that a literal `import()` can reach: hundreds, for a command that needs
 * a few. It does not follow a computed one. `deno compile` does that reading once, and needs the literals.
 */
function hideLazyImports(outDir: string): void {
  const scripts = [...Deno.readDirSync(outDir)].map(({ name }) => name).filter((name) => name.endsWith(".js"));
  for (const file of [ENTRIES.worker, ...scripts].map((name) => `${outDir}/${name}`)) {
    const code = Deno.readTextFileSync(file);
    Deno.writeTextFileSync(file, code.replace(/\bimport\(("\.[^"]+\.js")\)/g, "import(String($1))"));
  }
}

/** The project's packages, each with its subpaths, as entries of an import map. */
function packageImports(): Record<string, string> {
  const imports: Record<string, string> = {};
  for (const [name, source] of Object.entries(project.imports)) {
    imports[name] = source;
    imports[`${name}/`] = `${source.replace("npm:", "npm:/")}/`;
  }
  return imports;
}

async function bundleEntries(outDir: string): Promise<void> {
  using scratch = scratchFolder();
  const importMap = `${scratch.path}/imports.json`;
  const imports = { ...packageImports(), ...bake(pathToFileURL(`${scratch.path}/`)) };
  const scopes = await defer(pathToFileURL(`${scratch.path}/`));
  Deno.writeTextFileSync(importMap, JSON.stringify({ imports, scopes }));
  const sources = Object.values(ENTRIES).map((entry) => fileURLToPath(new URL(entry.replace(/js$/, "ts"), ROOT)));
  // The browser builds of our packages need no `node:` module, each of which costs tens of milliseconds to load.
  const split = `${scratch.path}/split`;
  const options = ["--quiet", "--platform=browser", "--code-splitting", `--outdir=${split}`];
  await runDeno(["bundle", ...options, `--import-map=${importMap}`, ...sources], { env: { NO_COLOR: "1" } });
  await regroup(split, ENTRIES.launcher, outDir);
  // A person waits for the hook at every prompt, and most commands need most of its code.
  await regroup(split, ENTRIES.worker, outDir, "cli/commands/hook.ts");
}

/** Bundles the launcher and the worker, with rules and templates inside, into `outDir`. */
export async function bundle(outDir: string, { forCompiling = false }: { forCompiling?: boolean } = {}): Promise<void> {
  await bundleEntries(outDir);
  await addAssets(`${outDir}/assets`);
  writeRules(`${outDir}/assets`);
  await minify(outDir);
  await relinkCommander(outDir);
  if (!forCompiling) hideLazyImports(outDir);
}
