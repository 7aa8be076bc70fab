import { MINUTE } from "./limits.ts";

export const PUSH_DELAYS = { gatherMs: 1_000, retryMs: MINUTE };

/** Pushes one brain after writes: one push at a time, each carrying all the writes made before it began. */
export class Pusher {
  #owed = false;
  #finishing = false;
  #timer?: ReturnType<typeof setTimeout>;
  #running?: Promise<void>;

  /** `push` never throws, and gives false when it should be tried again. */
  constructor(private readonly push: () => Promise<boolean>, private readonly delays = PUSH_DELAYS) {}

  request(): void {
    this.#owed = true;
    if (!this.#running) this.#schedule(this.delays.gatherMs);
  }

  /** Makes the push that is still owed, once. */
  async finish(): Promise<void> {
    this.#finishing = true;
    clearTimeout(this.#timer);
    await this.#running;
    if (this.#owed) await this.#run();
  }

  #schedule(ms: number): void {
    if (!this.#finishing) this.#timer ??= setTimeout(() => this.#running = this.#run(), ms);
  }

  async #run(): Promise<void> {
    this.#owed = false;
    const done = await this.push();
    this.#timer = this.#running = undefined;
    this.#owed ||= !done;
    if (this.#owed) this.#schedule(done ? this.delays.gatherMs : this.delays.retryMs);
  }
}
