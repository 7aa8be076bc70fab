import { withSyncLock } from "../../../features/sync/lock.ts";
import type { Brain } from "../../../store/brain/brain.ts";

/** Taking sync's lock cleans up after an interrupted sync, so there is nothing more to do. */
export default function recoverSync(brain: Brain): Promise<void> {
  return withSyncLock(brain, 0, () => Promise.resolve());
}
