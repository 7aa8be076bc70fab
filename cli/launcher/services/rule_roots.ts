// Only the launcher may look at the folders above a path, to find whose rules apply to it.
import { parentOf, statOf } from "../../../core/base/files.ts";
import { Problem } from "../../../core/base/problem.ts";
import { CONFIG_FILE } from "../../../core/formats/paths/layout.ts";
import { USER_RULES_FOLDER } from "../../../core/formats/rules/files.ts";
import type { ScanTarget } from "../../../core/formats/secrets/folder.ts";
import { Args } from "../../args.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath, locateBrain } from "../machine.ts";

/** The nearest folder that has rules or is a brain. The search ends at the top of a repository. */
function rootAbove(path: string): string | undefined {
  for (let folder = path; folder !== ""; folder = parentOf(folder)) {
    if (statOf(`${folder}/${USER_RULES_FOLDER}`) || statOf(`${folder}/${CONFIG_FILE}`)) return folder;
    if (statOf(`${folder}/.git`)) return undefined;
  }
}

/** With no path given: a brain that was named, else the rules or brain around here, else the default, else here. */
function defaultFolder({ brainFlag, host }: Launch): string {
  const isNamed = brainFlag !== undefined || host.env.CABECAO_BRAIN;
  const nearby = isNamed ? undefined : rootAbove(host.cwd);
  return nearby ?? locateBrain(brainFlag, host) ?? host.cwd;
}

function scanTargets(launch: Launch): ScanTarget[] {
  const given = new Args(launch.args).list("paths");
  const names = given.length > 0 ? given : [defaultFolder(launch)];
  // Two names for the same path are one target.
  const namesByPath = new Map(names.map((name) => [absolutePath(name, launch.host), name]));
  return [...namesByPath].map(([path, name]) => {
    const isFolder = statOf(path)?.isDirectory;
    const needsNoPrefix = isFolder && (namesByPath.size === 1 || name === ".");
    const shown = needsNoPrefix ? "" : name.replace(/^\.\/|[\\/]+$/g, "");
    const folder = isFolder ? path : parentOf(path);
    return { path, shown, root: rootAbove(folder) ?? folder };
  });
}

function rulesRoot(launch: Launch): string {
  const dir = new Args(launch.args).text("dir");
  if (dir === undefined) return defaultFolder(launch);
  const folder = absolutePath(dir, launch.host);
  if (statOf(folder)?.isDirectory) return rootAbove(folder) ?? folder;
  throw new Problem("not_found", `There is no folder at ${dir}.`, `Name the folder that holds ${USER_RULES_FOLDER}.`);
}

export default { defaultFolder, scanTargets, rulesRoot } satisfies Service<"rule_roots">;
