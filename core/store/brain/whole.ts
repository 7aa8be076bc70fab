import type { Brain } from "./brain.ts";

/** For the few jobs that must know hidden files in order to protect or mend them, and tell the caller nothing of it. */
export function withHiddenFiles(brain: Brain): Brain {
  return brain.hiding.isEmpty ? brain : brain.seenBy("user");
}
