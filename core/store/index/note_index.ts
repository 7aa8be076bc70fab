import MiniSearch from "minisearch";
import { baseName, foldName, linkKey } from "../../formats/notes/mod.ts";
import type { Fact, Link } from "../../formats/notes/types.ts";
import { entityPath, notesNamed, selectFacts } from "./_facts.ts";
import { countBrokenLinks, filesByKey, linksTo, resolver, selectLinks } from "./_links.ts";
import { conditionFor, selectRows } from "./_rows.ts";
import { Store } from "./_store.ts";
import type { Listing } from "./survey.ts";
import { TextReader } from "./text_reader.ts";
import type { Backlink, FactRow, FileProblem, IndexCounts, IndexOptions, NoteFilter, NoteRow } from "./types.ts";
import { isPair, words } from "./words.ts";

/** How many names are weighed for one "did you mean". */
const MOST_NAMES = 2_000;

/** A disposable copy of what the notes say, in SQLite. Queries answer as of the last `refresh`. */
export class NoteIndex {
  readonly #store: Store;

  constructor(options: IndexOptions) {
    this.#store = new Store(options);
  }

  /** After it, every query reflects the disk as of the call, or as it was `surveyed`. */
  refresh(surveyed?: Listing[]): Promise<void> {
    return this.#store.refresh(surveyed);
  }

  /** Changes whenever any process changes the rows. Undefined while there is no whole index to ask. */
  revision(): string | undefined {
    return this.#store.revision();
  }

  /** True when the last refresh started from nothing. */
  get isNew(): boolean {
    return this.#store.startedEmpty;
  }

  /** Forgets everything and reads every note again. */
  rebuild(): Promise<void> {
    return this.#store.rebuild();
  }

  /** Has the next refresh look at these paths, whatever the watcher says. */
  markStale(paths: string[]): void {
    this.#store.markStale(paths);
  }

  /** By exact path, else by one that differs only in case or Unicode form. */
  note(path: string): NoteRow | undefined {
    return this.#store.read((database) => {
      const at = (exact: string): NoteRow[] => selectRows(database, "WHERE path = ?", exact);
      const [exact] = at(path);
      if (exact) return exact;
      const alike = filesByKey(database, linkKey(path)).filter((file) => foldName(file) === foldName(path)).flatMap(at);
      return alike.find((row) => row.path.normalize("NFC") === path.normalize("NFC")) ?? alike[0];
    });
  }

  /** Of several notes with one id, the original comes before its copies. */
  byId(id: string): NoteRow | undefined {
    const clauses = "WHERE id = ? COLLATE NOCASE ORDER BY archived, length(path), path LIMIT 1";
    return this.#store.read((database) => selectRows(database, clauses, id)[0]);
  }

  /** Newest first. */
  notes(filter: NoteFilter, limit = -1, offset = 0): NoteRow[] {
    return this.#store.read((database) => {
      const { sql, values } = conditionFor(database, filter);
      // With a folder, the plus keeps SQLite from walking every note by age in search of a few.
      const order = `${filter.folder ? "+" : ""}changed DESC, modifiedMs DESC, path`;
      return selectRows(database, `WHERE ${sql} ORDER BY ${order} LIMIT ? OFFSET ?`, ...values, limit, offset);
    });
  }

  /** Those of these exact paths that are notes and pass the filter. */
  notesAt(paths: string[], filter: NoteFilter): Map<string, NoteRow> {
    return this.#store.read((database) => {
      const { sql, values } = conditionFor(database, filter);
      const clauses = `WHERE path IN (SELECT value FROM json_each(?)) AND ${sql}`;
      const rows = selectRows(database, clauses, JSON.stringify(paths), ...values);
      return new Map(rows.map((row) => [row.path, row]));
    });
  }

  count(filter: NoteFilter): number {
    return this.#store.read((database) => {
      const { sql, values } = conditionFor(database, filter);
      return database.json(`SELECT count(*) FROM notes WHERE ${sql}`, ...values);
    });
  }

  /** By file name, title or alias. */
  named(name: string): NoteRow[] {
    return this.#store.read((database) => notesNamed(database, name));
  }

  /** Paths of the notes that have any of these folded names. */
  namedAny(names: string[]): string[] {
    const sql = `SELECT json_group_array(DISTINCT path) FROM labels CROSS JOIN notes USING (n)
      WHERE kind = 'name' AND value IN (SELECT value FROM json_each(?))`;
    return this.#store.read((database) => database.json(sql, JSON.stringify(names)));
  }

  /** A note's file name, title and aliases, folded. */
  namesOf(path: string): string[] {
    const sql = "SELECT json_group_array(value) FROM notes JOIN labels USING (n) WHERE path = ? AND kind = 'name'";
    return this.#store.read((database) => database.json(sql, path));
  }

  /** Paths of the notes whose names come closest, for "did you mean". */
  similarNames(name: string, limit: number): string[] {
    const tokenize = (text: string): string[] => words(text).filter((word) => !isPair(word));
    const wanted = tokenize(baseName(name)).slice(0, 8);
    // A word with one slip keeps its start or its end, which is enough to leave most of a large brain unread.
    const pieces = wanted.flatMap((word) =>
      word.length < 4 ? [word] : [word.slice(0, word.length >> 1), word.slice(-(word.length >> 1))]
    );
    const candidates = this.#store.read((database) =>
      database.all<{ id: number; path: string; name: string }>(
        `SELECT row_number() OVER () AS id, path, name FROM (
          SELECT n, labels.value AS name, total(length(piece.value)) AS shared FROM labels, json_each(?) AS piece
          WHERE kind = 'name' AND instr(labels.value, piece.value) GROUP BY n, name
          ORDER BY shared DESC, length(name) LIMIT ${MOST_NAMES}
        ) JOIN notes USING (n) WHERE NOT archived`,
        JSON.stringify(pieces),
      )
    );
    const names = new MiniSearch({ fields: ["name"], storeFields: ["path"], tokenize });
    names.addAll(candidates);
    const found = names.search(wanted.join(" "), { prefix: true, fuzzy: (word) => word.length < 5 ? 1 : 2 });
    return [...new Set(found.map((match) => match.path as string))].slice(0, limit);
  }

  /** The files, attachments too, that a link with this key may mean. */
  filesByKey(key: string): string[] {
    return this.#store.read((database) => filesByKey(database, key));
  }

  resolve(link: Pick<Link, "target" | "syntax">, fromPath: string): string | undefined {
    return this.#store.read((database) => resolver(database)(link, fromPath));
  }

  /** The note that a fact's subject or object stands for. */
  entity(value: string, fromPath: string): string | undefined {
    return this.#store.read((database) => entityPath(database, value, fromPath));
  }

  /** A note's links that resolve, each with the path it leads to. */
  outgoing(path: string): Backlink[] {
    return this.#store.read((database) => {
      const resolve = resolver(database);
      return selectLinks(database, "path = ?", path).flatMap((link) => {
        const target = resolve(link, path);
        return target && target !== path ? [{ path: target, line: link.line, property: link.property }] : [];
      });
    });
  }

  /** A few of the paths that a note links to or is linked from, at a cost that does not grow with their number. */
  someNeighbours(path: string, most: number): string[] {
    return this.#store.read((database) => {
      const resolve = resolver(database);
      const targets = selectLinks(database, `path = ? LIMIT ${most}`, path).flatMap((link) =>
        resolve(link, path) ?? []
      );
      return [...targets, ...linksTo(database, path, `NOT archived LIMIT ${most}`).map((link) => link.path)];
    });
  }

  /** From other notes outside the archive, by path and line. */
  backlinks(path: string, limit?: number): { links: Backlink[]; total: number } {
    const all = this.#store.read((database) => linksTo(database, path, "NOT archived"))
      .sort((a, b) => a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1);
    const links = all.slice(0, limit).map(({ path, line, property }) => ({ path, line, ...property && { property } }));
    return { links, total: all.length };
  }

  /** The notes that hold a link with this key, whatever it resolves to. */
  linkingByKey(key: string): string[] {
    const sql = "SELECT json_group_array(DISTINCT path) FROM links JOIN notes USING (n) WHERE key = ?";
    return this.#store.read((database) => database.json<string[]>(sql, key)).sort();
  }

  /** The notes that this one replaced, latest first. */
  supersededBy(path: string): string[] {
    const clauses = "WHERE supersededBy = ? ORDER BY coalesce(validFrom, created) DESC, path";
    return this.#store.read((database) => selectRows(database, clauses, path)).map((row) => row.path);
  }

  facts(wanted: Partial<Fact>): FactRow[] {
    return this.#store.read((database) => selectFacts(database, wanted));
  }

  factsAbout(subject: string, predicate: string): FactRow[] {
    return this.facts({ subject, predicate });
  }

  counts(): IndexCounts {
    return this.#store.read((database) => ({
      notes: database.json("SELECT notes FROM meta"),
      attachments: database.json("SELECT count(*) FROM files WHERE kind = 'attachment' AND name NOT LIKE '%.md'"),
      links: database.json("SELECT count(*) FROM links"),
      brokenLinks: countBrokenLinks(database),
      byType: database.json(`SELECT json_group_object(type, uses)
        FROM (SELECT type, count(*) AS uses FROM notes WHERE type IS NOT NULL AND NOT archived GROUP BY type)`),
      conflictCopies: database.json("SELECT json_group_array(path) FROM files WHERE conflict"),
    }));
  }

  problems(): FileProblem[] {
    return this.#store.read((database) =>
      database.json(`SELECT json_group_array(json_object('path', path, 'kind', problem, 'message', message))
        FROM files WHERE problem IS NOT NULL`)
    );
  }

  /** Lends search one consistent view of the words. */
  readText<Result>(query: (reader: TextReader) => Result): Result {
    return this.#store.read((database) => query(new TextReader(database)));
  }

  close(): void {
    this.#store.close();
  }
}
