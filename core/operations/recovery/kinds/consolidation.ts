import { statOf } from "../../../base/files.ts";
import { isRunning, journalPath } from "../../../features/consolidate/record.ts";
import type { Brain } from "../../../store/brain/brain.ts";

/** Reverts an unattended consolidation whose own process has died. */
export default async function recoverConsolidation(brain: Brain, entry: string): Promise<void> {
  const id = entry.slice(entry.indexOf(".") + 1);
  // In this order: a run that ends well leaves the journal before it lets go of its lock.
  if (isRunning(brain, id) || !statOf(journalPath(brain, id))) return;
  const { rollBack } = await import("../../../features/consolidate/rollback.ts");
  await rollBack(brain, id, "its process was killed");
}
