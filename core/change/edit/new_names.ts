// What a new note's name does to the notes that are there.
import { isMarkdown } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Plan } from "../plan.ts";
import { Rearrangement } from "./rearrangement.ts";
import { relinkOtherNotes } from "./relink.ts";
import { relinkHiddenFiles } from "./relink_hidden.ts";

const MAX_LISTED = 5;

/** The plan, with the links lengthened that its new notes would capture, and a warning for a name that is nearly taken. */
export async function withNewNamesChecked(brain: Brain, plan: Plan<object>): Promise<Plan<object>> {
  const named = plan.changes.filter(({ path, before, after }) => after && !before && isMarkdown(path));
  // An undo puts the links back as well.
  if (named.length === 0 || plan.reverts) return plan;
  const index = await brain.index();
  const touched = new Set(plan.changes.map(({ path }) => path));
  const warnings = [...plan.warnings ?? []];
  let { result } = plan;

  const written = named.filter(({ movedFrom }) => !movedFrom).map(({ path }) => path);
  const similar = named.flatMap(({ path }) => index.notesSpelledAlike(path)).filter((path) => !touched.has(path));
  if (similar.length > 0) {
    warnings.push("similar_name");
    result = { ...result, similar_names: [...new Set(similar)].slice(0, MAX_LISTED) };
  }
  if (written.length === 0) return { ...plan, warnings, result };

  const relinking = await relinkOtherNotes(new Rearrangement(brain, index, { added: written }), touched);
  if (relinking.changes.length > 0) warnings.push("links_lengthened");
  if (relinking.notRelinked.length > 0) warnings.push("links_captured");
  return {
    ...plan,
    changes: [...plan.changes, ...relinking.changes],
    hiddenChanges: [...plan.hiddenChanges ?? [], ...await relinkHiddenFiles(brain, { added: written })],
    lines: [...plan.lines, ...relinking.changes.map(({ path }) => `relink ${path}`)],
    warnings,
    result,
  };
}
