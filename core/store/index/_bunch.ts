// Gathers files into bunches of rows. Nothing here touches the database.
import { conflictOf, linkKey } from "../../formats/notes/mod.ts";
import { type NoteFile, type NoteRows, type Row, rowsOf, type Trouble } from "./_note_rows.ts";
import { splitPath } from "./_scan.ts";

/**
 * Notes go through each step in bunches of about this many characters. Taking one note through all the steps is a
 * third slower, since each step drives the others' tables out of the processor's cache.
 */
const BUNCH_LENGTH = 250_000;
/** What a file counts for in a bunch, besides its text. */
const FILE_OVERHEAD = 500;

export interface Entry {
  stamp: number;
  /** `other` can be neither searched nor linked to. */
  kind: "note" | "attachment" | "other";
  trouble?: Trouble;
}

export interface Bunch {
  rows: Record<"files" | "notes" | "labels" | "links" | "facts", Row[]>;
  texts: NoteRows["texts"][];
  /** Link keys of the notes whose supersession may have changed. */
  touched: string[];
}

export class Buncher {
  #notes: NoteFile[] = [];
  #others: [path: string, entry: Entry][] = [];
  #length = 0;

  get isFull(): boolean {
    return this.#length > BUNCH_LENGTH;
  }

  addNote(file: NoteFile): void {
    this.#notes.push(file);
    this.#length += file.text.length + FILE_OVERHEAD;
  }

  addOther(path: string, entry: Entry): void {
    this.#others.push([path, entry]);
    this.#length += FILE_OVERHEAD;
  }

  /** All that was added since the last call, with the notes numbered on from `lastNote`. */
  take(lastNote: number): Bunch {
    const notes = this.#notes.map((file, at) => rowsOf(file, lastNote + at + 1));
    const files = [
      ...this.#notes.map(({ path, stamp }, at) => fileRow(path, { stamp, kind: "note", trouble: notes[at].trouble })),
      ...this.#others.map(([path, entry]) => fileRow(path, entry)),
    ];
    [this.#notes, this.#others, this.#length] = [[], [], 0];
    return {
      rows: {
        files,
        notes: notes.map(({ row }) => row),
        labels: notes.flatMap(({ labels }) => labels),
        links: notes.flatMap(({ links }) => links),
        facts: notes.flatMap(({ facts }) => facts),
      },
      texts: notes.map(({ texts }) => texts),
      touched: [...files.map(([, , key]) => key as string), ...notes.flatMap(({ supersedes }) => supersedes)],
    };
  }
}

function fileRow(path: string, { stamp, kind, trouble }: Entry): Row {
  const conflict = conflictOf(path) ? 1 : 0;
  return [...splitPath(path), linkKey(path), stamp, kind, conflict, trouble?.kind ?? null, trouble?.message ?? null];
}
