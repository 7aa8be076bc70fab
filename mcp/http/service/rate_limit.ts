import { BoundedMap, type Clock } from "./bounded_map.ts";
import { RETENTION, SECOND } from "./limits.ts";

/** Allows `limit` uses for each key, in a window that opens with its first use. */
export class RateLimit {
  readonly #windows: BoundedMap<{ used: number; ends: number }>;

  constructor(private readonly now: Clock, private readonly limit: number, private readonly windowMs: number) {
    this.#windows = new BoundedMap(now, { ...RETENTION.addresses, ttlMs: windowMs });
  }

  /** The seconds until `count` more uses are allowed: 0 when they are now. */
  waitSeconds(key: string, count: number = 1): number {
    const { used, ends } = this.#windows.get(key) ?? { used: 0, ends: this.now() + this.windowMs };
    return used + count > this.limit ? Math.ceil((ends - this.now()) / SECOND) : 0;
  }

  /** Like `waitSeconds`, and counts the uses when they are allowed. */
  take(key: string, count: number = 1): number {
    const wait = this.waitSeconds(key, count);
    if (wait > 0) return wait;
    const window = this.#windows.get(key);
    if (window) window.used += count;
    else this.#windows.set(key, { used: count, ends: this.now() + this.windowMs });
    return 0;
  }
}
