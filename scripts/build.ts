// Makes dist/cabecao: the release bundle and flags behind a small launcher, with the runtime beside it.
import { parseArgs } from "node:util";
import { removeAll } from "../core/base/files.ts";
import { bundle } from "./_bundle.ts";
import { shellLauncher, windowsLauncher } from "./_launchers.ts";
import { DIST, report, WINDOWS } from "./_script.ts";

export const LAUNCHER: string = WINDOWS ? "cabecao.cmd" : "cabecao";

/** Gives the path of the launcher that it wrote in `folder`. */
export async function buildPortable(folder: string, offline: boolean): Promise<string> {
  removeAll(`${folder}/lib`);
  await bundle(`${folder}/lib`);
  Deno.copyFileSync(Deno.execPath(), `${folder}/lib/${WINDOWS ? "deno.exe" : "deno"}`);
  const launcher = `${folder}/${LAUNCHER}`;
  removeAll(launcher);
  const script = WINDOWS ? windowsLauncher(offline) : shellLauncher("beside", offline);
  Deno.writeTextFileSync(launcher, script, { mode: 0o755 });
  return launcher;
}

if (import.meta.main) {
  await report(async () => {
    const { values } = parseArgs({ options: { offline: { type: "boolean", default: false } } });
    await buildPortable(DIST, values.offline);
    return `Built dist/${LAUNCHER}`;
  });
}
