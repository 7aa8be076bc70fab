import { parentOf } from "../../../core/base/files.ts";
import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath, exists } from "../machine.ts";

export default {
  nameOf({ host, brain }: Launch, folder: string): string | undefined {
    const start = absolutePath(folder, host);
    let top = start;
    while (top !== "" && top !== host.home && !exists(`${top}/.git`)) top = parentOf(top);
    const isRepository = top !== "" && top !== host.home;
    // A linked work tree belongs to the project that it was made from.
    const main = isRepository ? absolutePath(gitDirsOf(top).common, host).match(/^(.*)\/\.git$/)?.[1] : start;
    const project = main ?? top;
    return project === host.home || project === brain ? undefined : project.split("/").at(-1) || undefined;
  },
} satisfies Service<"project">;
