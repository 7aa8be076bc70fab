import { Problem } from "../../base/problem.ts";
import { Thread, type ThreadService } from "../../base/thread.ts";
import type { InstalledModel } from "./installed.ts";
import type { Vector } from "./vectors.ts";

const MAX_FAILURE_LENGTH = 300;

export interface ModelCall {
  model: InstalledModel;
  text: string;
}

/** A model in a thread of its own, so that embedding never holds up other work. */
export class Embedder {
  readonly #thread: Thread<ModelCall, Vector>;

  constructor(readonly model: InstalledModel, threads: ThreadService) {
    this.#thread = new Thread(threads, "model");
  }

  async embed(text: string, role: "query" | "passage"): Promise<Vector> {
    const { model } = this;
    const reply = await this.#thread.call({ model, text: model.prefixes[role] + text });
    if ("value" in reply) return reply.value;
    throw new Problem(
      "unavailable",
      `The model ${model.name} could not run: ${reply.failure.slice(0, MAX_FAILURE_LENGTH)}.`,
      "Run `cabecao embeddings on` to install it again, or switch to another.",
    );
  }

  [Symbol.dispose](): void {
    this.#thread[Symbol.dispose]();
  }
}
