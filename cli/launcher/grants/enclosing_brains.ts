import { parentOf, readText, statOf } from "../../../core/base/files.ts";
import { CONFIG_FILE } from "../../../core/formats/paths/layout.ts";
import { Args } from "../../args.ts";
import type { Launch } from "../launch.ts";
import { absolutePath } from "../machine.ts";

function hidesAnything(folder: string): boolean {
  const file = `${folder}/${CONFIG_FILE}`;
  return statOf(file)?.isFile === true && /"hidden"/i.test(readText(file) ?? "");
}

/** The brains above the paths that an agent names, when they hide anything: the command must be able to tell what. */
export default function enclosingBrains({ args, paths, host, identity }: Launch): string[] {
  if (identity.kind === "user") return [];
  const named = new Args(args).list("paths").map((name) => absolutePath(name, host));
  const folders = new Set<string>();
  for (const path of [host.cwd, ...Object.values(paths).flat(), ...named]) {
    for (let folder = parentOf(path); folder !== "" && !folders.has(folder); folder = parentOf(folder)) {
      folders.add(folder);
    }
  }
  return [...folders].filter(hidesAnything);
}
