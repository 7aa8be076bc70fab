import { statOf } from "../../../core/base/files.ts";
import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import { CONFIG_FILE, STATE_DIR } from "../../../core/formats/paths/layout.ts";
import { Args } from "../../args.ts";
import { writesBaseline } from "../../lint/target.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";
import ruleRoots from "../services/rule_roots.ts";

/** The folder named, else the one that `scan` would take. A plain folder gets no program and no place to write. */
export default function lintTarget(launch: Launch, access: Access): string[] {
  const { args, paths, host } = launch;
  const [named] = paths.folder;
  const root = named ?? ruleRoots.defaultFolder(launch);
  const isBrain = statOf(`${root}/${CONFIG_FILE}`) !== undefined;
  if (access === "read") return isBrain ? [root, ...Object.values(gitDirsOf(root))] : [root];
  if (access === "run") return isBrain && host.git ? [host.git] : [];
  const writable = paths.baseline.filter((file) => writesBaseline(new Args(args), statOf(file) !== undefined));
  // Linting one's own brain is logged, like any other call on it.
  if (isBrain && !named) writable.push(`${root}/${STATE_DIR}`);
  return writable;
}
