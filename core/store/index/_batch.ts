// Gathers files into batches of rows. Nothing here touches the database.
import { conflictOf, linkKey } from "../../formats/notes/mod.ts";
import { type IndexingProblem, type NoteFile, type NoteRows, type Row, rowsOf, sqlBoolean } from "./_note_rows.ts";
import { splitPath } from "./_paths.ts";

/**
 * Notes go through each step in batches of about this many characters. Taking one note through all the steps is a
 * third slower, since each step drives the others' tables out of the processor's cache.
 */
const BATCH_LENGTH = 250_000;
/** What a file counts for in a batch, besides its text. */
const FILE_OVERHEAD = 500;

export interface FileEntry {
  statHash: number;
  /** `other` can be neither searched nor linked to. */
  kind: "note" | "attachment" | "other";
  problem?: IndexingProblem;
}

type Table = "files" | "notes" | "labels" | "links" | "facts" | "properties" | "tasks" | "memories" | "memory_terms";

export interface Batch {
  rows: Record<Table, Row[]>;
  texts: NoteRows["texts"][];
  /** Link keys of the notes whose supersession may have changed. */
  touchedKeys: string[];
}

export class Batcher {
  #notes: NoteFile[] = [];
  #others: { path: string; entry: FileEntry }[] = [];
  #length = 0;

  get isFull(): boolean {
    return this.#length > BATCH_LENGTH;
  }

  addNote(file: NoteFile): void {
    this.#notes.push(file);
    this.#length += file.text.length + FILE_OVERHEAD;
  }

  addOther(path: string, entry: FileEntry): void {
    this.#others.push({ path, entry });
    this.#length += FILE_OVERHEAD;
  }

  /** Empties the batcher, and gives the rows of what it held. Its notes are numbered from `lastNumber + 1`. */
  take(lastNumber: number): Batch {
    const notes = this.#notes.map((file, at) => rowsOf(file, lastNumber + at + 1));
    const noteFiles = this.#notes.map(({ path, statHash }, at) => {
      const entry: FileEntry = { statHash, kind: "note", problem: notes[at].problem };
      return { path, entry };
    });
    const files = [...noteFiles, ...this.#others].map(({ path, entry }) => ({ path, key: linkKey(path), entry }));
    this.#notes = [];
    this.#others = [];
    this.#length = 0;
    return {
      rows: {
        files: files.map(({ path, key, entry }) => fileRow(path, key, entry)),
        notes: notes.map(({ row }) => row),
        labels: notes.flatMap(({ labels }) => labels),
        links: notes.flatMap(({ links }) => links),
        facts: notes.flatMap(({ facts }) => facts),
        properties: notes.flatMap(({ properties }) => properties),
        tasks: notes.flatMap(({ tasks }) => tasks),
        memories: notes.flatMap(({ memories }) => memories),
        memory_terms: notes.flatMap(({ memory_terms }) => memory_terms),
      },
      texts: notes.map(({ texts }) => texts),
      touchedKeys: [...files.map(({ key }) => key), ...notes.flatMap(({ supersedes }) => supersedes)],
    };
  }
}

function fileRow(path: string, key: string, { statHash, kind, problem }: FileEntry): Row {
  const [folder, name] = splitPath(path);
  const conflict = sqlBoolean(Boolean(conflictOf(path)));
  return [folder, name, key, statHash, kind, conflict, problem?.kind ?? null, problem?.message ?? null];
}
