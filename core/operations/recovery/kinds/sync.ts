import { asSyncer } from "../../../features/sync/lock.ts";
import type { Brain } from "../../../store/brain/brain.ts";

export default function recoverSync(brain: Brain): Promise<void> {
  return asSyncer(brain, 0, () => Promise.resolve());
}
