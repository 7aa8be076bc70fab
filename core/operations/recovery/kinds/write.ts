import { asWriter } from "../../../change/write/writer.ts";
import type { Brain } from "../../../store/brain/brain.ts";

/** Becoming the writer finishes an interrupted write, so there is nothing more to do. */
export default function recoverWrite(brain: Brain): Promise<void> {
  return asWriter(brain, () => Promise.resolve());
}
