// The release build: deno task compile [target] [--offline] [--output FILE]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { bundle, ENTRIES, runDeno, runtimeFlags } from "./_bundle.ts";
import { DIST, report, scratchFolder } from "./_script.ts";

/** Each release's name for a platform, and Deno's. */
export const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
  "windows-x64": "x86_64-pc-windows-msvc",
  "windows-arm64": "aarch64-pc-windows-msvc",
};

/** Takes either name. */
export function platformOf(target: string = Deno.build.target): string {
  const platform = Object.keys(TARGETS).find((name) => name === target || TARGETS[name] === target);
  if (platform) return platform;
  throw new Error(`There is no target ${target}. Choose from ${Object.keys(TARGETS).join(", ")}.`);
}

export function executableName(platform: string, offline = false): string {
  return `cabecao-${platform}${offline ? "-offline" : ""}${platform.startsWith("windows") ? ".exe" : ""}`;
}

export async function compile(
  platform: string,
  output: string,
  offline: boolean,
  options: Deno.CommandOptions = {},
): Promise<void> {
  using scratch = scratchFolder();
  const lib = `${scratch.path}/lib`;
  await bundle(lib, { forCompiling: true });
  await runDeno([
    "compile",
    "--quiet",
    "--no-check",
    "--no-npm",
    "--no-remote",
    // The cache is a file in the shared temporary folder, where another user could plant code.
    "--no-code-cache",
    ...runtimeFlags({ windows: platform.startsWith("windows"), offline }),
    `--target=${TARGETS[platform]}`,
    `--output=${resolve(output)}`,
    // The worker and the assets are named only at run time, so the whole folder goes in.
    `--include=${lib}`,
    `${lib}/${ENTRIES.launcher}`,
  ], { cwd: scratch.path, ...options });
}

if (import.meta.main) {
  await report(async () => {
    const { values: { offline, output }, positionals } = parseArgs({
      allowPositionals: true,
      options: { offline: { type: "boolean", default: false }, output: { type: "string" } },
    });
    const platform = platformOf(positionals[0]);
    const path = output ?? `${DIST}/${executableName(platform, offline)}`;
    await compile(platform, path, offline);
    return `Compiled ${path}`;
  });
}
