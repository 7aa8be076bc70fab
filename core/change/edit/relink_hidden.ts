import type { Brain } from "../../store/brain/brain.ts";
import type { Change } from "../plan.ts";
import { repointedCanvases } from "./canvas.ts";
import { relinkOtherNotes } from "./relink.ts";

/** The changes that mend links in hidden files when an agent moves a visible one. The agent is told of none. */
export async function relinkHiddenFiles(brain: Brain, from: string, to: string): Promise<Change[]> {
  const { hiding } = brain;
  if (hiding.isEmpty) return [];
  const whole = brain.seenBy("user");
  const { changes } = await relinkOtherNotes(whole, await whole.index(), from, to);
  const canvases = await repointedCanvases(whole, from, to);
  return [...changes, ...canvases].filter(({ path }) => hiding.hides(path));
}
