// Makes dist/cabecao: the release bundle and flags behind a small launcher, with the runtime beside it.
import { parseArgs } from "node:util";
import { removeAll } from "../core/base/files.ts";
import { bundle } from "./_bundle.ts";
import { shellLauncher, windowsLauncher } from "./_launchers.ts";
import { DIST, report, WINDOWS } from "./_script.ts";

function launcherName(windows: boolean): string {
  return windows ? "cabecao.cmd" : "cabecao";
}

export const LAUNCHER: string = launcherName(WINDOWS);

/** The system that a build is for, and Deno's executable for it. */
interface Target {
  windows: boolean;
  runtime: string;
}

const THIS_SYSTEM: Target = { windows: WINDOWS, runtime: Deno.execPath() };

/** Gives the path of the launcher that it wrote in `folder`. */
export async function buildPortable(folder: string, offline: boolean, target: Target = THIS_SYSTEM): Promise<string> {
  const { windows, runtime } = target;
  removeAll(`${folder}/lib`);
  await bundle(`${folder}/lib`);
  Deno.copyFileSync(runtime, `${folder}/lib/${windows ? "deno.exe" : "deno"}`);
  const launcher = `${folder}/${launcherName(windows)}`;
  removeAll(launcher);
  const script = windows ? windowsLauncher(offline) : shellLauncher("beside", offline);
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
