import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import type { Embedder } from "./embedder.ts";
import type { InstalledModel } from "./installed.ts";
import { Outlines, readPassages } from "./outlines.ts";
import { VectorStore } from "./store.ts";
import { dot, lengthOf, type Vector } from "./vectors.ts";

interface Point {
  vector: Vector;
  length: number;
}

/** A note's passages that have vectors. */
interface Placed {
  path: string;
  points: (Point & { start: number })[];
  /** The length of the sum of its unit vectors, which points where the note as a whole does. */
  spread: number;
}

/** Closeness runs from about 0, for nothing in common, to 1, whatever the model. */
export interface Closeness {
  path: string;
  /** Of the closest passage. */
  best: number;
  /** Where that passage starts in the body. */
  start: number;
  /** Of the note as a whole. */
  whole: number;
}

export interface FillOptions {
  /** A time, by `performance.now`, after which no more is begun. */
  until?: number;
  onProgress?(done: number, total: number): void;
}

function spreadOf(points: Point[]): number {
  if (points.length === 1) return 1;
  const sum = new Float32Array(points[0].vector.length);
  for (const { vector, length } of points) for (let at = 0; at < sum.length; at++) sum[at] += vector[at] / length;
  return Math.sqrt(sum.reduce((total, value) => total + value * value, 0)) || 1;
}

/** The brain's notes as one model sees them, in memory. */
export class Space {
  readonly #store: VectorStore;
  readonly #outlines: Outlines;
  readonly #points = new Map<string, Point>();
  /** By a note's list of passages, which is replaced when the note changes. */
  readonly #complete = new WeakMap<object, Placed>();
  #placed: Placed[] = [];
  #mark = 0;
  /** The key of each passage that has no vector, and a note that holds it. */
  #missing = new Map<string, string>();
  #refreshing: Promise<void> = Promise.resolve();

  constructor(private readonly brain: Brain, readonly model: InstalledModel) {
    this.#store = new VectorStore(brain.stateDir);
    this.#outlines = new Outlines(brain, this.#store);
  }

  /** How many passages have no vector yet. */
  get backlog(): number {
    return this.#missing.size;
  }

  get isDetached(): boolean {
    return this.#store.isDetached;
  }

  /** How many different passages the notes have. */
  get size(): number {
    return this.#outlines.keys().size;
  }

  /** Follows edits to notes, and takes in the vectors that any process has stored. */
  refresh(index: NoteIndex): Promise<void> {
    return this.#refreshing = this.#refreshing.catch(() => {}).then(async () => {
      const edited = await this.#outlines.refresh(index);
      const { found, mark } = this.#store.vectorsAfter(this.model.fingerprint, this.#mark);
      this.#mark = mark;
      for (const { key, vector } of found) {
        if (vector.length === this.model.dimensions) this.#points.set(key, { vector, length: lengthOf(vector) });
      }
      if (edited || found.length > 0) this.#place();
    });
  }

  #place(): void {
    this.#missing = new Map();
    this.#placed = [...this.#outlines.byPath].flatMap(([path, { passages }]) => {
      const known = this.#complete.get(passages);
      if (known) return known;
      const points = passages.flatMap(([start, key]) => {
        const point = this.#points.get(key);
        if (!point) this.#missing.set(key, path);
        return point ? { vector: point.vector, length: point.length, start } : [];
      });
      if (points.length === 0) return [];
      const placed = { path, points, spread: spreadOf(points) };
      if (points.length === passages.length) this.#complete.set(passages, placed);
      return placed;
    });
  }

  /** Embeds the backlog, saving each vector as it comes, and gives their number. */
  async fill(
    index: NoteIndex,
    embedders: Embedder[],
    { until = Infinity, onProgress }: FillOptions = {},
  ): Promise<number> {
    const [waiting, total] = [new Set(this.#missing.keys()), this.backlog];
    const paths = [...new Set(this.#missing.values())];
    const queue = (async function* () {
      for (const path of paths) yield* (await readPassages(index, path)).filter(({ key }) => waiting.delete(key));
    })();
    let done = 0;
    onProgress?.(done, total);
    await Promise.all(embedders.map(async (embedder) => {
      for await (const { key, text } of queue) {
        this.#store.put(this.model.fingerprint, [{ key, vector: await embedder.embed(text, "passage") }]);
        done++;
        onProgress?.(done, total);
        if (performance.now() > until) break;
      }
    }));
    await this.refresh(index);
    return done;
  }

  /** Every note that has a vector, in no order. */
  compare(query: Vector): Closeness[] {
    const { baseline } = this.model;
    const queryLength = lengthOf(query);
    const closeness = (product: number): number => (product / queryLength - baseline) / (1 - baseline);
    return this.#placed.map(({ path, points, spread }) => {
      let [best, start, sum] = [-Infinity, 0, 0];
      for (const point of points) {
        const product = dot(query, point.vector) / point.length;
        sum += product;
        if (product > best) [best, start] = [product, point.start];
      }
      return { path, start, best: closeness(best), whole: closeness(sum / spread) };
    });
  }

  [Symbol.dispose](): void {
    this.#store[Symbol.dispose]();
  }
}
