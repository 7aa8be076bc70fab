// Tasks as rows, filtered and sorted by their own fields and by their notes' properties.
import { foldName } from "../../formats/notes/mod.ts";
import type { Task, TaskStatus } from "../../formats/notes/tasks.ts";
import type { Day } from "../../formats/notes/types.ts";
import type { Database } from "./_database.ts";
import { type Condition, orderByValues, propertyTest } from "./_properties.ts";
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
  tasks: { task: Omit<Task, "tags">; row: NoteRow }[];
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
  const sorting = sortingFor(order);
  const rows = database.json<[number, string, TaskStatus, string, Day | null, PackedRow][]>(
    `SELECT '[' || coalesce(group_concat(packed), '') || ']' FROM (
      SELECT json_array(line, mark, status, text, due, ${PACKED_ROW}) AS packed FROM ${from}
      ORDER BY ${sorting.sql}, path, line LIMIT ? OFFSET ?)`,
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

/** A tag on a task's line is that task's. Any other in its note is that of all the tasks. Nested tags count. */
function tagTest(typed: string): Condition {
  const held = `SELECT value FROM json_each(tasks.tags)
    UNION ALL SELECT value FROM labels WHERE labels.n = notes.n AND kind = 'tag of all tasks'`;
  return { sql: `EXISTS (SELECT 1 FROM (${held}) WHERE instr(value || '/', ?) = 1)`, values: [`${tagKey(typed)}/`] };
}

function sortingFor({ key, descending }: SortOrder): Condition {
  const direction = descending ? "DESC" : "ASC";
  const column = TASK_COLUMNS.get(foldName(key)) ?? NOTE_COLUMNS.get(foldName(key));
  if (column) return { sql: `${column} ${direction} NULLS LAST`, values: [] };
  return orderByValues(propertyTest([key, null, "not"]), direction);
}
