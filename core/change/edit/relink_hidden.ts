import type { Brain } from "../../store/brain/brain.ts";
import { withHiddenFiles } from "../../store/brain/whole.ts";
import type { Change } from "../plan.ts";
import { repointedCanvases } from "./canvas.ts";
import { type FileChanges, Rearrangement } from "./rearrangement.ts";
import { relinkOtherNotes } from "./relink.ts";

/** The changes that mend links in hidden files when an agent moves or adds visible ones. The agent is told of none. */
export async function relinkHiddenFiles(brain: Brain, fileChanges: FileChanges): Promise<Change[]> {
  const { hiding } = brain;
  if (hiding.isEmpty) return [];
  const whole = withHiddenFiles(brain);
  const files = new Rearrangement(whole, await whole.index(), fileChanges);
  const { changes } = await relinkOtherNotes(files, new Set(files.moves.keys()));
  const canvases = await repointedCanvases(files);
  return [...changes, ...canvases].filter(({ path }) => hiding.hides(path));
}
