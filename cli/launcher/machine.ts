// What the launcher finds out about this machine: folders, programs, the brain and the terminal.
import { parentOf, statOf } from "../../core/base/files.ts";
import type { HostFacts } from "../../core/base/host.ts";
import { Problem } from "../../core/base/problem.ts";
import { plainName, readSettings } from "../../core/formats/config/machine_settings.ts";
import { CONFIG_FILE } from "../../core/formats/paths/layout.ts";

const WINDOWS = Deno.build.os === "windows";
const ABSOLUTE = WINDOWS ? /^([a-z]:)?\//i : /^\//;
const EXECUTABLE_BITS = 0o111;
const DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";
/** On each OS, the variable that names the folder, and its usual place in the home folder. */
const OS_FOLDERS = {
  config: {
    windows: { variable: "APPDATA", usual: "AppData/Roaming" },
    darwin: { usual: "Library/Application Support" },
    other: { variable: "XDG_CONFIG_HOME", usual: ".config" },
  },
  cache: {
    windows: { variable: "LOCALAPPDATA", usual: "AppData/Local" },
    darwin: { usual: "Library/Caches" },
    other: { variable: "XDG_CACHE_HOME", usual: ".cache" },
  },
};

type Env = Record<string, string>;

/** The OS's folder for settings or for downloads, plus `cabecao`. */
export function osFolder(kind: "config" | "cache", home: string, env: Env): string {
  const { os } = Deno.build;
  const place = OS_FOLDERS[kind][os === "windows" || os === "darwin" ? os : "other"];
  const named = "variable" in place ? env[place.variable] : undefined;
  const folder = named || `${home}/${place.usual}`;
  return `${folder}/cabecao`;
}

/** Paths are compared and split with `/` everywhere, which Windows takes as well. */
function withSlashes(path: string): string {
  return WINDOWS ? path.replaceAll("\\", "/") : path;
}

/**
 * Undefined when the path cannot be followed: it is missing, closed to this user, too long, or a loop of links. These
 * have no class of error in common, and whoever opens the path later reports the reason.
 */
export function unlessUnreachable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function exists(path: string): boolean {
  return unlessUnreachable(() => Deno.lstatSync(path)) !== undefined;
}

/** Expands `~`, which MCP clients pass on as it is, and starts a relative path from the current folder. */
export function wholePath(path: string, host: Pick<HostFacts, "cwd" | "home">): string {
  const expanded = withSlashes(path).replace(/^~(?=$|\/)/, () => host.home);
  return ABSOLUTE.test(expanded) ? expanded : `${host.cwd}/${expanded}`;
}

/** The whole path, with the links resolved in the part of it that exists. */
export function absolutePath(path: string, host: Pick<HostFacts, "cwd" | "home">): string {
  const whole = wholePath(path, host);
  const real = unlessUnreachable(() => Deno.realPathSync(whole));
  if (real) return withSlashes(real);
  const trimmed = whole.replace(/\/+$/, "");
  const parent = parentOf(trimmed);
  // `C:` alone would mean that drive's current folder.
  if (!ABSOLUTE.test(parent)) return trimmed;
  return `${absolutePath(parent, host).replace(/\/$/, "")}/${trimmed.slice(parent.length + 1)}`;
}

function isExecutable(path: string): boolean {
  const info = unlessUnreachable(() => Deno.statSync(path));
  if (!info?.isFile) return false;
  return WINDOWS || ((info.mode ?? 0) & EXECUTABLE_BITS) !== 0;
}

/** Relative entries of PATH are skipped: a program in the current folder may have come with someone's notes. */
export function findProgram(name: string, env: Env): string | undefined {
  const entries = (env.PATH ?? DEFAULT_PATH).split(WINDOWS ? ";" : ":");
  const folders = entries.map((entry) => WINDOWS ? withSlashes(entry).replaceAll('"', "") : entry);
  for (const folder of folders.filter((entry) => ABSOLUTE.test(entry))) {
    for (const ending of WINDOWS ? [".exe", ".cmd"] : [""]) {
      const path = `${folder}/${name}${ending}`;
      if (isExecutable(path)) return path;
    }
  }
}

/** Windows ignores the case of a variable's name, so there each is given in capitals. */
function environment(): Env {
  const env = Deno.env.toObject();
  return WINDOWS ? Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value])) : env;
}

export function describeHost(executable: string): HostFacts {
  const env = environment();
  const cwd = withSlashes(Deno.cwd());
  const home = absolutePath((WINDOWS ? env.USERPROFILE : env.HOME) || cwd, { cwd, home: cwd });
  const configDir = absolutePath(env.CABECAO_CONFIG_DIR || osFolder("config", home, env), { cwd, home });
  const cacheDir = absolutePath(env.CABECAO_CACHE_DIR || osFolder("cache", home, env), { cwd, home });
  const hostname = Deno.hostname();
  const machine = plainName(readSettings(configDir).machine ?? hostname.split(".")[0]) || "machine";
  return { cwd, home, configDir, cacheDir, hostname, machine, executable, git: findProgram("git", env), env };
}

export function brainContaining(folder: string): string | undefined {
  for (let current = folder; current !== ""; current = parentOf(current)) {
    if (statOf(`${current}/${CONFIG_FILE}`)) return current;
  }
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
    // Failing to open it is how a process learns that it has none, and each OS gives another error.
    return undefined;
  }
}

export function hasTerminal(): boolean {
  // Windows gives a hidden console to a program that an application starts, so a console alone proves nothing.
  if (WINDOWS && ![Deno.stdin, Deno.stdout, Deno.stderr].some((stream) => stream.isTerminal())) return false;
  const terminal = openTerminal();
  terminal?.close();
  return terminal !== undefined;
}
