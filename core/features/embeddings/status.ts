import type { Brain } from "../../store/brain/brain.ts";
import type { Coverage } from "./backlog.ts";
import { isIntact } from "./install.ts";
import { installedModel } from "./installed.ts";
import { Outlines } from "./outlines.ts";
import { settingOf } from "./setting.ts";
import { VectorStore } from "./store.ts";

export interface MeaningStatus extends Coverage {
  enabled: boolean;
  model: string | null;
  fingerprint: string | null;
  /** True when this machine has the model, with the hashes that it was installed with. */
  installed: boolean;
  /** All that this machine holds, of any model and of passages that are gone too. */
  vectors: number;
}

export async function meaningStatus(brain: Brain): Promise<MeaningStatus> {
  const { enabled, model = null, fingerprint = null } = settingOf(brain.config);
  const present = fingerprint ? installedModel(brain.host.cacheDir, fingerprint) : undefined;
  const installed = present !== undefined && await isIntact(present);
  const modelStatus = { enabled, model, fingerprint, installed };
  if (!enabled && !fingerprint) return { ...modelStatus, passages: 0, pending: 0, vectors: 0 };
  using store = new VectorStore(brain.stateDir);
  const outlines = new Outlines(brain, store);
  await outlines.refresh(await brain.index());
  const keys = outlines.keys();
  return {
    ...modelStatus,
    passages: keys.size,
    pending: keys.difference(store.segmentsByKey(fingerprint ?? "")).size,
    vectors: store.total(),
  };
}
