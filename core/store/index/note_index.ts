import { foldName, linkKey } from "../../formats/notes/mod.ts";
import type { Day, Fact, Link } from "../../formats/notes/types.ts";
import { countNotes } from "./_count.ts";
import { withoutSeparators } from "./_database.ts";
import { entityPath, noteById, notesNamed, selectFacts } from "./_facts.ts";
import { countBrokenLinks, createResolver, filesByKey, linksTo, selectLinks, type StoredLink } from "./_links.ts";
import { comparePaths } from "./_paths.ts";
import { conditionFor, selectRows } from "./_rows.ts";
import { pathsWithSimilarNames } from "./_similar_names.ts";
import { IndexStore } from "./_store.ts";
import type { FolderListing } from "./directory_scan.ts";
import { UNKNOWN_STATS } from "./file_stats.ts";
import { ListReader } from "./list_reader.ts";
import { MemoryReader } from "./memory_reader.ts";
import { TextReader } from "./text_reader.ts";
import type { Backlink, FactRow, FileProblem, IndexCounts, IndexOptions, NoteFilter, NoteRow } from "./types.ts";

/** What SQLite takes for no limit. */
const NO_LIMIT = -1;

/** A disposable copy of what the notes say, in SQLite. Queries answer as of the last `refresh`. */
export class NoteIndex {
  readonly #store: IndexStore;

  constructor(options: IndexOptions) {
    this.#store = new IndexStore(options);
  }

  /** After it, every query reflects the disk as of the call, or as of the directory scan that gave `listings`. */
  refresh(listings?: FolderListing[]): Promise<void> {
    return this.#store.refresh(listings);
  }

  /** A quick refresh of these folders alone. In a large one, a file that was edited in place may be missed. */
  refreshFolders(folders: string[], skipped: string): Promise<void> {
    return this.#store.refreshFolders(folders, skipped);
  }

  /** Gives those of the notes that had changed. Their rows are not updated while another process holds the index. */
  refreshNotes(paths: string[]): Promise<{ stale: string[]; updated: boolean }> {
    return this.#store.refreshNotes(paths);
  }

  /** False while another process holds the index, for which `refresh` would wait. */
  isFree(): Promise<boolean> {
    return this.#store.isFree();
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
      const rowsAt = (file: string): NoteRow[] => selectRows(database, "WHERE path = ?", file);
      const [exact] = rowsAt(path);
      if (exact) return exact;
      const alike = filesByKey(database, linkKey(path))
        .filter((file) => foldName(file) === foldName(path))
        .flatMap(rowsAt);
      return alike.find((row) => row.path.normalize("NFC") === path.normalize("NFC")) ?? alike[0];
    });
  }

  /** By id or short reference. */
  byId(id: string): NoteRow | undefined {
    return this.#store.read((database) => noteById(database, id));
  }

  /** Newest first. */
  notes(filter: NoteFilter, limit: number = NO_LIMIT, offset: number = 0): NoteRow[] {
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
    return this.#store.read((database) => countNotes(database, filter));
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
    return this.#store.read((database) => pathsWithSimilarNames(database, name)).slice(0, limit);
  }

  /** The files, attachments too, that a link with this key may mean. */
  filesByKey(key: string): string[] {
    return this.#store.read((database) => filesByKey(database, key));
  }

  resolve(link: Pick<Link, "target" | "syntax">, fromPath: string): string | undefined {
    return this.#store.read((database) => createResolver(database)(link, fromPath));
  }

  /** The note that a fact's subject or object stands for. */
  entity(value: string, fromPath: string): string | undefined {
    return this.#store.read((database) => entityPath(database, value, fromPath));
  }

  /** A note's links that resolve, each with the path it leads to. */
  outgoing(path: string): Backlink[] {
    return this.#store.read((database) => {
      const resolve = createResolver(database);
      return selectLinks(database, "path = ?", path).flatMap((link) => {
        const target = resolve(link, path);
        return target && target !== path ? [{ path: target, line: link.line, property: link.property }] : [];
      });
    });
  }

  /** A few of the paths that a note links to or is linked from, at a cost that does not grow with their number. */
  someNeighbors(path: string, limit: number): string[] {
    return this.#store.read((database) => {
      const resolve = createResolver(database);
      const outgoing = selectLinks(database, `path = ? LIMIT ${limit}`, path);
      const incoming = linksTo(database, path, `NOT archived LIMIT ${limit}`);
      return [...outgoing.flatMap((link) => resolve(link, path) ?? []), ...incoming.map((link) => link.path)];
    });
  }

  /** From other notes outside the archive, by path and line. */
  backlinks(path: string, limit?: number): { links: Backlink[]; total: number } {
    const all = this.#store.read((database) => linksTo(database, path, "NOT archived"));
    all.sort((a, b) => comparePaths(a.path, b.path) || a.line - b.line);
    const links = all.slice(0, limit).map(({ path, line, property }): Backlink => {
      return property ? { path, line, property } : { path, line };
    });
    return { links, total: all.length };
  }

  /** The notes that hold a link with this key, whatever it resolves to. */
  linkingByKey(key: string): string[] {
    const sql = "SELECT json_group_array(DISTINCT path) FROM links JOIN notes USING (n) WHERE key = ?";
    return this.#store.read((database) => database.json<string[]>(sql, key)).sort();
  }

  /** The links with any of these keys, whatever they resolve to. */
  linksByKeys(keys: string[]): StoredLink[] {
    const condition = "key IN (SELECT value FROM json_each(?))";
    return this.#store.read((database) => selectLinks(database, condition, JSON.stringify(keys)));
  }

  /** The notes whose names differ from this file's only in spaces, hyphens and underscores. */
  notesSpelledAlike(path: string): string[] {
    const sql = `SELECT json_group_array(path) FROM files
      WHERE ${withoutSeparators("key")} = ${withoutSeparators("?1")} AND key != ?1 AND kind = 'note'`;
    return this.#store.read((database) => database.json(sql, linkKey(path)));
  }

  canvases(): string[] {
    const sql = "SELECT json_group_array(path) FROM files WHERE name GLOB '*.canvas' AND kind = 'attachment'";
    return this.#store.read((database) => database.json(sql));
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
      conflictCopies: this.conflictCopies(),
    }));
  }

  conflictCopies(): string[] {
    return this.#store.read((database) => database.json("SELECT json_group_array(path) FROM files WHERE conflict"));
  }

  /** Every `scope` that some note has, as it is spelled there. */
  scopes(): string[] {
    const sql = "SELECT json_group_array(scope) FROM (SELECT DISTINCT scope FROM notes WHERE scope IS NOT NULL)";
    return this.#store.read((database) => database.json(sql));
  }

  /** Whether some subject has several current values for this predicate, within one scope. */
  hasSeveralValues(predicate: string, day: Day): boolean {
    return this.#store.read((database) => {
      const { sql, values } = conditionFor(database, { currentOn: day, trusted: true });
      const several = `SELECT 1 FROM facts CROSS JOIN notes USING (n) WHERE predicate = ? AND ${sql}
        GROUP BY subjectKey, coalesce(scope, 'global') HAVING count(DISTINCT objectKey) > 1`;
      return database.get(several, predicate, ...values) !== undefined;
    });
  }

  /**
   * For whatever keeps data of its own about notes: the JSON of a `[path, statHash]` for each. The hash changes when its
   * note does. It is null while the note is too fresh for that to be sure.
   */
  statHashes(): string {
    const sql = "SELECT json_group_array(json_array(path, nullif(stamp, ?))) AS pairs FROM files WHERE kind = 'note'";
    return this.#store.read((database) => database.get<{ pairs: string }>(sql, UNKNOWN_STATS)!.pairs);
  }

  /** The path of every file, for the code that hides and counts them. No reply to an agent may hold a hidden one. */
  filesByVisibility(): { visible: string[]; hidden: string[] } {
    return this.#store.read((database) => ({
      visible: database.json("SELECT json_group_array(path) FROM files"),
      hidden: database.json("SELECT json_group_array(folder || name) FROM hidden_files"),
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

  /** Lends one consistent view of the properties and the tasks. */
  readLists<Result>(query: (reader: ListReader) => Result): Result {
    return this.#store.read((database) => query(new ListReader(database)));
  }

  /** Lends one consistent view of the memories that pass the filter. */
  readMemories<Result>(filter: NoteFilter, query: (reader: MemoryReader) => Result): Result {
    return this.#store.read((database) => query(new MemoryReader(database, filter)));
  }

  close(): void {
    this.#store.close();
  }
}
