import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import type { Embedder } from "./embedder.ts";
import type { InstalledModel } from "./installed.ts";
import { type KeyedPassage, Outlines, readPassages } from "./outlines.ts";
import { type Outline, VectorStore } from "./store.ts";
import { dot, normOf, type Vector } from "./vectors.ts";

interface Point {
  vector: Vector;
  norm: number;
}

/** A note's passages that have vectors. */
interface EmbeddedNote {
  path: string;
  points: (Point & { start: number })[];
  /** The norm of the sum of its unit vectors, which points where the note as a whole does. */
  sumNorm: number;
}

/** Each measure runs from about 0, for nothing in common, to 1, whatever the model. */
export interface Similarity {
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

function sumNormOf(points: Point[]): number {
  if (points.length === 1) return 1;
  const sum = new Float32Array(points[0].vector.length);
  for (const { vector, norm } of points) {
    for (let at = 0; at < sum.length; at++) sum[at] += vector[at] / norm;
  }
  return Math.sqrt(sum.reduce((total, value) => total + value * value, 0)) || 1;
}

/** Reads the passages whose keys are in `missing`, a note at a time, and gives each once. Memories come first. */
async function* missingPassages(index: NoteIndex, missing: Map<string, string>): AsyncGenerator<KeyedPassage> {
  const waiting = new Set(missing.keys());
  const paths = new Set(missing.values());
  const memories = paths.intersection(index.readMemories({}, (reader) => reader.numbers()));
  for (const path of memories.union(paths)) {
    for (const passage of await readPassages(index, path)) {
      if (!waiting.has(passage.key)) continue;
      waiting.delete(passage.key);
      yield passage;
    }
  }
}

/** The brain's notes as one model sees them, in memory. */
export class VectorSpace {
  readonly #store: VectorStore;
  readonly #outlines: Outlines;
  readonly #points = new Map<string, Point>();
  /** The notes that lack no vector, by their list of passages, which is replaced when the note changes. */
  readonly #completeNotes = new WeakMap<Outline["passages"], EmbeddedNote>();
  #notes: EmbeddedNote[] = [];
  /** The id of the last stored vector that was read. */
  #lastId = 0;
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
    // One at a time. A refresh that failed has told its own caller.
    this.#refreshing = Promise.allSettled([this.#refreshing]).then(() => this.#catchUp(index));
    return this.#refreshing;
  }

  async #catchUp(index: NoteIndex): Promise<void> {
    const edited = await this.#outlines.refresh(index);
    const { vectors, lastId } = this.#store.vectorsAfter(this.model.fingerprint, this.#lastId);
    this.#lastId = lastId;
    for (const { key, vector } of vectors) {
      if (vector.length === this.model.dimensions) this.#points.set(key, { vector, norm: normOf(vector) });
    }
    if (edited || vectors.length > 0) this.#matchNotesToVectors();
  }

  #matchNotesToVectors(): void {
    this.#missing = new Map();
    this.#notes = [];
    for (const [path, { passages }] of this.#outlines.byPath) {
      const note = this.#completeNotes.get(passages) ?? this.#embeddedNote(path, passages);
      if (note) this.#notes.push(note);
    }
  }

  /** Adds the passages that have no vector to `#missing`. Undefined when none has one. */
  #embeddedNote(path: string, passages: Outline["passages"]): EmbeddedNote | undefined {
    const points: EmbeddedNote["points"] = [];
    for (const [start, key] of passages) {
      const point = this.#points.get(key);
      if (point) points.push({ vector: point.vector, norm: point.norm, start });
      else this.#missing.set(key, path);
    }
    if (points.length === 0) return undefined;
    const note = { path, points, sumNorm: sumNormOf(points) };
    if (points.length === passages.length) this.#completeNotes.set(passages, note);
    return note;
  }

  /** Embeds the backlog, saving each vector as it comes, and gives their number. */
  async fill(
    index: NoteIndex,
    embedders: Embedder[],
    { until = Infinity, onProgress }: FillOptions = {},
  ): Promise<number> {
    const total = this.backlog;
    // The embedders share one queue.
    const queue = missingPassages(index, this.#missing);
    let done = 0;
    onProgress?.(done, total);
    await Promise.all(embedders.map(async (embedder) => {
      for await (const { key, text } of queue) {
        const vector = await embedder.embed(text, "passage");
        this.#store.put(this.model.fingerprint, [{ key, vector }]);
        done++;
        onProgress?.(done, total);
        if (performance.now() > until) break;
      }
    }));
    await this.refresh(index);
    return done;
  }

  /** Every note that has a vector, in no order. */
  compare(query: Vector): Similarity[] {
    const { baseline } = this.model;
    const queryNorm = normOf(query);
    const aboveBaseline = (product: number): number => (product / queryNorm - baseline) / (1 - baseline);
    return this.#notes.map(({ path, points, sumNorm }) => {
      let best = -Infinity;
      let start = 0;
      let sum = 0;
      for (const point of points) {
        const product = dot(query, point.vector) / point.norm;
        sum += product;
        if (product > best) {
          best = product;
          start = point.start;
        }
      }
      return { path, start, best: aboveBaseline(best), whole: aboveBaseline(sum / sumNorm) };
    });
  }

  [Symbol.dispose](): void {
    this.#store[Symbol.dispose]();
  }
}
