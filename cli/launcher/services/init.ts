import type { InitTarget } from "../../../core/brain/init.ts";
import { CONFIG_FILE } from "../../../core/brain/layout.ts";
import { readSettings } from "../../../core/brain/settings.ts";
import { parentOf, statOf } from "../../../core/files.ts";
import { Args } from "../../args.ts";
import type { Launch } from "../launch.ts";
import { absolutePath } from "../machine.ts";

export default {
  target({ args, brainFlag, host }: Launch): InitTarget {
    const dir = absolutePath(new Args(args).text("dir") ?? brainFlag ?? "~/cabecao", host);
    const upwards = [dir];
    while (parentOf(upwards.at(-1)!) !== "") upwards.push(parentOf(upwards.at(-1)!));
    const { defaultBrain } = readSettings(host.configDir);
    return {
      dir,
      firstMissing: upwards.findLast((folder) => !statOf(folder)),
      // Many people keep their dotfiles in a repository that is the home folder, and ignore the rest.
      enclosingRepository: upwards.slice(1).find((folder) => folder !== host.home && statOf(`${folder}/.git`)),
      defaultExists: Boolean(defaultBrain && statOf(`${absolutePath(defaultBrain, host)}/${CONFIG_FILE}`)),
    };
  },
};
