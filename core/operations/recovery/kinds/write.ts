import { asWriter } from "../../../change/write/writer.ts";
import type { Brain } from "../../../store/brain/brain.ts";

export default function recoverWrite(brain: Brain): Promise<void> {
  return asWriter(brain, () => Promise.resolve());
}
