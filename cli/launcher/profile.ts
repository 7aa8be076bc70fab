// Turns a command's profile into the paths, programs and hosts that its worker is given.
import { gitDirsOf } from "../../core/base/git/git_dir.ts";
import { STATE_DIR } from "../../core/formats/paths/layout.ts";
import { embeddedRules } from "../../core/formats/rules/embedded.ts";
import { Args } from "../args.ts";
import { grantModules } from "./_grants.ts";
import type { Launch } from "./launch.ts";
import { absolutePath, findProgram } from "./machine.ts";
import { requireLocal } from "./os_paths.ts";

/** A file in `rules/permissions/`. Each list holds grants, which become real paths, programs and hosts at launch. */
export interface Profile {
  summary: string;
  brain: "required" | "optional" | "none";
  read?: string[];
  write?: string[];
  run?: string[];
  net?: string[];
  /** Files in `cli/launcher/services/` that the worker may call. */
  services?: string[];
}

const ACCESSES = ["read", "write", "run", "net"] as const;
export type Access = typeof ACCESSES[number];
export type Permissions = Record<Access, string[]>;

/** A file in `cli/launcher/grants/`. `name:detail` in a profile passes `detail`. */
export type Grant = (launch: Launch, access: Access, detail: string) => string[] | Promise<string[]>;

/** The brain, and its git folders where they lie outside it, as a linked work tree's do. */
function brainFolders(brain: string): string[] {
  const outside = Object.values(gitDirsOf(requireLocal(brain))).filter((folder) => !folder.startsWith(`${brain}/`));
  return [brain, ...outside];
}

/** The grants that most commands need are here, so that no file has to be loaded for them. */
const COMMON_GRANTS: Record<string, Grant> = {
  brain: ({ brain }) => brain ? brainFolders(brain) : [],
  state: ({ brain }) => brain ? [`${brain}/${STATE_DIR}`] : [],
  config: ({ host }) => [host.configDir],
  cache: ({ host }) => [host.cacheDir],
  git: ({ host }) => host.git ? [host.git] : [],
  program({ host }, _access, name) {
    const path = findProgram(name, host.env);
    return path ? [path] : [];
  },
  argument: ({ paths }, _access, name) => paths[name] ?? [],
};

export function profiles(): Record<string, Profile> {
  return Object.fromEntries(embeddedRules("permissions").map(({ id, data }) => [id, data as Profile]));
}

/** The real paths behind the arguments that a profile grants as `argument:NAME`. */
export function argumentPaths(profile: Profile, launch: Pick<Launch, "args" | "host">): Record<string, string[]> {
  const args = new Args(launch.args);
  const paths: Record<string, string[]> = {};
  for (const entry of [...profile.read ?? [], ...profile.write ?? []]) {
    const { name, detail } = parseGrant(entry);
    if (name === "argument") paths[detail] = args.list(detail).map((path) => absolutePath(path, launch.host));
  }
  return paths;
}

function parseGrant(entry: string): { name: string; detail: string } {
  const [name, detail = ""] = entry.split(/:(.*)/);
  return { name, detail };
}

async function loadGrant(name: string): Promise<Grant> {
  const { default: grant } = await grantModules[name]();
  return grant;
}

export async function fillProfile(profile: Profile, launch: Launch): Promise<Permissions> {
  const permissions: Permissions = { read: [], write: [], run: [], net: [] };
  for (const access of ACCESSES) {
    const granted: string[] = [];
    for (const entry of profile[access] ?? []) {
      const { name, detail } = parseGrant(entry);
      const grant = COMMON_GRANTS[name] ?? await loadGrant(name);
      granted.push(...await grant(launch, access, detail));
    }
    permissions[access] = [...new Set(granted)];
  }
  return permissions;
}
