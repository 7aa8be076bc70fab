// Tells which project a folder belongs to, so that the worker need read nothing there.
import { parentOf } from "../../../core/base/files.ts";
import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath, exists } from "../machine.ts";

/** The search stops below the home folder, which many people keep in a repository for its dotfiles. */
function repositoryContaining(folder: string, home: string): string | undefined {
  for (let current = folder; current !== "" && current !== home; current = parentOf(current)) {
    if (exists(`${current}/.git`)) return current;
  }
}

/** A linked work tree belongs to the project that it was made from. */
function mainWorkTree(repository: string, host: Launch["host"]): string {
  const gitFolder = absolutePath(gitDirsOf(repository).common, host);
  return gitFolder.endsWith("/.git") ? parentOf(gitFolder) : repository;
}

export default {
  nameOf({ host, brain }: Launch, folder: string): string | undefined {
    const start = absolutePath(folder, host);
    const repository = repositoryContaining(start, host.home);
    const project = repository ? mainWorkTree(repository, host) : start;
    if (project === host.home || project === brain) return undefined;
    return project.split("/").at(-1) || undefined;
  },
} satisfies Service<"project">;
