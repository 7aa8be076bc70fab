import type { HostFacts } from "../host.ts";
import { Problem } from "../problem.ts";
import type { InstalledModel } from "./installed.ts";
import type { Vector } from "./vectors.ts";

export interface ModelCall {
  model: InstalledModel;
  text: string;
}
export type ModelReply = { vector: Vector } | { failure: string };

/** A model in a thread of its own, with this command's permissions, so that embedding never holds up other work. */
export class Embedder {
  readonly #worker: Worker;
  /** Replies come in the order of the calls. */
  readonly #waiting: ((reply: ModelReply) => void)[] = [];
  #ended?: string;

  constructor(readonly model: InstalledModel, { assetsUrl }: Pick<HostFacts, "assetsUrl">) {
    this.#worker = new Worker(new URL("model_worker.js", assetsUrl), { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<ModelReply>) => this.#waiting.shift()?.(data);
    this.#worker.onerror = (event: ErrorEvent) => {
      event.preventDefault();
      this.#end(event.message);
    };
  }

  async embed(text: string, role: "query" | "passage"): Promise<Vector> {
    const { model } = this;
    const reply = await new Promise<ModelReply>((resolve) => {
      if (this.#ended) return resolve({ failure: this.#ended });
      this.#waiting.push(resolve);
      this.#worker.postMessage({ model, text: model.prefixes[role] + text } satisfies ModelCall);
    });
    if ("vector" in reply) return reply.vector;
    throw new Problem(
      "unavailable",
      `The model ${model.name} could not run: ${reply.failure.slice(0, 300)}.`,
      "Run `cabecao embeddings on` to install it again, or switch to another.",
    );
  }

  #end(failure: string): void {
    this.#ended = failure;
    this.#worker.terminate();
    for (const answer of this.#waiting.splice(0)) answer({ failure });
  }

  [Symbol.dispose](): void {
    this.#end("it was stopped");
  }
}
