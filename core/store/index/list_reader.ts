// What `list` reads of the index beyond the newest notes: other orders, counts by value, and the names in use.
import { foldName } from "../../formats/notes/mod.ts";
import type { Frontmatter } from "../../formats/notes/types.ts";
import type { Database } from "./_database.ts";
import {
  type Condition,
  countWithForm,
  isMostlyComparable,
  ofNote,
  propertyTest,
  sortableValues,
} from "./_properties.ts";
import { allFolders, conditionFor, headAt, selectRows } from "./_rows.ts";
import { selectTasks, type TaskPage, type TaskRequest } from "./_tasks.ts";
import type { NoteFilter, NoteRow, Page, SortOrder } from "./types.ts";

/** More notes than this are not sorted, but met in the order of the property's index. */
const MAX_NOTES_SORTED = 3_000;
const MAX_NAMES = 5_000;

const NEWEST_FIRST = "changed DESC, modifiedMs DESC, path";
const COLUMNS = new Map([["title", "title COLLATE NOCASE"], ["path", "path"]]);

/** `value` is folded, and `path` is one of the notes that have it. */
export interface ValueCount {
  value: string;
  count: number;
  path: string;
}

export class ListReader {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Notes that lack the property come last either way. `total` is how many pass the filter. */
  sorted(filter: NoteFilter, order: SortOrder, total: number, { limit, offset }: Page): NoteRow[] {
    const direction = order.descending ? "DESC" : "ASC";
    const column = COLUMNS.get(foldName(order.key));
    const values = sortValues(this.#database, filter, order.key);
    if (!column && total > MAX_NOTES_SORTED) return this.#inIndexOrder(filter, values, direction, { limit, offset });

    const passes = conditionFor(this.#database, filter);
    const first = (field: string): string =>
      `(SELECT ${field} FROM properties WHERE ${ofNote("notes.n", values)}
        ORDER BY +value ${direction}, text ${direction} LIMIT 1) ${direction} NULLS LAST`;
    const sorting = column ? `${column} ${direction}` : `${first("value")}, ${first("text")}`;
    const bound = [...passes.values, ...column ? [] : [...values.values, ...values.values], limit, offset];
    const clauses = `WHERE ${passes.sql} ORDER BY ${sorting}, ${NEWEST_FIRST} LIMIT ? OFFSET ?`;
    return selectRows(this.#database, clauses, ...bound);
  }

  #inIndexOrder(filter: NoteFilter, values: Condition, direction: string, { limit, offset }: Page): NoteRow[] {
    const database = this.#database;
    const passes = conditionFor(database, filter, "each note");
    // A note with several values stands at the first.
    const from = `(SELECT n AS holder, value AS sortValue, text AS sortText FROM properties WHERE ${values.sql})
      CROSS JOIN notes ON n = holder WHERE ${passes.sql} AND NOT EXISTS (
        SELECT 1 FROM properties WHERE ${ofNote("holder", values)}
          AND (+value, text) ${direction === "ASC" ? "<" : ">"} (sortValue, sortText))`;
    const bound = [...values.values, ...passes.values, ...values.values];
    const numbers = database.json<number[]>(
      `SELECT json_group_array(holder) FROM (SELECT holder FROM ${from}
        ORDER BY sortValue ${direction}, sortText ${direction}, holder ${direction} LIMIT ? OFFSET ?)`,
      ...bound,
      limit,
      offset,
    );
    const rows = numbers.flatMap((n) => selectRows(database, "WHERE n = ?", n));
    if (rows.length === limit) return rows;

    const skipped = rows.length > 0 ? offset : database.json<number>(`SELECT count(*) FROM ${from}`, ...bound);
    const lacking = `WHERE ${passes.sql}
      AND NOT EXISTS (SELECT 1 FROM properties WHERE ${ofNote("notes.n", values)})
      ORDER BY ${NEWEST_FIRST} LIMIT ? OFFSET ?`;
    const rest = [limit - rows.length, offset - skipped];
    return rows.concat(selectRows(database, lacking, ...passes.values, ...values.values, ...rest));
  }

  /** Commonest first. `tags` counts those in the text too. */
  countBy(filter: NoteFilter, key: string): ValueCount[] {
    const { sql, values } = conditionFor(this.#database, filter);
    const pairs = foldName(key) === "tags"
      ? "SELECT n AS holder, value AS held FROM labels WHERE kind = 'tag' AND ? = 'tags'"
      : "SELECT n AS holder, text AS held FROM properties WHERE key = ?";
    return this.#database.json(
      `SELECT json_group_array(json_object('value', held, 'count', uses, 'path', sample)) FROM (
        SELECT held, count(*) AS uses, min(path) AS sample FROM (${pairs}) JOIN notes ON n = holder WHERE ${sql}
        GROUP BY held ORDER BY uses DESC, held)`,
      foldName(key),
      ...values,
    );
  }

  tasks(filter: NoteFilter, request: TaskRequest): TaskPage {
    return selectTasks(this.#database, filter, request);
  }

  /** A note's properties as they were written. */
  frontmatter(path: string): Frontmatter {
    return headAt(this.#database, path).frontmatter;
  }

  /** Whether any note passes, in the archive or outside it. */
  anyPasses(filter: NoteFilter): boolean {
    const { sql, values } = conditionFor(this.#database, { ...filter, includeArchived: true });
    return this.#database.get(`SELECT 1 FROM notes WHERE ${sql}`, ...values) !== undefined;
  }

  hasKey(key: string): boolean {
    return this.#database.get("SELECT 1 FROM properties WHERE key = ?", foldName(key)) !== undefined;
  }

  /** How many notes have a date under the key that could be two days. */
  countAmbiguousDays(key: string): number {
    return countWithForm(this.#database, key, "ambiguous day");
  }

  /** How many have such a date in their names. */
  countAmbiguousNames(): number {
    return this.#database.json("SELECT count(*) FROM labels WHERE kind = 'doubt' AND value = 'day'");
  }

  /** How many have text under a key where most have a number or a day. */
  countStrayTexts(key: string): number {
    return isMostlyComparable(this.#database, key) ? countWithForm(this.#database, key, "text") : 0;
  }

  types(): string[] {
    return this.#distinct("type", "notes", "type IS NOT NULL");
  }

  tags(): string[] {
    return this.#distinct("value", "labels", "kind = 'tag'");
  }

  keys(): string[] {
    return this.#distinct("key", "properties", "1");
  }

  valuesOf(key: string): string[] {
    return this.#distinct("text", "properties", "key = ?", foldName(key));
  }

  folders(): string[] {
    return allFolders(this.#database);
  }

  #distinct(column: string, table: string, condition: string, ...values: string[]): string[] {
    const names = `SELECT DISTINCT ${column} AS name FROM ${table} WHERE ${condition} LIMIT ${MAX_NAMES}`;
    return this.#database.json(`SELECT json_group_array(name) FROM (${names})`, ...values);
  }
}

/** The rows of `properties` that place a note: those with the key that also pass the filter's conditions on it. */
function sortValues(database: Database, { where = [] }: NoteFilter, key: string): Condition {
  const ranges = where.filter(([other, , operator]) =>
    foldName(other) === foldName(key) && /^[gl]t/.test(operator ?? "")
  );
  const tests = [sortableValues(database, key), ...ranges.map(propertyTest)];
  return { sql: tests.map(({ sql }) => sql).join(" AND "), values: tests.flatMap(({ values }) => values) };
}
