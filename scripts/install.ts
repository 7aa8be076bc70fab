// Installs from a clone, which can then be deleted: deno task install [--prefix DIR] [--portable] [--offline]
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { namesIn, removeAll } from "../core/base/files.ts";
import { VERSION } from "../core/base/version.ts";
import { batchFile } from "./_launchers.ts";
import { report, WINDOWS } from "./_script.ts";
import { buildPortable, LAUNCHER } from "./build.ts";
import { compile, platformOf } from "./compile.ts";

const EXECUTABLE = WINDOWS ? "cabecao.exe" : "cabecao";
const DOWNLOAD_MS = 180_000;

function requireWorking(program: string): void {
  const { stdout } = new Deno.Command(program, { args: ["--version"], stdin: "null" }).outputSync();
  if (new TextDecoder().decode(stdout).trim() !== VERSION) throw new Error("what was built does not run as cabecao");
}

/** Gives the reason when there is no working executable. */
async function whyNotCompiled(output: string, offline: boolean): Promise<string | undefined> {
  console.error(
    `Compiling. Deno may take up to ${DOWNLOAD_MS / 60_000} minutes to fetch its base; --portable skips this.`,
  );
  try {
    await compile(platformOf(), output, offline, { stderr: "null", signal: AbortSignal.timeout(DOWNLOAD_MS) });
  } catch {
    return "compiling failed, most likely since Deno could not fetch its base (`deno task compile` shows why)";
  }
  try {
    requireWorking(output);
  } catch (error) {
    return (error as Error).message;
  }
}

/** Nothing in place is touched until the new build has run. Gives which build it was. */
async function install(prefix: string, portable: boolean, offline: boolean): Promise<string> {
  const [bin, home] = [join(prefix, "bin"), join(prefix, "lib", "cabecao")];
  if (namesIn(home).some((name) => name !== LAUNCHER && name !== "lib")) {
    throw new Error(
      `${home} holds more than an earlier install, and would be replaced. Move it, or give another --prefix.`,
    );
  }
  for (const folder of [bin, join(prefix, "lib")]) Deno.mkdirSync(folder, { recursive: true });
  const stage = `${home}.${Deno.pid}.new`;
  Deno.mkdirSync(stage);
  try {
    const why = portable ? "--portable was given" : await whyNotCompiled(join(stage, EXECUTABLE), offline);
    if (why) {
      removeAll(join(stage, EXECUTABLE));
      requireWorking(await buildPortable(stage, offline));
    }
    for (const path of [join(bin, EXECUTABLE), join(bin, LAUNCHER), home]) removeAll(path);
    if (!why) {
      Deno.renameSync(join(stage, EXECUTABLE), join(bin, EXECUTABLE));
      return "the compiled executable.";
    }
    Deno.renameSync(stage, home);
    if (WINDOWS) Deno.writeTextFileSync(join(bin, LAUNCHER), batchFile(`"%~dp0..\\lib\\cabecao\\${LAUNCHER}"`));
    else Deno.symlinkSync(`../lib/cabecao/${LAUNCHER}`, join(bin, LAUNCHER));
    return `the portable build, because ${why}.\nIt has the same code and sandbox, and keeps its files in ${home}.`;
  } finally {
    removeAll(stage);
  }
}

await report(async () => {
  const flag = { type: "boolean", default: false } as const;
  const { values } = parseArgs({ options: { prefix: { type: "string" }, portable: flag, offline: flag } });
  // `deno task` moves to the project's root, and leaves the folder that the user was in here.
  const given = (values.prefix || "~/.local").replace(/^~(?=$|[\\/])/, homedir);
  const prefix = resolve(Deno.env.get("INIT_CWD") ?? ".", given);
  const build = await install(prefix, values.portable, values.offline);
  const bin = join(prefix, "bin");
  const isOnPath = Deno.env.get("PATH")?.split(delimiter).some((folder) => resolve(folder) === bin);
  return `Installed cabecao ${VERSION} in ${bin}: ${build}\n${
    isOnPath ? "Next" : `Add ${bin} to your PATH. Then`
  }: cabecao init`;
});
