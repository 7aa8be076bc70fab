/** Milliseconds since 1970. */
export type Clock = () => number;

export interface Bounds<Value> {
  ttlMs: number;
  capacity: number;
  /** When given, each owner has the capacity to itself, so that nobody can crowd out another. */
  ownerOf?(value: Value): unknown;
  onDrop?(value: Value): void;
}

/** A map that cannot grow without end: entries expire, and past the capacity the one set longest ago goes. */
export class BoundedMap<Value> {
  /** In the order in which they were set, which is also the order in which they expire. */
  readonly #entries = new Map<string, { value: Value; expires: number }>();

  constructor(private readonly now: Clock, private readonly bounds: Bounds<Value>) {}

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (entry && entry.expires > this.now()) return entry.value;
    this.delete(key);
    return undefined;
  }

  /** Setting a key again restarts its time to live. */
  set(key: string, value: Value): void {
    const { ttlMs, capacity, ownerOf } = this.bounds;
    const isNew = !this.#entries.delete(key);
    this.#entries.set(key, { value, expires: this.now() + ttlMs });
    this.#dropExpired();
    if (!isNew || this.#entries.size <= capacity) return;
    const sameOwner = [...this.#entries].filter(([, entry]) => ownerOf?.(entry.value) === ownerOf?.(value));
    if (sameOwner.length <= capacity) return;
    const [oldestKey] = sameOwner[0];
    this.delete(oldestKey);
  }

  delete(key: string): void {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    if (entry) this.bounds.onDrop?.(entry.value);
  }

  values(): Value[] {
    this.#dropExpired();
    return [...this.#entries.values()].map(({ value }) => value);
  }

  #dropExpired(): void {
    for (const [key, { expires }] of this.#entries) {
      if (expires > this.now()) return;
      this.delete(key);
    }
  }
}
