import { digest, encode } from "../../base/files.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { noteStamps } from "../../store/index/stamps.ts";
import { type Passage, passagesOf } from "./passages.ts";
import type { Outline, VectorStore } from "./store.ts";

export const KEY_BYTES = 16;
/** Notes read between two saves, so that an interruption loses little. */
const BATCH = 500;

export type KeyedPassage = Passage & { key: string };

/** Empty for a note that is gone. */
export function readPassages(index: NoteIndex, path: string): Promise<KeyedPassage[]> {
  const passages = index.readText((reader) => {
    const [row, n] = [reader.row(path), reader.numberOf(path)];
    return row && n !== undefined ? passagesOf(row.title, reader.texts(n).body, reader.headings(n)) : [];
  });
  return Promise.all(passages.map(async (passage) => (
    { ...passage, key: (await digest(encode(passage.text))).slice(0, 2 * KEY_BYTES) }
  )));
}

/** Which passages each note has. Only notes that changed are read again. */
export class Outlines {
  readonly byPath: Map<string, Outline>;
  #stamps?: string;

  constructor(private readonly brain: Brain, private readonly store: VectorStore) {
    this.byPath = store.outlines();
  }

  /** True when anything may have changed. */
  async refresh(index: NoteIndex): Promise<boolean> {
    const latest = noteStamps(this.brain.stateDir);
    if (latest === this.#stamps) return false;
    const stamps = new Map<string, number | null>(JSON.parse(latest));
    const gone = [...this.byPath.keys()].filter((path) => !stamps.has(path));
    for (const path of gone) this.byPath.delete(path);
    this.store.saveOutlines(gone.map((path) => [path, undefined]));

    const stale = [...stamps].filter(([path, stamp]) => !stamp || stamp !== this.byPath.get(path)?.stamp);
    for (let first = 0; first < stale.length; first += BATCH) {
      const changes = await Promise.all(
        stale.slice(first, first + BATCH).map(async ([path, stamp]): Promise<[string, Outline]> => {
          const passages = await readPassages(index, path);
          return [path, { stamp, passages: passages.map(({ start, key }) => [start, key]) }];
        }),
      );
      for (const [path, outline] of changes) this.byPath.set(path, outline);
      this.store.saveOutlines(changes);
    }
    this.#stamps = stale.every(([, stamp]) => stamp) ? latest : undefined;
    return true;
  }

  /** The keys of every passage, or of those in the notes that `wanted` accepts. */
  keys(wanted: (path: string) => boolean = () => true): Set<string> {
    return new Set(
      [...this.byPath].flatMap(([path, { passages }]) => wanted(path) ? passages.map(([, key]) => key) : []),
    );
  }
}
