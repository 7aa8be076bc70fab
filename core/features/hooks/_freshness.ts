// A hook has no time to look at every file. It looks where memories are saved, and at each note that it is to give.
import { ARCHIVE, MEMORY, TYPE_FOLDERS } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { scanDirectories } from "../../store/index/directory_scan.ts";
import type { NoteIndex } from "../../store/index/mod.ts";

const MEMORY_FOLDERS = [MEMORY, TYPE_FOLDERS.decision, TYPE_FOLDERS.entity, TYPE_FOLDERS.concept];
/** So many files can be indexed from nothing, and so many notes compared with the disk, well within the time. */
const MAX_FILES_TO_INDEX = 1_000;
const MAX_NOTES_TO_COMPARE = 15_000;

function hasFewFiles(root: string): boolean {
  let files = 0;
  for (const listing of scanDirectories(root, "", () => false)) {
    files += listing?.names.length ?? 0;
    if (files > MAX_FILES_TO_INDEX) return false;
  }
  return true;
}

/** `thorough` is for a session's start, which looks at every file where that is quick. */
export async function indexForHook(brain: Brain, thorough: boolean): Promise<NoteIndex> {
  const index = brain.indexAsItStands();
  const isWhole = index.revision() !== undefined;
  const refreshesAll = isWhole
    ? thorough && index.count({}) <= MAX_NOTES_TO_COMPARE && await index.isFree()
    : hasFewFiles(brain.root);
  if (refreshesAll) await index.refresh();
  else await index.refreshFolders(MEMORY_FOLDERS, ARCHIVE);
  return index;
}

/**
 * Chooses again until every chosen note is as the disk has it. `choose` must leave out the paths that it is given:
 * they have changed, and another process is keeping the index from taking that in.
 */
export async function chooseFresh<Choice extends { notes: { path: string }[] }>(
  index: NoteIndex,
  choose: (outdated: Set<string>) => Choice | Promise<Choice>,
): Promise<Choice> {
  const checked = new Set<string>();
  const outdated = new Set<string>();
  while (true) {
    const choice = await choose(outdated);
    const paths = choice.notes.map(({ path }) => path).filter((path) => !checked.has(path));
    if (paths.length === 0) return choice;
    const { stale, updated } = await index.refreshNotes(paths);
    if (stale.length === 0) return choice;
    for (const path of paths) checked.add(path);
    if (!updated) stale.forEach((path) => outdated.add(path));
  }
}
