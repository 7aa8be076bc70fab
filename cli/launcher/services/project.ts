// Tells which project a folder belongs to, so that the worker need read nothing there.
import { parentOf, unlessMissing } from "../../../core/base/files.ts";
import { Git } from "../../../core/base/git/git.ts";
import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import type { Project } from "../../../core/change/caller.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath, exists } from "../machine.ts";

type Host = Launch["host"];

const MAX_NAME_LENGTH = 100;
const GIT_TIME_LIMIT_MS = 1_000;
const SETTINGS = String.raw`^(cabecao\.scope|remote\.origin\.url)$`;
/** Where git keeps a submodule's repository: inside that of the project, or of one of its linked work trees. */
const SUBMODULE_GIT_DIR = /\/modules\//;

/** The search stops below the home folder, which many people keep in a repository for its dotfiles. */
export function repositoryContaining(folder: string, home: string): string | undefined {
  for (let current = folder; current !== "" && current !== home; current = parentOf(current)) {
    if (exists(`${current}/.git`)) return current;
  }
}

/** Undefined for a work tree whose repository has moved or gone. */
function commonGitDir(workTree: string, host: Host): string | undefined {
  const dirs = unlessMissing(() => gitDirsOf(workTree));
  return dirs && absolutePath(dirs.common, host);
}

/** The work tree and, for a submodule, those that it lies in, outermost last. */
function enclosingWorkTrees(workTree: string, host: Host): string[] {
  const outer = repositoryContaining(parentOf(workTree), host.home);
  const outerGitDir = outer && commonGitDir(outer, host);
  const gitDir = commonGitDir(workTree, host) ?? "";
  if (!outer || !outerGitDir || !gitDir.startsWith(`${outerGitDir}/`)) return [workTree];
  const isSubmodule = SUBMODULE_GIT_DIR.test(gitDir.slice(outerGitDir.length));
  return isSubmodule ? [workTree, ...enclosingWorkTrees(outer, host)] : [workTree];
}

/** A linked work tree belongs to the one that it was made from. A bare repository stands in for that. */
function mainWorkTree(workTree: string, host: Host): string {
  const gitDir = commonGitDir(workTree, host) ?? "";
  if (/\/\.(git|bare)$/.test(gitDir)) return parentOf(gitDir);
  return gitDir.endsWith(".git") && exists(`${gitDir}/worktrees`) ? gitDir : workTree;
}

/** The last part of a path or of a remote's address, without `.git`. */
function lastPart(address: string): string {
  const path = address.replace(/[?#].*/, "").replace(/([\\/]?\.git)?[\\/]*$/i, "");
  return scopeName(path.split(/[\\/:]/).at(-1) ?? "");
}

function scopeName(text: string): string {
  return text.normalize().replace(/\s+/g, " ").trim().slice(0, MAX_NAME_LENGTH);
}

/** A repository that git cannot read, or will not, has no settings and no branch. */
async function askGit(workTree: string, host: Host): Promise<{ settings: Map<string, string>; branch?: string }> {
  if (!host.git) return { settings: new Map() };
  const git = new Git(workTree, host);
  const options = { timeoutMs: GIT_TIME_LIMIT_MS };
  const [listing = "", branch] = await Promise.all([
    git.maybe(["config", "--get-regexp", SETTINGS], options),
    git.maybe(["branch", "--show-current"], options),
  ]);
  const settings = new Map(listing.matchAll(/^(\S+) (.+)$/gm).map(([, name, value]) => [name, value]));
  return { settings, branch: branch || undefined };
}

async function projectOfRepository(workTree: string, { host, brain }: Launch): Promise<Project | undefined> {
  const workTrees = enclosingWorkTrees(workTree, host);
  const root = workTrees.at(-1) ?? workTree;
  const main = mainWorkTree(root, host);
  if (main === brain || main === host.home || workTree === brain) return undefined;
  const { settings, branch } = await askGit(root, host);
  const chosen = scopeName(settings.get("cabecao.scope")?.replace(/^project:/i, "") ?? "");
  // Someone who names the project may be parting it from another whose folder has the same name.
  if (chosen) return { name: chosen, otherNames: [], root, branch };
  const name = lastPart(settings.get("remote.origin.url") ?? "") || lastPart(main);
  const folderNames = [main, ...workTrees.slice(0, -1)].map((folder) => scopeName(folder.split("/").at(-1) ?? ""));
  return { name, otherNames: folderNames.filter((other) => other !== name), root, branch };
}

function projectOfPlainFolder(folder: string, { host, brain }: Launch): Project | undefined {
  const isAboveHome = `${host.home}/`.startsWith(`${folder.replace(/\/$/, "")}/`);
  const name = scopeName(folder.split("/").slice(1).at(-1) ?? "");
  if (isAboveHome || folder === brain || name === "") return undefined;
  return { name, otherNames: [], root: folder };
}

export default {
  async find(launch: Launch, folders: string[], accept: "any_folder" | "repository"): Promise<Project | undefined> {
    for (const folder of folders.map((path) => absolutePath(path, launch.host))) {
      const workTree = repositoryContaining(folder, launch.host.home);
      if (!workTree && accept === "repository") continue;
      const project = workTree ? await projectOfRepository(workTree, launch) : projectOfPlainFolder(folder, launch);
      if (project) return project;
    }
  },
} satisfies Service<"project">;
