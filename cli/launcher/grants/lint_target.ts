import { statOf } from "../../../core/base/files.ts";
import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import { Problem } from "../../../core/base/problem.ts";
import { CONFIG_FILE, STATE_DIR } from "../../../core/formats/paths/layout.ts";
import { Args } from "../../args.ts";
import { writesBaseline } from "../../lint/target.ts";
import type { Launch } from "../launch.ts";
import { brainContaining } from "../machine.ts";
import type { Access } from "../profile.ts";
import ruleRoots from "../services/rule_roots.ts";

function placesToFix(root: string, isBrain: boolean, dryRun: boolean): string[] {
  if (isBrain) return [root, ...Object.values(gitDirsOf(root))];
  if (brainContaining(root) === undefined) return dryRun ? [] : [root];
  throw new Problem(
    "usage",
    `${root} is only a part of a brain, whose links span all of it.`,
    "Name the brain itself.",
  );
}

/** The folder named, else the one that `scan` would take. A plain folder gets no program, and only --fix writes in it. */
export default function lintTarget(launch: Launch, access: Access): string[] {
  const { args, paths, host } = launch;
  const [named] = paths.folder;
  const root = named ?? ruleRoots.defaultFolder(launch);
  const isBrain = statOf(`${root}/${CONFIG_FILE}`) !== undefined;
  if (access === "read") return isBrain ? [root, ...Object.values(gitDirsOf(root))] : [root];
  if (access === "run") return isBrain && host.git ? [host.git] : [];
  const writable = paths.baseline.filter((file) => writesBaseline(new Args(args), statOf(file) !== undefined));
  if (new Args(args).flag("fix")) writable.push(...placesToFix(root, isBrain, new Args(args).flag("dry-run")));
  // Linting one's own brain is logged, like any other call on it.
  if (isBrain && !named) writable.push(`${root}/${STATE_DIR}`);
  return writable;
}
