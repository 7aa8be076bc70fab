// Makes dist/cabecao: the release bundle and flags behind a small launcher, with the runtime beside it.
import { fileURLToPath } from "node:url";
import { removeAll } from "../core/files.ts";
import { ROOT } from "./_bake.ts";
import { bundle, ENTRIES, runtimeFlags } from "./_bundle.ts";

function shellLauncher(command: string[]): string {
  return `#!/bin/sh
self=$0
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=$(dirname "$self")/$link ;; esac
done
case $self in /*) ;; *) self=$PWD/$self ;; esac
lib=\${self%/*}/lib
# The runtime keeps its compiled code beside itself, and out of the user's home, wherever it may.
[ -w "$lib" ] && export DENO_DIR="$lib/cache"
export DENO_NO_UPDATE_CHECK=1 DENO_NO_PACKAGE_JSON=1
exec "$lib/deno" ${command.map((word) => `'${word}'`).join(" ")} "$lib/${ENTRIES.launcher}" "$@"
`;
}

function windowsLauncher(command: string[]): string {
  const words = command.map((word) => `"${word}"`).join(" ");
  const lines = ["@echo off", "setlocal", "set DENO_NO_UPDATE_CHECK=1", "set DENO_NO_PACKAGE_JSON=1"];
  return [...lines, `"%~dp0lib\\deno.exe" ${words} "%~dp0lib\\${ENTRIES.launcher}" %*`, ""].join("\r\n");
}

/** Gives the path of the launcher that it wrote in `folder`. */
export async function buildPortable(folder: string, offline: boolean): Promise<string> {
  const windows = Deno.build.os === "windows";
  removeAll(`${folder}/lib`);
  await bundle(`${folder}/lib`);
  Deno.copyFileSync(Deno.execPath(), `${folder}/lib/${windows ? "deno.exe" : "deno"}`);
  const command = ["run", "--quiet", "--no-npm", "--no-remote", ...runtimeFlags({ windows, offline })];
  const launcher = `${folder}/${windows ? "cabecao.cmd" : "cabecao"}`;
  Deno.writeTextFileSync(launcher, windows ? windowsLauncher(command) : shellLauncher(command), { mode: 0o755 });
  return launcher;
}

if (import.meta.main) {
  await buildPortable(fileURLToPath(new URL("dist", ROOT)), Deno.args.includes("--offline"));
  console.log("Built dist/cabecao");
}
