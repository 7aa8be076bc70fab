import { BoundedMap, type Clock } from "./bounded_map.ts";
import { KEPT } from "./limits.ts";

/** So many uses for each key, in a window that opens with its first use. */
export class RateLimit {
  readonly #windows: BoundedMap<{ used: number; ends: number }>;

  constructor(private readonly now: Clock, private readonly limit: number, private readonly windowMs: number) {
    this.#windows = new BoundedMap(now, { ...KEPT.addresses, lifeMs: windowMs });
  }

  /** The seconds until `count` more uses are allowed: 0 when they are now. */
  wait(key: string, count: number = 1): number {
    const { used, ends } = this.#windows.get(key) ?? { used: 0, ends: this.now() + this.windowMs };
    return used + count > this.limit ? Math.ceil((ends - this.now()) / 1000) : 0;
  }

  /** Like `wait`, and counts the uses when they are allowed. */
  take(key: string, count: number = 1): number {
    const wait = this.wait(key, count);
    if (wait > 0) return wait;
    const window = this.#windows.get(key);
    if (window) window.used += count;
    else this.#windows.set(key, { used: count, ends: this.now() + this.windowMs });
    return 0;
  }
}
