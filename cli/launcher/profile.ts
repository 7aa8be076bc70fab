import { gitDirsOf } from "../../core/base/git/git_dir.ts";
import { STATE_DIR } from "../../core/formats/paths/layout.ts";
import { embeddedRules } from "../../core/formats/rules/embedded.ts";
import { Args } from "../args.ts";
import { grantModules } from "./_grants.ts";
import type { Launch } from "./launch.ts";
import { absolutePath, findProgram } from "./machine.ts";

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

export type Access = "read" | "write" | "run" | "net";
export type Permissions = Record<Access, string[]>;

/** A file in `cli/launcher/grants/`. `name:detail` in a profile passes `detail`. */
export type Grant = (launch: Launch, access: Access, detail: string) => string[] | Promise<string[]>;

const GRANTS: Record<string, Grant> = {
  brain: ({ brain }) =>
    brain ? [brain, ...Object.values(gitDirsOf(brain)).filter((d) => !d.startsWith(brain + "/"))] : [],
  state: ({ brain }) => brain ? [`${brain}/${STATE_DIR}`] : [],
  config: ({ host }) => [host.configDir],
  cache: ({ host }) => [host.cacheDir],
  git: ({ host }) => host.git ? [host.git] : [],
  program: ({ host }, _access, name) => [findProgram(name, host.env) ?? []].flat(),
  argument: ({ paths }, _access, name) => paths[name] ?? [],
};

export function profiles(): Record<string, Profile> {
  return Object.fromEntries(embeddedRules("permissions").map(({ id, data }) => [id, data as Profile]));
}

/** The real paths behind the arguments that a profile grants as `argument:NAME`. */
export function argumentPaths(profile: Profile, launch: Pick<Launch, "args" | "host">): Record<string, string[]> {
  const names = [...profile.read ?? [], ...profile.write ?? []].flatMap((grant) =>
    grant.match(/^argument:(.+)/)?.[1] ?? []
  );
  const args = new Args(launch.args);
  return Object.fromEntries(
    names.map((name) => [name, args.list(name).map((path) => absolutePath(path, launch.host))]),
  );
}

export async function fillProfile(profile: Profile, launch: Launch): Promise<Permissions> {
  const permissions: Permissions = { read: [], write: [], run: [], net: [] };
  for (const access of Object.keys(permissions) as Access[]) {
    for (const entry of profile[access] ?? []) {
      const [name, detail = ""] = entry.split(/:(.*)/);
      const grant = GRANTS[name] ?? (await grantModules[name]()).default;
      permissions[access].push(...await grant(launch, access, detail));
    }
    permissions[access] = [...new Set(permissions[access])];
  }
  return permissions;
}
