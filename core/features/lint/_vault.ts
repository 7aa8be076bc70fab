import { type Day, foldName, type Link, LinkResolver, parseNote } from "../../formats/notes/mod.ts";
import { maySupersede, startOf } from "../../formats/paths/supersession.ts";
import type { Scanner, SecretFind } from "../../formats/secrets/mod.ts";
import type { NameSpan } from "./_names_in_prose.ts";
import { NoteRow } from "./_note_row.ts";
import type { SourceFile } from "./_read_folder.ts";
import type { Change } from "./types.ts";

export interface VaultSource {
  files: SourceFile[];
  today: Day;
  scanner: Scanner;
  /** Files that links may lead to, but that are not checked. */
  isGenerated?(path: string): boolean;
  /** Which Markdown files are notes. All, by default. */
  isNote?(path: string): boolean;
  /** For what a Markdown link may name besides `files`: a folder, or something under a dot. */
  exists?(path: string): boolean;
}

interface Supersession {
  old: NoteRow;
  successor: NoteRow;
}

/** A folder parsed in memory. What only some rules need is worked out when the first of them asks. */
export class Vault {
  readonly today: Day;
  readonly files: SourceFile[];
  readonly notes = new Map<string, NoteRow>();
  readonly resolver: LinkResolver;
  changes: Change[] = [];
  /** For each note, in the order of `notes`. */
  namesInProse?: NameSpan[][];
  readonly #destinations = new Map<NoteRow, (string | undefined)[]>();
  readonly #secrets = new Map<string, SecretFind[]>();
  readonly #exists = new Map<string, boolean>();
  #linkCounts?: Map<string, number>;
  #supersededOn?: Map<NoteRow, Day>;
  #byName?: Map<string, NoteRow[]>;

  constructor(readonly source: VaultSource) {
    this.today = source.today;
    this.resolver = new LinkResolver(source.files.map(({ path }) => path));
    this.files = source.files.filter(({ path }) => !source.isGenerated?.(path));
    for (const { path, text } of this.files) {
      if (text === undefined || source.isNote?.(path) === false) continue;
      this.notes.set(path, new NoteRow(parseNote(path, text), this));
    }
  }

  /** The path that each of a note's links leads to, in their order. */
  destinations(note: NoteRow): (string | undefined)[] {
    return this.#destinations.getOrInsertComputed(
      note,
      () => note.parsed.links.map((link) => this.#resolve(link, note.path)),
    );
  }

  #resolve(link: Link, from: string): string | undefined {
    return this.resolver.resolve(link, from) ?? this.#resolveOnDisk(link, from);
  }

  /** For a Markdown link to something that `files` does not list, such as a folder. */
  #resolveOnDisk({ syntax, target }: Link, from: string): string | undefined {
    if (syntax === "wiki") return undefined;
    const parts = target.startsWith("/") ? [] : from.split("/").slice(0, -1);
    for (const part of target.split("/")) {
      if (part === "..") {
        if (parts.length === 0) return undefined;
        parts.pop();
      } else if (part !== "" && part !== ".") {
        parts.push(part);
      }
    }
    const path = parts.join("/") || ".";
    const exists = this.#exists.getOrInsertComputed(path, () => this.source.exists?.(path) ?? false);
    return exists ? path : undefined;
  }

  /** The other notes that a note links to. */
  notesLinkedFrom(note: NoteRow): Set<string> {
    const paths = new Set<string>();
    for (const path of this.destinations(note)) {
      if (path !== undefined && path !== note.path && this.notes.has(path)) paths.add(path);
    }
    return paths;
  }

  /** How many other notes link to a note. */
  linkCountTo(note: NoteRow): number {
    if (!this.#linkCounts) {
      this.#linkCounts = new Map();
      for (const from of this.notes.values()) {
        for (const path of this.notesLinkedFrom(from)) {
          this.#linkCounts.set(path, (this.#linkCounts.get(path) ?? 0) + 1);
        }
      }
    }
    return this.#linkCounts.get(note.path) ?? 0;
  }

  /** Notes outside the archive by each folded name that they have: file name, title and aliases. */
  get byName(): Map<string, NoteRow[]> {
    if (this.#byName) return this.#byName;
    this.#byName = new Map();
    for (const note of this.notes.values()) {
      if (note.archived || note.conflict_of) continue;
      const names = new Set([note.name, note.parsed.title, ...note.parsed.aliases].map(foldName));
      for (const name of names) this.#byName.getOrInsert(name, []).push(note);
    }
    return this.#byName;
  }

  /** For each superseded note, the day on which its first successor starts. */
  get supersededOn(): Map<NoteRow, Day> {
    if (this.#supersededOn) return this.#supersededOn;
    const days = new Map<NoteRow, Day>();
    for (const note of this.notes.values()) {
      for (const { old, successor } of this.#supersessionsDeclaredIn(note)) {
        const start = startOf(successor.parsed) ?? this.today;
        const earliest = days.get(old);
        if (earliest === undefined || start < earliest) days.set(old, start);
      }
    }
    this.#supersededOn = days;
    return days;
  }

  /** From the note's `supersedes` and `superseded_by` links, without those that its writer may not declare. */
  #supersessionsDeclaredIn(note: NoteRow): Supersession[] {
    const supersessions: Supersession[] = [];
    note.parsed.links.forEach((link, index) => {
      const property = link.property?.toLowerCase();
      if (property !== "supersedes" && property !== "superseded_by") return;
      const other = this.notes.get(this.destinations(note)[index] ?? "");
      if (!other) return;
      const old = property === "supersedes" ? other : note;
      const successor = property === "supersedes" ? note : other;
      const declaredBy = successor === note ? "successor" : "old";
      if (maySupersede(successor.parsed, old.parsed, declaredBy)) supersessions.push({ old, successor });
    });
    return supersessions;
  }

  /** Every secret in a file's text, the allowed ones too. */
  secretsIn(path: string, text: string): SecretFind[] {
    return this.#secrets.getOrInsertComputed(path, () => this.source.scanner.scan(text, { honourAllow: false }));
  }
}
