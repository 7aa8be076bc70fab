// What the launcher finds out about this machine: folders, programs and the brain.
import { parentOf, statOf } from "../../core/base/files.ts";
import type { HostFacts } from "../../core/base/host.ts";
import { Problem } from "../../core/base/problem.ts";
import { plainName, readSettings } from "../../core/formats/config/machine_settings.ts";
import { CONFIG_FILE } from "../../core/formats/paths/layout.ts";
import { osFolder, pathsOf } from "./os_paths.ts";

const WINDOWS = Deno.build.os === "windows";
const PATHS = pathsOf();
const EXECUTABLE_BITS = 0o111;
const DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

type Env = Record<string, string>;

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
  const expanded = PATHS.spell(path).replace(/^~(?=$|\/)/, () => host.home);
  return PATHS.isAbsolute(expanded) ? expanded : `${host.cwd}/${expanded}`;
}

/** The whole path, with the links resolved in the part of it that exists. */
export function absolutePath(path: string, host: Pick<HostFacts, "cwd" | "home">): string {
  const whole = wholePath(path, host);
  const real = unlessUnreachable(() => Deno.realPathSync(whole));
  if (real) return PATHS.spell(real);
  const trimmed = whole.replace(/\/+$/, "");
  const parent = parentOf(trimmed);
  // `C:` alone would mean that drive's current folder.
  if (!PATHS.isAbsolute(parent)) return trimmed;
  return `${absolutePath(parent, host).replace(/\/$/, "")}/${trimmed.slice(parent.length + 1)}`;
}

function isExecutable(path: string): boolean {
  const info = unlessUnreachable(() => Deno.statSync(path));
  if (!info?.isFile) return false;
  return WINDOWS || ((info.mode ?? 0) & EXECUTABLE_BITS) !== 0;
}

/** Relative entries of PATH are skipped: a program in the current folder may have come with someone's notes. */
export function findProgram(name: string, env: Env): string | undefined {
  for (const folder of PATHS.split(env.PATH ?? DEFAULT_PATH).filter(PATHS.isAbsolute)) {
    for (const ending of PATHS.programEndings) {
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
  const cwd = PATHS.spell(Deno.cwd());
  const home = absolutePath(env[PATHS.homeVariable] || cwd, { cwd, home: cwd });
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
