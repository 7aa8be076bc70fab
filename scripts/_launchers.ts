// The small scripts that start the bundle when it is not compiled into one executable.
import { posixQuote } from "../core/base/shell.ts";
import { ENTRIES, runtimeFlags } from "./_bundle.ts";

const ENVIRONMENT = { DENO_NO_UPDATE_CHECK: "1", DENO_NO_PACKAGE_JSON: "1" };

function denoArguments(windows: boolean, offline: boolean): string[] {
  return ["run", "--quiet", "--no-npm", "--no-remote", ...runtimeFlags({ windows, offline })];
}

/** Sets `$deno` without Node, which a desktop client often does not have on its PATH. */
const FIND_NPM_RUNTIME = `at=$(cd "$lib" && pwd -P)
while [ -n "$at" ] && [ ! -d "$at/node_modules/deno" ]; do at=\${at%/*}; done
at=$at/node_modules/deno
for deno in "$at"/deno "$at"/node_modules/@deno/*/deno "$at"/../@deno/*/deno; do [ -x "$deno" ] && break; done
[ -x "$deno" ] || { echo "cabecao's runtime is missing. Install it again, with optional dependencies." >&2; exit 1; }`;

export function shellLauncher(runtime: "beside" | "npm", offline: boolean): string {
  const variables = Object.entries(ENVIRONMENT).map(([name, value]) => `${name}=${value}`);
  const words = denoArguments(false, offline).map(posixQuote);
  return `#!/bin/sh
self=$0
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=$(dirname "$self")/$link ;; esac
done
case $self in /*) ;; *) self=$PWD/$self ;; esac
lib=\${self%/*}/lib
${runtime === "npm" ? FIND_NPM_RUNTIME : "deno=$lib/deno"}
# The runtime keeps its compiled code beside the bundle, and out of the user's home, wherever it may.
[ -w "$lib" ] && export DENO_DIR="$lib/cache"
export ${variables.join(" ")}
exec "$deno" ${words.join(" ")} "$lib/${ENTRIES.launcher}" "$@"
`;
}

/** A batch file that runs `command` with its own arguments. `!` stays text, whatever the registry says. */
export function batchFile(command: string, variables: Record<string, string> = {}): string {
  const settings = Object.entries(variables).map(([name, value]) => `set "${name}=${value}"`);
  return ["@echo off", "setlocal DisableDelayedExpansion", ...settings, `${command} %*`, "exit /b %errorlevel%", ""]
    .join("\r\n");
}

export function windowsLauncher(offline: boolean): string {
  const words = denoArguments(true, offline).map((word) => `"${word}"`).join(" ");
  return batchFile(`"%~dp0lib\\deno.exe" ${words} "%~dp0lib\\${ENTRIES.launcher}"`, ENVIRONMENT);
}

/** npm's `bin`, which must be a Node script to work on every OS. */
export function nodeLauncher(offline: boolean): string {
  const windowsArguments = JSON.stringify(denoArguments(true, offline));
  return `#!/usr/bin/env node
const { spawn } = require("node:child_process");
const { join } = require("node:path");

const windows = process.platform === "win32";
const program = windows
  ? require.resolve(\`@deno/win32-\${process.arch}/deno.exe\`, { paths: [require.resolve("deno/package.json")] })
  : join(__dirname, "cabecao");
const first = windows ? [...${windowsArguments}, join(__dirname, "lib", "${ENTRIES.launcher}")] : [];
const args = [...first, ...process.argv.slice(2)];
const env = { ...process.env, ...${JSON.stringify(ENVIRONMENT)} };
if (!windows) process.execve?.(program, [program, ...args], env);

const child = spawn(program, args, { env, stdio: "inherit" });
// Windows gives Ctrl-C to the whole console, and would end the child outright on a forwarded one.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => windows || child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + require("node:os").constants.signals[signal]));
`;
}
