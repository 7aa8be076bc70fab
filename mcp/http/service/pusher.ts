import { MINUTE } from "./limits.ts";

export const PUSH_DELAYS = { batchMs: 1_000, retryMs: MINUTE };

/** Pushes one brain after writes: one push at a time, each carrying all the writes made before it began. */
export class Pusher {
  #pending = false;
  #finishing = false;
  #timer?: ReturnType<typeof setTimeout>;
  #running?: Promise<void>;

  /** `push` never throws, and gives false when it should be tried again. */
  constructor(private readonly push: () => Promise<boolean>, private readonly delays = PUSH_DELAYS) {}

  request(): void {
    this.#pending = true;
    if (!this.#running) this.#schedule(this.delays.batchMs);
  }

  /** Makes the pending push, if there is one, with no retry. */
  async finish(): Promise<void> {
    this.#finishing = true;
    clearTimeout(this.#timer);
    await this.#running;
    if (this.#pending) await this.#run();
  }

  #schedule(ms: number): void {
    if (this.#finishing || this.#timer !== undefined) return;
    this.#timer = setTimeout(() => {
      this.#running = this.#run();
    }, ms);
  }

  async #run(): Promise<void> {
    this.#pending = false;
    const succeeded = await this.push();
    this.#timer = undefined;
    this.#running = undefined;
    if (!succeeded) this.#pending = true;
    if (this.#pending) this.#schedule(succeeded ? this.delays.batchMs : this.delays.retryMs);
  }
}
