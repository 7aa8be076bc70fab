import { parentOf, statOf } from "../../../core/base/files.ts";
import { readSettings } from "../../../core/formats/config/machine_settings.ts";
import { CONFIG_FILE } from "../../../core/formats/paths/layout.ts";
import type { ClientChange } from "../../../core/setup/clients/mod.ts";
import type { InitTarget } from "../../../core/setup/init/mod.ts";
import { Args } from "../../args.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath } from "../machine.ts";
import { runWorker } from "../worker_host.ts";

function folderOf({ args, brainFlag, host }: Launch): string {
  return absolutePath(new Args(args).text("dir") ?? brainFlag ?? "~/cabecao", host);
}

/** Nearest first. */
function ancestorsOf(path: string): string[] {
  const ancestors: string[] = [];
  for (let folder = parentOf(path); folder !== ""; folder = parentOf(folder)) ancestors.push(folder);
  return ancestors;
}

export default {
  target(launch: Launch): InitTarget {
    const { host } = launch;
    const dir = folderOf(launch);
    const ancestors = ancestorsOf(dir);
    const { defaultBrain } = readSettings(host.configDir);
    return {
      dir,
      firstMissing: [dir, ...ancestors].findLast((folder) => !statOf(folder)),
      // Many people keep their dotfiles in a repository that is the home folder, and ignore the rest.
      enclosingRepository: ancestors.find((folder) => folder !== host.home && statOf(`${folder}/.git`)),
      defaultExists: Boolean(defaultBrain && statOf(`${absolutePath(defaultBrain, host)}/${CONFIG_FILE}`)),
    };
  },

  /** In a worker of its own, so that the one that handles a remote's content never sees a client's settings. */
  registerClients(launch: Launch, keepBrain: boolean): Promise<ClientChange[]> {
    const args = { ...launch.args, "keep-brain": keepBrain };
    return runWorker("register", { ...launch, profile: "install-client", brain: folderOf(launch), args });
  },
} satisfies Service<"init">;
