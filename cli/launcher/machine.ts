import { plainName, readSettings } from "../../core/brain/settings.ts";
import { CONFIG_FILE } from "../../core/brain/layout.ts";
import { parentOf, statOf, unlessMissing } from "../../core/files.ts";
import type { HostFacts } from "../../core/host.ts";
import { Problem } from "../../core/problem.ts";

const WINDOWS = Deno.build.os === "windows";
type Env = Record<string, string>;

/** The OS's folder for settings or for downloads, plus `cabecao`. */
export function osFolder(kind: "config" | "cache", home: string, env: Env): string {
  const config = kind === "config";
  if (WINDOWS) {
    return `${env[config ? "APPDATA" : "LOCALAPPDATA"] || `${home}/AppData/${config ? "Roaming" : "Local"}`}/cabecao`;
  }
  if (Deno.build.os === "darwin") return `${home}/Library/${config ? "Application Support" : "Caches"}/cabecao`;
  return `${env[config ? "XDG_CONFIG_HOME" : "XDG_CACHE_HOME"] || `${home}/.${kind}`}/cabecao`;
}

/** Expands `~`, which MCP clients pass on as it is, and resolves links in the part of the path that exists. */
export function absolutePath(path: string, host: Pick<HostFacts, "cwd" | "home">): string {
  const expanded = path.replace(/^~(?=$|[\\/])/, () => host.home);
  const whole = (WINDOWS ? /^([a-z]:)?[\\/]/i : /^\//).test(expanded) ? expanded : `${host.cwd}/${expanded}`;
  const real = unlessMissing(() => Deno.realPathSync(whole));
  if (real) return real;
  const trimmed = whole.replace(/\/+$/, "");
  const parent = parentOf(trimmed);
  if (parent === "") return trimmed;
  return `${absolutePath(parent, host).replace(/\/$/, "")}/${trimmed.slice(parent.length + 1)}`;
}

/** Relative entries of PATH are skipped: a program in the current folder may have come with someone's notes. */
export function findProgram(name: string, env: Env): string | undefined {
  const folders = (env.PATH ?? env.Path ?? "/usr/local/bin:/usr/bin:/bin").split(WINDOWS ? ";" : ":");
  for (const folder of folders.filter((entry) => /^([a-z]:)?[\\/]/i.test(entry))) {
    for (const ending of WINDOWS ? [".exe", ".cmd"] : [""]) {
      try {
        const { isFile, mode } = Deno.statSync(`${folder}/${name}${ending}`);
        if (isFile && (WINDOWS || (mode ?? 0) & 0o111)) return `${folder}/${name}${ending}`;
      } catch {
        // Missing, or in a folder that is closed to this user.
      }
    }
  }
}

export function describeHost(mainUrl: string): HostFacts {
  const env = Deno.env.toObject();
  const cwd = Deno.cwd();
  const home = (WINDOWS ? env.USERPROFILE : env.HOME) || cwd;
  const configDir = absolutePath(env.CABECAO_CONFIG_DIR || osFolder("config", home, env), { cwd, home });
  const cacheDir = absolutePath(env.CABECAO_CACHE_DIR || osFolder("cache", home, env), { cwd, home });
  const hostname = Deno.hostname();
  const machine = plainName(readSettings(configDir).machine ?? hostname.split(".")[0]) || "machine";
  const portable = new URL(WINDOWS ? "../cabecao.cmd" : "../cabecao", mainUrl);
  const executable = Deno.build.standalone ? Deno.execPath() : Deno.realPathSync(portable);
  return { cwd, home, configDir, cacheDir, hostname, machine, executable, git: findProgram("git", env), env };
}

export function brainContaining(folder: string): string | undefined {
  for (let at = folder; at !== ""; at = parentOf(at)) if (statOf(`${at}/${CONFIG_FILE}`)) return at;
}

/** A brain that was named must exist. With none named or found, the result is undefined. */
export function locateBrain(flag: string | undefined, host: HostFacts): string | undefined {
  const named = flag ?? (host.env.CABECAO_BRAIN || undefined);
  const found = named ?? brainContaining(host.cwd) ?? readSettings(host.configDir).defaultBrain;
  if (!found) return undefined;
  const root = absolutePath(found, host);
  if (statOf(`${root}/${CONFIG_FILE}`)) return root;
  throw new Problem(
    "not_a_brain",
    `${root} is not a brain: it has no ${CONFIG_FILE}.`,
    "Name another with --brain, or make it one with `cabecao init --dir FOLDER`.",
  );
}

/** The controlling terminal, when the process has one. */
export function openTerminal(): Deno.FsFile | undefined {
  try {
    return Deno.openSync(WINDOWS ? "CONIN$" : "/dev/tty", { read: true, write: WINDOWS });
  } catch {
    return undefined;
  }
}

export function hasTerminal(): boolean {
  using terminal = openTerminal();
  return terminal !== undefined;
}
