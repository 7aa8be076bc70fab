import type { Brain } from "../../store/brain/brain.ts";
import { settingOf } from "../embeddings/setting.ts";
import type { Remote } from "../remote/remote.ts";

/** Something else that travels with the notes, such as another branch. */
export interface Companion {
  /** Starts the warning that its failure gives. */
  name: string;
  /** Called by every sync, idle ones too, once the main branch is in step. The writer's lock is free. */
  run(brain: Brain, remote: Remote): Promise<void>;
}

export const companions: Companion[] = [{
  name: "Vectors were not exchanged",
  async run(brain, remote): Promise<void> {
    if (settingOf(brain.config).enabled) await (await import("../embeddings/share.ts")).exchangeVectors(brain, remote);
  },
}];
