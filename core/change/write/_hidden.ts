// What hiding means for a write: an agent's touches no hidden file, and the user's does not show one by accident.
import { decode, encode, sameBytes } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { type BrainConfig, withSection } from "../../formats/config/brain_config.ts";
import { HIDDEN_SECTION, joinLists, NOTHING_HIDDEN, readHiddenList } from "../../formats/config/hidden_list.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Hiding } from "../../store/hiding/hiding.ts";
import type { Change } from "../plan.ts";
import { commitSection } from "./set_section.ts";
import { fileAt, FileChangedError } from "./transaction.ts";

function isHiddenAfter(hiding: Hiding, { path, after }: Change): boolean {
  return after !== undefined && (hiding.hidesPath(path) || hiding.hidesContent(path, after));
}

/** No confirmation lifts this. Nor may an agent hide a note, which would take it out of every other agent's recall. */
export function refuseHidden({ hiding }: Brain, changes: Change[]): void {
  const notSettings = changes.filter(({ path }) => path !== CONFIG_FILE);
  if (!notSettings.some((change) => hiding.hides(change.path) || isHiddenAfter(hiding, change))) return;
  throw new Problem(
    "human_only",
    "The user keeps that place, or a note marked in that way, to themselves. Nothing was changed.",
    "Use another path, leave out the tag or `private`, or ask the user to do it.",
  );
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

/** Undefined while the list is not valid: all is hidden then, and the user can still write. */
function hidingForAgents(brain: Brain): Hiding | undefined {
  try {
    return brain.seenBy("agent").hiding;
  } catch (error) {
    if (error instanceof Problem && error.code === "invalid_config") return undefined;
    throw error;
  }
}

/**
 * For the user's write. A file that is hidden by its own path stays hidden when it is moved, and the old entry stays
 * for an undo. Gives true when some other file comes into agents' sight. Needs `asWriter`.
 */
export async function followHiddenFiles(brain: Brain, changes: Change[]): Promise<boolean> {
  const hiding = brain.reader === "user" ? hidingForAgents(brain) : undefined;
  if (!hiding || hiding.isEmpty) return false;
  const shown = changes.filter((change) =>
    change.after && hiding.hides(change.movedFrom ?? change.path) && !isHiddenAfter(hiding, change)
  );
  const listed = new Set(hiding.list.paths.map(foldName));
  const paths = shown.filter(({ movedFrom }) => movedFrom && listed.has(foldName(movedFrom))).map(({ path }) => path);
  if (paths.length > 0) {
    const add = (settings: BrainConfig): object => joinLists(readHiddenList(settings), { ...NOTHING_HIDDEN, paths });
    await commitSection(brain, HIDDEN_SECTION, add);
  }
  return shown.length > paths.length;
}
