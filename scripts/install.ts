// Installs from a clone, which can then be deleted: deno task install [--prefix DIR] [--portable] [--offline]
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { namesIn, removeAll } from "../core/base/files.ts";
import { VERSION } from "../core/base/version.ts";
import { batchFile } from "./_launchers.ts";
import { messageOf, report, WINDOWS } from "./_script.ts";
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
    return messageOf(error);
  }
}

/** Nothing in place is touched until the new build has run. Gives which build it was. */
async function install(prefix: string, portable: boolean, offline: boolean): Promise<string> {
  const bin = join(prefix, "bin");
  const installDir = join(prefix, "lib", "cabecao");
  if (namesIn(installDir).some((name) => name !== LAUNCHER && name !== "lib")) {
    throw new Error(
      `${installDir} holds more than an earlier install, and would be replaced. Move it, or give another --prefix.`,
    );
  }
  for (const folder of [bin, join(prefix, "lib")]) Deno.mkdirSync(folder, { recursive: true });
  const stage = `${installDir}.${Deno.pid}.new`;
  Deno.mkdirSync(stage);
  try {
    const whyPortable = portable ? "--portable was given" : await whyNotCompiled(join(stage, EXECUTABLE), offline);
    if (whyPortable) {
      removeAll(join(stage, EXECUTABLE));
      requireWorking(await buildPortable(stage, offline));
    }
    for (const path of [join(bin, EXECUTABLE), join(bin, LAUNCHER), installDir]) removeAll(path);
    if (!whyPortable) {
      Deno.renameSync(join(stage, EXECUTABLE), join(bin, EXECUTABLE));
      return "the compiled executable.";
    }
    Deno.renameSync(stage, installDir);
    if (WINDOWS) Deno.writeTextFileSync(join(bin, LAUNCHER), batchFile(`"%~dp0..\\lib\\cabecao\\${LAUNCHER}"`));
    else Deno.symlinkSync(`../lib/cabecao/${LAUNCHER}`, join(bin, LAUNCHER));
    const where = `It has the same code and sandbox, and keeps its files in ${installDir}.`;
    return `the portable build, because ${whyPortable}.\n${where}`;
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
  const next = isOnPath ? "Next" : `Add ${bin} to your PATH. Then`;
  return `Installed cabecao ${VERSION} in ${bin}: ${build}\n${next}: cabecao init`;
});
