// How much a brain holds, in numbers alone.
import { sleep } from "../../base/files.ts";
import { toProblem } from "../../base/problem.ts";
import { UNSPACED_SCRIPTS } from "../../base/writing_systems.ts";
import type { NoteIndex } from "../index/mod.ts";
import type { Brain } from "./brain.ts";
import { loadNote } from "./find_note.ts";

export interface Totals {
  notes: number;
  words: number;
  bytes: number;
  brokenLinks: number;
  /** Notes that link to no other, and that none links to. */
  orphans: number;
  openTasks: number;
}

interface NoteTotals extends Pick<Totals, "words" | "bytes" | "openTasks"> {
  modifiedMs: number;
}

/** In a script without spaces, each character counts as a word. */
const WORD = new RegExp(String.raw`[${UNSPACED_SCRIPTS}]|[\p{L}\p{N}][^\s${UNSPACED_SCRIPTS}]*`, "gu");
/** A server answers other requests between batches. */
const NOTES_PER_BATCH = 100;

function measure(brain: Brain, path: string, modifiedMs: number): NoteTotals {
  try {
    const { note, bytes } = loadNote(brain, path);
    return { modifiedMs, words: note.body.match(WORD)?.length ?? 0, bytes: bytes.length, openTasks: note.openTasks };
  } catch (error) {
    if (toProblem(error).code === "internal") throw error;
    // A note that has just gone, or cannot be read, adds nothing. `status` names it.
    return { modifiedMs, words: 0, bytes: 0, openTasks: 0 };
  }
}

/** Counts what the brain's view shows. A note is read again only when it has changed. */
export class TotalsCounter {
  #byPath = new Map<string, NoteTotals>();
  #last?: { revision?: string; totals: Promise<Totals> };

  constructor(private readonly brain: Brain) {}

  async totals(): Promise<Totals> {
    const index = await this.brain.index();
    const revision = index.revision();
    if (!this.#last?.revision || this.#last.revision !== revision) {
      this.#last = { revision, totals: this.#count(index) };
    }
    try {
      return await this.#last.totals;
    } catch (error) {
      this.#last = undefined;
      throw error;
    }
  }

  async #count(index: NoteIndex): Promise<Totals> {
    const rows = index.notes({ includeArchived: true });
    const totals = { notes: rows.length, words: 0, bytes: 0, brokenLinks: index.counts().brokenLinks, openTasks: 0 };
    const paths = new Set(rows.filter(({ archived }) => !archived).map(({ path }) => path));
    const linked = new Set<string>();
    const byPath = new Map<string, NoteTotals>();
    for (const [at, { path, modifiedMs, archived }] of rows.entries()) {
      if (at % NOTES_PER_BATCH === 0) await sleep(0);
      const known = this.#byPath.get(path);
      const note = known?.modifiedMs === modifiedMs ? known : measure(this.brain, path, modifiedMs);
      byPath.set(path, note);
      totals.words += note.words;
      totals.bytes += note.bytes;
      if (archived) continue;
      totals.openTasks += note.openTasks;
      for (const link of index.outgoing(path)) {
        if (paths.has(link.path)) linked.add(path).add(link.path);
      }
    }
    this.#byPath = byPath;
    return { ...totals, orphans: paths.size - linked.size };
  }
}
