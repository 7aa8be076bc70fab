import type { Brain } from "../../store/brain/brain.ts";
import { Embedder } from "./embedder.ts";
import type { InstalledModel } from "./installed.ts";
import { type FillOptions, VectorSpace } from "./space.ts";

/** Each thread holds a copy of the model. */
const MAX_THREADS = 4;
const PASSAGES_PER_THREAD = 50;

export interface Coverage {
  /** How many different passages the notes have. */
  passages: number;
  /** Those with no vector. */
  pending: number;
}

/** Held while a process works through the backlog, so that no two do the same work. */
export function backlogLock(brain: Brain): string {
  return `${brain.stateDir}/embedding`;
}

/** Gives a vector to each passage that has none, and says how many it made. Needs `backlogLock`. */
export async function embedBacklog(
  brain: Brain,
  model: InstalledModel,
  options: FillOptions,
): Promise<Coverage & { embedded: number }> {
  const index = await brain.index();
  using space = new VectorSpace(brain, model);
  await space.refresh(index);
  const threads = Math.min(MAX_THREADS, navigator.hardwareConcurrency, Math.ceil(space.backlog / PASSAGES_PER_THREAD));
  using running = new DisposableStack();
  const embedders = Array.from({ length: threads }, () => running.use(new Embedder(model, brain.host.launcher.thread)));
  const embedded = await space.fill(index, embedders, options);
  return { passages: space.size, pending: space.backlog, embedded };
}
