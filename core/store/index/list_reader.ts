// What `list` reads of the index beyond the newest notes: other orders, counts by value, and the names in use.
import { foldName } from "../../formats/notes/mod.ts";
import type { Frontmatter } from "../../formats/notes/types.ts";
import { type Database, IS_UNCOMPARABLE } from "./_database.ts";
import { type Condition, type Form, ofNote, orderByValues, propertyTest, SORTED_KINDS } from "./_properties.ts";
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
    const values = sortValues(filter, order.key);
    if (!column && total > MAX_NOTES_SORTED) return this.#inIndexOrder(filter, values, direction, { limit, offset });

    const passes = conditionFor(this.#database, filter);
    const sorting = column ? { sql: `${column} ${direction}`, values: [] } : orderByValues(values, direction);
    const clauses = `WHERE ${passes.sql} ORDER BY ${sorting.sql}, ${NEWEST_FIRST} LIMIT ? OFFSET ?`;
    return selectRows(this.#database, clauses, ...passes.values, ...sorting.values, limit, offset);
  }

  /** Goes through the values of each kind in turn, and then through the notes that have none. */
  #inIndexOrder(filter: NoteFilter, sortable: Condition, direction: string, { limit, offset }: Page): NoteRow[] {
    const database = this.#database;
    const rows: NoteRow[] = [];
    let unplaced = conditionFor(database, filter, "each note");
    let toSkip = offset;
    for (const kind of SORTED_KINDS) {
      const values = { ...sortable, sql: `${sortable.sql} AND ${kind}` };
      // A note with several values stands at the first.
      const from = `(SELECT n AS holder, value AS sortValue, text AS sortText FROM properties WHERE ${values.sql})
        CROSS JOIN notes ON n = holder WHERE ${unplaced.sql} AND NOT EXISTS (
          SELECT 1 FROM properties WHERE ${ofNote("holder", values)}
            AND (+value, text) ${direction === "ASC" ? "<" : ">"} (sortValue, sortText))`;
      const bound = [...values.values, ...unplaced.values, ...values.values];
      const numbers = database.json<number[]>(
        `SELECT json_group_array(holder) FROM (SELECT holder FROM ${from}
          ORDER BY sortValue ${direction}, sortText ${direction}, holder ${direction} LIMIT ? OFFSET ?)`,
        ...bound,
        limit - rows.length,
        toSkip,
      );
      for (const n of numbers) rows.push(...selectRows(database, "WHERE n = ?", n));
      if (rows.length === limit) return rows;

      const isAllSkipped = toSkip > 0 && numbers.length === 0;
      toSkip = isAllSkipped ? toSkip - database.json<number>(`SELECT count(*) FROM ${from}`, ...bound) : 0;
      unplaced = {
        sql: `${unplaced.sql} AND NOT EXISTS (SELECT 1 FROM properties WHERE ${ofNote("notes.n", values)})`,
        values: [...unplaced.values, ...values.values],
      };
    }
    const lacking = `WHERE ${unplaced.sql} ORDER BY ${NEWEST_FIRST} LIMIT ? OFFSET ?`;
    return rows.concat(selectRows(database, lacking, ...unplaced.values, limit - rows.length, toSkip));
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

  /** How many notes have a value of this form under the key, and pass the filter's conditions on all else. */
  countUncomparable(filter: NoteFilter, key: string, form: NonNullable<Form>): number {
    const where = filter.where?.filter(([other]) => foldName(other) !== foldName(key));
    const passes = conditionFor(this.#database, { ...filter, where }, "each note");
    const holders = `SELECT DISTINCT n AS holder FROM properties INDEXED BY uncomparable_values
      WHERE key = ? AND form = ? AND ${IS_UNCOMPARABLE}`;
    const sql = `SELECT count(*) FROM (${holders}) CROSS JOIN notes ON n = holder WHERE ${passes.sql}`;
    return this.#database.json(sql, foldName(key), form, ...passes.values);
  }

  /** How many notes have a date in their names that could be two days. */
  countAmbiguousNames(): number {
    return this.#database.json("SELECT count(*) FROM labels WHERE kind = 'doubt' AND value = 'day'");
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
function sortValues({ where = [] }: NoteFilter, key: string): Condition {
  const ranges = where.filter(([other, , operator]) =>
    foldName(other) === foldName(key) && /^[gl]t/.test(operator ?? "")
  );
  const tests = [propertyTest([key, null, "not"]), ...ranges.map(propertyTest)];
  return { sql: tests.map(({ sql }) => sql).join(" AND "), values: tests.flatMap(({ values }) => values) };
}
