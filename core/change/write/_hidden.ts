// What hiding means for a write: an agent's touches no hidden file, and the user's does not show one by accident.
import { decode, encode, sameBytes, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { type BrainConfig, withSection } from "../../formats/config/brain_config.ts";
import {
  faultInHiddenList,
  HIDDEN_SECTION,
  joinLists,
  NOTHING_HIDDEN,
  readHiddenList,
} from "../../formats/config/hidden_list.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { locate } from "../../store/brain/paths.ts";
import type { Hiding } from "../../store/hiding/hiding.ts";
import type { Change, Plan } from "../plan.ts";
import { commitSection } from "./set_section.ts";
import { fileAt, FileChangedError } from "./transaction.ts";

function isHiddenAfter(hiding: Hiding, { path, after }: Change): boolean {
  return after !== undefined && (hiding.hidesPath(path) || hiding.hidesContent(path, after));
}

/** No confirmation lifts this. Nor may an agent hide a note, which would take it out of every other agent's recall. */
export function refuseHidden({ root, hiding }: Brain, changes: Change[]): void {
  if (hiding.isEmpty) return;
  // In any spelling: a later check would tell the true one.
  const isHiddenNow = ({ path }: Change): boolean => hiding.hides(locate(root, path).path);
  const notSettings = changes.filter(({ path }) => path !== CONFIG_FILE);
  if (!notSettings.some((change) => isHiddenNow(change) || isHiddenAfter(hiding, change))) return;
  throw new Problem(
    "human_only",
    "The user keeps that place, or a note marked in that way, to themselves. Nothing was changed.",
    "Use another path, leave out the tag or `private`, or ask the user to do it.",
  );
}

/** A file that is gone counts too: it may have been renamed to a hidden one. */
export function hiddenAmong(brain: Brain, paths: string[]): Set<string> {
  if (brain.hiding.isEmpty) return new Set();
  return new Set(paths.filter((path) => !statOf(`${brain.root}/${path}`) || brain.hiding.hides(path)));
}

/** An agent edits the settings without their `hidden` section, which is put back here. */
export function withHiddenSection(brain: Brain, change: Change): Change {
  if (change.path !== CONFIG_FILE || !change.after || brain.hiding.isEmpty) return change;
  const before = fileAt(brain.root, CONFIG_FILE);
  const seen = before && encode(withSection(decode(before), HIDDEN_SECTION, undefined));
  if (!sameBytes(seen, change.before)) throw new FileChangedError(CONFIG_FILE);
  const after = withSection(decode(change.after), HIDDEN_SECTION, brain.config[HIDDEN_SECTION]);
  return { ...change, before, after: encode(after) };
}

/** The entries for the new places of the listed files and folders that are moved. */
function entriesAfterMove({ list }: Hiding, changes: Change[], folders: Map<string, string> = new Map()): string[] {
  const listed = new Set(list.paths.map(foldName));
  const files = changes.flatMap(({ movedFrom, path }): [string, string][] => movedFrom ? [[movedFrom, path]] : []);
  return [...files, ...folders].filter(([from]) => listed.has(foldName(from))).map(([, to]) => to.normalize());
}

/**
 * For the user's write. A file or folder that is on the list stays hidden when it is moved, and its old entry stays for
 * an undo. Gives true when some other file comes into agents' sight. Needs `asWriter`.
 */
export async function followHiddenFiles(brain: Brain, plan: Plan<object>, changes: Change[]): Promise<boolean> {
  // While the list is not valid all is hidden, and the user can still write.
  if (brain.reader !== "user" || faultInHiddenList(brain.config)) return false;
  const agents = brain.seenBy("agent");
  const before = agents.hiding;
  const paths = entriesAfterMove(before, changes, plan.movedFolders).filter((path) => !before.hidesPath(path));
  if (paths.length > 0) {
    const add = (settings: BrainConfig): object => joinLists(readHiddenList(settings), { ...NOTHING_HIDDEN, paths });
    await commitSection(brain, HIDDEN_SECTION, add);
  }
  const after = agents.hiding;
  return changes.some((change) =>
    change.after && before.hides(change.movedFrom ?? change.path) && !isHiddenAfter(after, change)
  );
}
