// An agent's undo of an operation that also changed hidden files.
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { withHiddenFiles } from "../../store/brain/whole.ts";
import type { Entry, History } from "../../store/history/history.ts";
import type { Change } from "../plan.ts";
import { revertWherePossible } from "./revert.ts";

/** A line of a move's message, or of its undo's. A consolidation's lines have a type and a colon after the verb. */
const MOVE_LINE = /^(undo )*(move|relink) (?!\w+: )/;

/** The changes that put back the links which a move mended in hidden files. Any other change to one is refused. */
export async function revertHiddenLinks(brain: Brain, history: History, entries: Entry[]): Promise<Change[]> {
  const partlyHidden = entries.filter((entry) => history.isPartlyHidden(entry));
  if (partlyHidden.length === 0) return [];
  const whole = withHiddenFiles(brain);
  const wholeHistory = await whole.history();
  const inFull = partlyHidden.flatMap(({ commit }) => wholeHistory.find(commit) ?? []);
  const movesVisibleFile = (entry: Entry): boolean => history.changesOf(entry).some(({ from }) => from !== undefined);
  if (!inFull.every((entry) => movesVisibleFile(entry) && entry.lines.every((line) => MOVE_LINE.test(line)))) {
    throw new Problem("human_only", "Only the user can undo that.", "Ask the user to run `cabecao undo` with its op.");
  }
  // A clash in a hidden file cannot be reported, so that file keeps its text.
  const { changes } = await revertWherePossible(whole, wholeHistory, inFull);
  return changes.filter(({ path, before, after }) => before && after && brain.hiding.hides(path));
}
