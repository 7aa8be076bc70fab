// Tasks as rows, filtered and sorted by their own fields and by their notes' properties.
import { foldName } from "../../formats/notes/mod.ts";
import type { Task, TaskStatus } from "../../formats/notes/tasks.ts";
import type { Day } from "../../formats/notes/types.ts";
import type { Database } from "./_database.ts";
import { type Condition, ofNote, propertyTest, sortableValues } from "./_properties.ts";
import { conditionFor, PACKED_ROW, type PackedRow, tagKey, toRow } from "./_rows.ts";
import type { NoteFilter, NoteRow, Page, PropertyCondition, SortOrder } from "./types.ts";

/** The keys that mean a field of the task, not a property of its note, and their columns. */
const TASK_COLUMNS = new Map([
  ["text", "tasks.folded"],
  ["status", "tasks.status"],
  ["mark", "lower(tasks.mark)"],
  ["due", "tasks.due"],
  ["line", "tasks.line"],
]);
export const TASK_FIELDS = [...TASK_COLUMNS.keys()];
const NOTE_COLUMNS = new Map([["path", "path"], ["title", "title COLLATE NOCASE"]]);

export interface TaskRequest extends Page {
  /** Without it, tasks of every status. */
  status?: TaskStatus;
  /** Without it, what is due first comes first. */
  order?: SortOrder;
}

export interface TaskPage {
  tasks: { task: Task; row: NoteRow }[];
  total: number;
}

export function isTaskField(key: string): boolean {
  return TASK_COLUMNS.has(foldName(key));
}

export function selectTasks(database: Database, filter: NoteFilter, request: TaskRequest): TaskPage {
  const { status, order = { key: "due", descending: false }, limit, offset } = request;
  const conditions = [...filter.where ?? []];
  if (status) conditions.push(["status", status]);
  const tests = [
    conditionFor(database, { ...filter, where: conditions.filter(([key]) => !isTaskField(key)) }),
    ...conditions.filter(([key]) => isTaskField(key)).map(fieldTest),
    ...(filter.tags ?? []).map(tagTest),
  ];
  const from = `tasks JOIN notes USING (n) WHERE ${tests.map(({ sql }) => sql).join(" AND ")}`;
  const values = tests.flatMap((test) => test.values);
  const sorting = sortingFor(database, order);
  const rows = database.json<[number, string, TaskStatus, string, Day | null, PackedRow][]>(
    `SELECT '[' || coalesce(group_concat(packed), '') || ']' FROM (
      SELECT json_array(line, mark, status, text, due, ${PACKED_ROW}) AS packed FROM ${from}
      ORDER BY ${sorting.sql} NULLS LAST, path, line LIMIT ? OFFSET ?)`,
    ...values,
    ...sorting.values,
    limit,
    offset,
  );
  const tasks = rows.map(([line, mark, status, text, due, packed]) => {
    return { task: { line, mark, status, text, due: due ?? undefined }, row: toRow(packed) };
  });
  return { tasks, total: database.json(`SELECT count(*) FROM ${from}`, ...values) };
}

/** The field is made to look like a row of `properties`, so that the same tests apply. */
function fieldTest(condition: PropertyCondition): Condition {
  const key = foldName(condition[0]);
  const column = TASK_COLUMNS.get(key);
  const { sql, values, isNegated } = propertyTest(condition);
  const field = `SELECT ? AS key, +${column} AS value, ${column} || '' AS text, NULL AS form`;
  const exists = `EXISTS (SELECT 1 FROM (${field}) WHERE value IS NOT NULL AND ${sql})`;
  return { sql: isNegated ? `NOT ${exists}` : exists, values: [key, ...values] };
}

/** A tag on a task is that task's. One in the note's properties, or only in its prose, is that of all its tasks. */
function tagTest(typed: string): Condition {
  const tag = tagKey(typed);
  // A nested tag counts, as does one that ends a clause.
  const isIn = (task: string): string =>
    `instr(replace(replace(replace(${task}.folded, '/', ' '), ',', ' '), '.', ' ') || ' ', ?)`;
  const word = `#${tag.replaceAll("/", " ")} `;
  const inProperties =
    "SELECT 1 FROM properties WHERE properties.n = notes.n AND key = 'tags' AND instr(text || '/', ?)";
  const onAnyTask = `SELECT 1 FROM tasks AS other WHERE other.n = notes.n AND ${isIn("other")}`;
  const sql = `(${isIn("tasks")} OR EXISTS (${inProperties}) OR NOT EXISTS (${onAnyTask}))`;
  return { sql, values: [word, `${tag}/`, word] };
}

function sortingFor(database: Database, { key, descending }: SortOrder): Condition {
  const direction = descending ? "DESC" : "ASC";
  const column = TASK_COLUMNS.get(foldName(key)) ?? NOTE_COLUMNS.get(foldName(key));
  if (column) return { sql: `${column} ${direction}`, values: [] };
  const sortable = sortableValues(database, key);
  const first = `SELECT ${descending ? "max" : "min"}(+value) FROM properties WHERE ${ofNote("notes.n", sortable)}`;
  return { sql: `(${first}) ${direction}`, values: sortable.values };
}
