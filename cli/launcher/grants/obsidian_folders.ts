import { namesIn } from "../../../core/base/files.ts";
import { OBSIDIAN_FOLDERS } from "../../../core/setup/obsidian/layout.ts";
import type { Launch } from "../launch.ts";

/** The folders that `obsidian setup` writes to, in whatever letter case the vault has them. */
export default function obsidianFolders({ brain }: Launch): string[] {
  const ours: string[] = Object.values(OBSIDIAN_FOLDERS);
  const present = namesIn(brain!).filter((name) => ours.includes(name.toLowerCase()));
  return [...ours, ...present].map((name) => `${brain}/${name}`);
}
