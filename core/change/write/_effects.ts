// Judges a plan by what it would do once saved, provenance included, and not by the tool that made it.
import { hasBrokenYaml } from "../../formats/merge/note.ts";
import type { Context } from "../context.ts";
import type { Change, Plan } from "../plan.ts";
import type { Reason } from "../reasons.ts";
import { adviceReasons, type AdviceRevision, newlySuperseded } from "./_advice.ts";
import { exposureReasons } from "./_exposure.ts";
import { rewordsMemory } from "./_rewording.ts";
import { noteIn, type Revision } from "./revision.ts";

export interface Effects {
  reasons: Reason[];
  /** The notes that it supersedes, which its commit message may name. */
  superseded: string[];
}

function asSaved(revision: Revision, change: Change): Revision {
  if (change === revision.change) return revision;
  return { ...revision, change, newNote: noteIn(change.path, change.after) };
}

/** `saved` are the changes as they would be saved unconfirmed. */
export async function effectsOf(
  { brain, caller }: Context,
  plan: Plan<object>,
  planned: Revision[],
  saved: Change[],
): Promise<Effects> {
  const savedByPath = new Map(saved.map((change) => [change.path, change]));
  const revisions: AdviceRevision[] = [];
  for (const plannedRevision of planned) {
    const change = savedByPath.get(plannedRevision.change.path);
    if (!change) continue;
    const revision = asSaved(plannedRevision, change);
    // The two halves of an undone move are one note.
    const oldNote = plan.reverts ? revision.sourceNote ?? revision.oldNote : revision.oldNote;
    const superseded = await newlySuperseded(brain, { ...revision, oldNote });
    revisions.push({ ...revision, oldNote, superseded });
  }
  const superseded = revisions.flatMap((revision) => revision.superseded.map(({ path }) => path));
  if (plan.reverts && caller.kind === "user") return { reasons: [], superseded };

  const reasons = await exposureReasons(brain, revisions);
  if (caller.kind === "user") return { reasons, superseded };
  reasons.push(...await adviceReasons(brain, revisions, plan.reverts?.own ?? false));
  for (const revision of plan.reverts ? [] : revisions) {
    const { change: { path }, newNote } = revision;
    if (newNote && hasBrokenYaml(newNote) && rewordsMemory(revision, false)) {
      reasons.push({ kind: "unattributed", path });
    }
  }
  return { reasons, superseded };
}
