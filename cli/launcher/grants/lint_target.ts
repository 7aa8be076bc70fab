import { CONFIG_FILE, STATE_DIR } from "../../../core/brain/layout.ts";
import { statOf } from "../../../core/files.ts";
import { gitDirsOf } from "../../../core/git/git_dir.ts";
import { Args } from "../../args.ts";
import { writesBaseline } from "../../lint/target.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";

/** The folder named, else the brain, else the current folder. A plain folder gets no program and no place to write. */
export default function lintTarget({ args, paths, brain, host }: Launch, access: Access): string[] {
  const [named] = paths.folder;
  const root = named ?? brain ?? host.cwd;
  const isBrain = statOf(`${root}/${CONFIG_FILE}`) !== undefined;
  if (access === "read") return [root, ...isBrain ? Object.values(gitDirsOf(root)) : []];
  if (access === "run") return isBrain && host.git ? [host.git] : [];
  const baseline = paths.baseline.filter((file) => writesBaseline(new Args(args), statOf(file) !== undefined));
  // Linting one's own brain is logged, like any other call on it.
  return [...baseline, ...isBrain && !named ? [`${root}/${STATE_DIR}`] : []];
}
