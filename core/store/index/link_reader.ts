// What search reads of the links around a note. Nothing here costs more for a note with many links.
import { keysLeadingTo } from "../../formats/notes/mod.ts";
import type { Day, Link } from "../../formats/notes/types.ts";
import type { Database } from "./_database.ts";
import { entityKey } from "./_extract.ts";
import { entityPath } from "./_facts.ts";
import { createResolver, type Resolver, selectLinks } from "./_links.ts";
import { conditionFor } from "./_rows.ts";

export interface ResolvedLink extends Pick<Link, "target" | "line" | "property"> {
  from: string;
  to: string;
}

/** A current fact about a note, and the note on its other side. `out` when the first is its subject. */
export interface FactLink {
  direction: "out" | "in";
  predicate: string;
  other: string;
}

export class LinkReader {
  readonly #database: Database;
  readonly #resolve: Resolver;

  constructor(database: Database) {
    this.#database = database;
    this.#resolve = createResolver(database);
  }

  /** Those of these folded names that some note outside the archive has. */
  named(names: string[], limit: number): [name: string, path: string][] {
    const sql = `SELECT json_group_array(json_array(name, path)) FROM (
      SELECT labels.value AS name, notes.path FROM json_each(?) AS wanted
      CROSS JOIN labels ON kind = 'name' AND labels.value = wanted.value CROSS JOIN notes USING (n)
      WHERE NOT archived LIMIT ?)`;
    return this.#database.json(sql, JSON.stringify(names), limit);
  }

  /** The first links of a note that lead to another file. */
  outgoing(path: string, limit: number): ResolvedLink[] {
    return selectLinks(this.#database, `path = ? LIMIT ${limit}`, path).flatMap((link) => {
      const to = this.#resolve(link, path);
      return to && to !== path ? [{ ...link, from: path, to }] : [];
    });
  }

  /** The numbers of some notes that may link to this one, those indexed last first. */
  someLinking(path: string, limit: number): number[] {
    const sql = "SELECT json_group_array(n) FROM (SELECT DISTINCT n FROM links WHERE key = ? ORDER BY n DESC LIMIT ?)";
    return keysLeadingTo(path).flatMap((key) => this.#database.json<number[]>(sql, key, limit));
  }

  /** The links to a note from the notes with these numbers. */
  incoming(path: string, numbers: number[]): ResolvedLink[] {
    const condition = `key IN (SELECT value FROM json_each(?)) AND links.n IN (SELECT value FROM json_each(?))
      AND path != ?`;
    const keys = JSON.stringify(keysLeadingTo(path));
    return selectLinks(this.#database, condition, keys, JSON.stringify(numbers), path)
      .filter((link) => this.#resolve(link, link.path) === path)
      .map((link) => ({ ...link, from: link.path, to: path }));
  }

  /** How many links a note holds. */
  linkCount(n: number): number {
    return this.#database.json("SELECT coalesce(max(position) + 1, 0) FROM links WHERE n = ?", n);
  }

  /** The line of the file on which a note's body starts. */
  firstBodyLine(n: number): number {
    const sql = "SELECT 1 + length(head) - length(replace(head, char(10), '')) FROM texts WHERE n = ?";
    return this.#database.json(sql, n);
  }

  /** Some of the trusted facts that hold on the day and name this note on one side and another note on the other. */
  facts(path: string, names: string[], day: Day, limit: number): FactLink[] {
    const database = this.#database;
    const { sql, values } = conditionFor(database, { currentOn: day, trusted: true });
    const keys = JSON.stringify(names.map(entityKey));
    return [["subject", "object"], ["object", "subject"]].flatMap(([near, far]) => {
      const rows = database.json<[string, string, string, string][]>(
        `SELECT json_group_array(json_array(path, predicate, ${near}, ${far})) FROM (
          SELECT * FROM facts CROSS JOIN notes USING (n)
          WHERE ${near}Key IN (SELECT value FROM json_each(?)) AND ${sql} LIMIT ?)`,
        keys,
        ...values,
        limit,
      );
      return rows.flatMap(([factPath, predicate, nearName, farName]): FactLink[] => {
        const other = entityPath(database, farName, factPath);
        const isAboutNote = entityPath(database, nearName, factPath) === path;
        return other && isAboutNote ? [{ direction: near === "subject" ? "out" : "in", predicate, other }] : [];
      });
    });
  }

  /** A note's file name, title and aliases, folded. */
  namesOf(n: number): string[] {
    return this.#database.json("SELECT json_group_array(value) FROM labels WHERE n = ? AND kind = 'name'", n);
  }
}
