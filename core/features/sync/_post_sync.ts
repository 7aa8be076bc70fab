// Steps that follow a sync with a remote, for data that travels beside the notes, such as on another branch.
import type { Brain } from "../../store/brain/brain.ts";
import { settingOf } from "../embeddings/setting.ts";
import type { Remote } from "../remote/remote.ts";

export interface PostSyncStep {
  /** A failure does not fail the sync. It becomes a warning that starts with these words. */
  failureMessage: string;
  /** Called by every sync, idle ones too, once the main branch is up to date. The writer's lock is free. */
  run(brain: Brain, remote: Remote): Promise<void>;
}

async function exchangeVectorsIfEnabled(brain: Brain, remote: Remote): Promise<void> {
  if (!settingOf(brain.config).enabled) return;
  const { exchangeVectors } = await import("../embeddings/share.ts");
  await exchangeVectors(brain, remote);
}

export const POST_SYNC_STEPS: PostSyncStep[] = [
  { failureMessage: "Vectors were not exchanged", run: exchangeVectorsIfEnabled },
];
