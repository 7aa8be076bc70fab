import type { Brain } from "../../../store/brain/brain.ts";
import { asSyncer } from "../../../features/sync/lock.ts";

export default function recoverSync(brain: Brain): Promise<void> {
  return asSyncer(brain, 0, () => Promise.resolve());
}
