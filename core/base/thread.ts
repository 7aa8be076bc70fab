// A second thread for a command, which reaches the same files. Its script is one of the bundle's assets.
import { errorMessage } from "./problem.ts";

declare const self: Pick<Worker, "postMessage" | "onmessage">;

/** Each thread's script, from the project's root. The build bundles it as `assets/<name>_worker.js`. */
export const THREAD_SOURCES = {
  model: "core/features/embeddings/model_worker.ts",
  fill: "core/store/index/fill_worker.ts",
  names: "core/features/lint/names_worker.ts",
};
export type ThreadName = keyof typeof THREAD_SOURCES;

/** The launcher starts it, because the runtime holds up a worker's own worker for a second. */
export interface ThreadService {
  /** Gives the thread its end of the channel. Returns when the thread has ended, and throws when it crashed. */
  run(name: ThreadName, port: MessagePort): Promise<void>;
}

type Reply<Result> = { value: Result } | { failure: string };

export class Thread<Call, Result> {
  readonly #port: MessagePort;
  /** Replies come in the order of the calls. */
  readonly #waiting: ((reply: Reply<Result>) => void)[] = [];
  /** Set once the thread has ended. */
  #endReason?: string;

  constructor(threads: ThreadService, name: ThreadName) {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = ({ data }: MessageEvent<Reply<Result>>) => this.#waiting.shift()?.(data);
    threads.run(name, port2).catch((error: Error) => this.#end(error.message));
  }

  /** Never rejects, so that several calls can be made before the first is awaited. */
  call(call: Call): Promise<Reply<Result>> {
    return new Promise((resolve) => {
      if (this.#endReason) return resolve({ failure: this.#endReason });
      this.#waiting.push(resolve);
      this.#port.postMessage({ call });
    });
  }

  #end(failure: string): void {
    if (this.#endReason) return;
    this.#endReason = failure;
    this.#port.postMessage("end");
    this.#port.close();
    for (const answer of this.#waiting.splice(0)) answer({ failure });
  }

  [Symbol.dispose](): void {
    this.#end("it was stopped");
  }
}

/** The main loop of a thread's script: it answers calls one at a time, until its `Thread` is disposed. */
export function answerCalls<Call, Result>(answer: (call: Call) => Result | Promise<Result>): void {
  async function replyTo(call: Call): Promise<Reply<Result>> {
    try {
      return { value: await answer(call) };
    } catch (error) {
      return { failure: errorMessage(error) };
    }
  }

  let queue = Promise.resolve();
  self.onmessage = ({ ports: [port] }: MessageEvent) => {
    port.onmessage = ({ data }: MessageEvent<{ call: Call } | "end">) => {
      if (data === "end") return self.postMessage("ended");
      queue = queue.then(async () => port.postMessage(await replyTo(data.call)));
    };
  };
}
