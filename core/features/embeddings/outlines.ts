import { digest, encode } from "../../base/files.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { type Passage, passagesOf } from "./passages.ts";
import type { Outline, VectorStore } from "./store.ts";

export const KEY_BYTES = 16;
/** Notes read between two saves, so that an interruption loses little. */
const BATCH_SIZE = 500;

export type KeyedPassage = Passage & { key: string };

/** Empty for a note that is gone. */
export function readPassages(index: NoteIndex, path: string): Promise<KeyedPassage[]> {
  const passages = index.readText((reader) => {
    const row = reader.row(path);
    const stored = reader.bodyAt(path);
    return row && stored ? passagesOf(row.title, stored.body, stored.headings) : [];
  });
  return Promise.all(passages.map(withKey));
}

async function withKey(passage: Passage): Promise<KeyedPassage> {
  const hex = await digest(encode(passage.text));
  return { ...passage, key: hex.slice(0, 2 * KEY_BYTES) };
}

async function readOutline(index: NoteIndex, path: string, statHash: number | null): Promise<[string, Outline]> {
  const passages = await readPassages(index, path);
  return [path, { statHash, passages: passages.map(({ start, key }) => [start, key]) }];
}

/** Which passages each note has. Only notes that changed are read again. */
export class Outlines {
  readonly byPath: Map<string, Outline>;
  /** What `statHashes` gave at the last refresh, unless a note was then too fresh to have a hash. */
  #lastSeen?: string;

  constructor(private readonly brain: Brain, private readonly store: VectorStore) {
    this.byPath = store.outlines();
  }

  /** True when anything may have changed. */
  async refresh(index: NoteIndex): Promise<boolean> {
    const latest = index.statHashes();
    if (latest === this.#lastSeen) return false;
    const statHashes = new Map<string, number | null>(JSON.parse(latest));
    const gone = [...this.byPath.keys()].filter((path) => !statHashes.has(path));
    for (const path of gone) this.byPath.delete(path);
    // What is missing for an agent may only be hidden, and the user's searches still need it.
    if (this.brain.hiding.isEmpty) this.store.saveOutlines(gone.map((path) => [path, undefined]));

    const stale = [...statHashes].filter(([path, hash]) => !hash || hash !== this.byPath.get(path)?.statHash);
    for (let first = 0; first < stale.length; first += BATCH_SIZE) {
      const batch = stale.slice(first, first + BATCH_SIZE);
      const changes = await Promise.all(batch.map(([path, hash]) => readOutline(index, path, hash)));
      for (const [path, outline] of changes) this.byPath.set(path, outline);
      this.store.saveOutlines(changes);
    }
    const allHaveHashes = stale.every(([, hash]) => hash);
    this.#lastSeen = allHaveHashes ? latest : undefined;
    return true;
  }

  /** The keys of every passage, or of those in the notes that `wanted` accepts. */
  keys(wanted: (path: string) => boolean = () => true): Set<string> {
    const keys = new Set<string>();
    for (const [path, { passages }] of this.byPath) {
      if (!wanted(path)) continue;
      for (const [, key] of passages) keys.add(key);
    }
    return keys;
  }
}
