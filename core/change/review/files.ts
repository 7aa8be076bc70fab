// The two versions of each file that an operation changed.
import { decodeNote, isMarkdown, type Note, parseNote } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { readVersions } from "../../store/history/summary.ts";
import type { LoggedChange } from "../../store/history/history.ts";

/** A side is absent where there was no file. */
export interface ChangedFile extends Pick<LoggedChange, "path" | "from"> {
  before?: Note;
  after?: Note;
}

export interface PropertyChange {
  name: string;
  before?: unknown;
  after?: unknown;
}

/** What cabecao keeps up by itself, and what the list says in other ways. */
const BOOKKEEPING = [
  "id",
  "created",
  "updated",
  "confirmed",
  "confirmations",
  "origin",
  "edited_by",
  "approved_by",
  "approved_at",
];

/** A file that is no note, or whose frontmatter does not parse, is all body, so that none of it goes unseen. */
function asNote(path: string, bytes: Uint8Array): Note {
  const text = decodeNote(bytes) ?? `(${bytes.length} bytes that are not text)`;
  const note = parseNote(path, text);
  const isWhole = isMarkdown(path) && !note.problems.some(({ kind }) => kind === "syntax");
  return isWhole ? note : { ...note, frontmatter: {}, body: text };
}

/** Reads and parses each version once, however often the list is made again. */
export class Versions {
  readonly #notes = new Map<string, Note>();

  constructor(private readonly brain: Brain) {}

  async load(changes: LoggedChange[]): Promise<void> {
    const unread = changes.filter(({ path, from = path, before, after }) => {
      return (before && !this.#get(before, from)) || (after && !this.#get(after, path));
    });
    if (unread.length === 0) return;
    const blobs = await readVersions(this.brain.git, unread);
    for (const { path, from = path, before, after } of unread) {
      this.#set(before, from, blobs);
      this.#set(after, path, blobs);
    }
  }

  of({ path, from, before, after }: LoggedChange): ChangedFile {
    return { path, from, before: this.#get(before, from ?? path), after: this.#get(after, path) };
  }

  #get(blob: string | undefined, path: string): Note | undefined {
    return this.#notes.get(`${blob} ${path}`);
  }

  #set(blob: string | undefined, path: string, blobs: Map<string, Uint8Array>): void {
    const bytes = blob && blobs.get(blob);
    if (bytes) this.#notes.set(`${blob} ${path}`, asNote(path, bytes));
  }
}

/** The properties that differ, without the bookkeeping. */
export function propertyChanges({ before, after }: ChangedFile): PropertyChange[] {
  const names = new Set([before, after].flatMap((note) => Object.keys(note?.frontmatter ?? {})));
  return [...names]
    .map((name) => ({ name, before: before?.frontmatter[name], after: after?.frontmatter[name] }))
    .filter((change) => !BOOKKEEPING.includes(change.name))
    .filter((change) => JSON.stringify(change.before) !== JSON.stringify(change.after));
}
