import * as z from "zod";
import { Problem } from "../base/problem.ts";
import type { Context } from "../change/context.ts";
import { markReader } from "../change/policy/low_trust_shown.ts";
import type { Material } from "../features/consolidate/material.ts";
import { readRecord, recordedIds, requireRecord } from "../features/consolidate/record.ts";
import type { Finished } from "../features/consolidate/session.ts";
import { operation } from "./runner/define.ts";
import { renderFinished, renderMaterial } from "./shared/render_consolidation.ts";

type Started = Material & { consolidation_id: string; restore_point: string; next_step: string };

const HOW_TO_GET_MORE = 'Once these are dealt with, action "material" gives the next ones.';
const HOW_TO_FINISH = 'Write with consolidation_id as the session_handle, then call consolidate with action "finish".';

async function listMaterial({ brain }: Context): Promise<Material & { next_step?: string }> {
  const { gatherMaterial } = await import("../features/consolidate/material.ts");
  const material = await gatherMaterial(brain);
  return material.truncated ? { ...material, next_step: HOW_TO_GET_MORE } : material;
}

async function start(context: Context): Promise<Started> {
  const { brain, caller } = context;
  const { beginConsolidation, newConsolidationId } = await import("../features/consolidate/session.ts");
  const material = await listMaterial(context);
  const { id, restorePoint } = await beginConsolidation(brain, newConsolidationId(), caller.client);
  await markReader(context, id, material, []);
  return {
    consolidation_id: id,
    restore_point: restorePoint,
    ...material,
    next_step: material.next_step ? `${HOW_TO_FINISH} ${material.next_step}` : HOW_TO_FINISH,
  };
}

/** The one that the caller is held to, else the one named, else the caller's latest that is still open. */
function idToFinish({ brain, caller }: Context, named: string | undefined): string {
  if (caller.jobLimits) return caller.jobLimits.session;
  const id = named ?? recordedIds(brain).find((id) => {
    const record = readRecord(brain, id);
    return record?.state === "open" && record.client === caller.client && !record.unattended;
  });
  if (id === undefined) {
    throw new Problem("invalid_argument", "You have no open consolidation.", "Start one, or give a consolidation_id.");
  }
  if (!requireRecord(brain, id).unattended) return id;
  throw new Problem("human_only", "Only its own agent finishes an unattended run.", "To end it, run `cabecao pause`.");
}

export default operation({
  name: "consolidate",
  summary: "Merge and prune memories as one undoable change.",
  guidance: "start lists what repeats or clashes; write with its consolidation_id as session_handle, then finish.",
  effect: "action",
  input: z.object({
    action: z.enum(["start", "material", "finish"]).default("start"),
    consolidation_id: z.string().optional().describe("For finish"),
  }),
  positional: ["action", "consolidation_id"],
  examples: ["cabecao consolidate start", "cabecao consolidate finish"],
  async run({ action, consolidation_id }, context): Promise<Started | Material | Finished> {
    if (action === "start") return await start(context);
    if (action === "material") return await listMaterial(context);
    const { finish } = await import("../features/consolidate/session.ts");
    return await finish(context.brain, idToFinish(context, consolidation_id));
  },
  render(result, style): string {
    if (!("totals" in result)) return renderFinished(result, style);
    if (!("consolidation_id" in result)) return renderMaterial(result, style);
    const { consolidation_id: id, restore_point } = result;
    return `${renderMaterial(result, style)}

Started ${style.bold(id)}. ${style.dim(`Restore point: ${restore_point}`)}
Write with --session ${id}, then run: cabecao consolidate finish ${id}`;
  },
});
