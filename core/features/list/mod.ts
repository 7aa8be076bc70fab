// What `list` gives: notes, with properties if asked; their tasks; or a count by a property's values.
import type { Day } from "../../base/dates.ts";
import { toList } from "../../base/json.ts";
import { foldName, propertyOf, wikilinkTarget } from "../../formats/notes/mod.ts";
import { TASK_STATUSES, type TaskStatus } from "../../formats/notes/tasks.ts";
import {
  comparable,
  isTaskField,
  leafValues,
  type ListReader,
  type NoteFilter,
  type NoteIndex,
  type NoteRow,
  type NoteSummary,
  type Page,
  type PropertyCondition,
  type SortOrder,
  TASK_FIELDS,
} from "../../store/index/mod.ts";
import { clipField, clippedSummary } from "../../store/search/clipped_summary.ts";
import { ambiguousDaysUnder, uncomparedSentences } from "../../store/search/uncompared_values.ts";
import {
  lowTrustBehind,
  notComparable,
  type NoticeSource,
  noticeSources,
  unknownKey,
  unknownNames,
} from "../../store/search/unknown_names.ts";

const MAX_CELL_ITEMS = 20;
/** These need no property. */
const BUILT_IN_KEYS = ["title", "path", "tags"];

export interface ListRequest extends Page {
  filter: NoteFilter;
  order?: SortOrder;
  properties?: string[];
  today: Day;
}

type Cell = string | number | boolean | null | Cell[];
export type Cells = Record<string, Cell>;

export interface ListedNote extends NoteSummary {
  updated?: Day;
  properties?: Cells;
  /** The start of its text. */
  content?: string;
}

export interface ListedTask extends NoteSummary {
  line: number;
  text: string;
  status: TaskStatus;
  mark: string;
  due: Day | null;
  properties?: Cells;
}

export interface ListedCount {
  value: string;
  count: number;
  /** A note that has the value. With `trust`, it tells where the text came from. */
  path: string;
  trust: NoteSummary["trust"];
}

export interface ListNotice {
  notice?: string;
  notice_from?: NoticeSource[];
}

export interface Listing<Item> {
  items: Item[];
  total: number;
}

export function listNotes(index: NoteIndex, request: ListRequest): Listing<ListedNote> {
  const { filter, order, limit, offset, today } = request;
  const total = index.count(filter);
  return index.readLists((reader) => {
    const rows = order ? reader.sorted(filter, order, total, request) : index.notes(filter, limit, offset);
    const items = rows.map((row) => ({
      ...clippedSummary(row, today),
      updated: row.updated ?? row.created,
      properties: cellsOf(reader, row, request.properties),
    }));
    return { items, total };
  });
}

export function listTasks(index: NoteIndex, request: ListRequest, status: TaskStatus | "all"): Listing<ListedTask> {
  return index.readLists((reader) => {
    const { tasks, total } = reader.tasks(request.filter, {
      ...request,
      status: status === "all" ? undefined : status,
    });
    const items = tasks.map(({ task, row }) => ({
      ...clippedSummary(row, request.today),
      ...task,
      text: clipField(task.text),
      due: task.due ?? null,
      properties: cellsOf(reader, row, request.properties),
    }));
    return { items, total };
  });
}

export function countValues(
  index: NoteIndex,
  { filter, limit, offset }: ListRequest,
  key: string,
): Listing<ListedCount> {
  return index.readLists((reader) => {
    const counts = reader.countBy(filter, key);
    const items = counts.slice(offset, offset + limit).map(({ value, count, path }) => {
      // The index has it in lower case.
      const written = leafValues(propertyOf(reader.frontmatter(path), key)).find((text) => comparable(text) === value);
      const shown = written === undefined ? value : wikilinkTarget(written) ?? written;
      return { value: clipField(shown), count, path, trust: index.note(path)!.trust };
    });
    return { items, total: counts.length };
  });
}

/** A sentence for each name in the request that no note has, and for values that it could not compare. */
export function noticeOn(index: NoteIndex, request: ListRequest, total: number, ofTasks: boolean): ListNotice {
  const isProperty = (key: string): boolean => !(ofTasks && isTaskField(key));
  const { filter } = request;
  const onNotes = { ...filter, where: filter.where?.filter(([key]) => isProperty(key)) };
  // Where notes passed, only one of several types can be unknown.
  const doubted = total === 0 ? onNotes : { types: filter.types };
  const sortKeys = request.order ? [request.order.key] : [];
  const keys = [...sortKeys, ...request.properties ?? []];
  const needed = keys.filter((key) => isProperty(key) && !BUILT_IN_KEYS.includes(foldName(key)));
  const fields = ofTasks ? TASK_FIELDS : [];
  const unknown = index.readLists((reader) => [
    ...unknownNames(reader, doubted, fields),
    ...needed.flatMap((key) => unknownKey(reader, key, fields) ?? []),
  ]);
  const impossible = ofTasks && total === 0
    ? filter.where?.flatMap((condition) => impossibleForTask(condition) ?? [])
    : [];
  const uncompared = index.readLists((reader) => [
    ...uncomparedSentences(reader, onNotes),
    ...sortKeys.filter(isProperty).flatMap((key) => ambiguousDaysUnder(reader, onNotes, key)),
  ]);
  const sentences = new Set([...unknown.map(({ sentence }) => sentence), ...impossible ?? [], ...uncompared]);
  return { notice: [...sentences].join(" ") || undefined, notice_from: noticeSources(lowTrustBehind(index, unknown)) };
}

/** Says why, when a task's field could never have the value. */
function impossibleForTask([key, value, comparison]: PropertyCondition): string | undefined {
  if (value === null || comparison === "not" || comparison === "contains") return undefined;
  if (foldName(key) === "due") return notComparable(value);
  if (comparison || foldName(key) !== "status") return undefined;
  if (TASK_STATUSES.some((status) => status === comparable(value))) return undefined;
  return `A task's status is one of ${TASK_STATUSES.join(", ")}, and never "${clipField(value)}".`;
}

function cellsOf(reader: ListReader, row: NoteRow, keys: string[] | undefined): Cells | undefined {
  if (!keys?.length) return undefined;
  const frontmatter = { title: row.title, path: row.path, ...reader.frontmatter(row.path) };
  return Object.fromEntries(keys.map((key) => [key, cellOf(propertyOf(frontmatter, key))]));
}

/** A value as written, but flat and short enough for a table. */
function cellOf(value: unknown): Cell {
  if (value === undefined || value === null) return null;
  if (typeof value === "number" || typeof value === "boolean") return value;
  if (typeof value === "string") return clipField(value);
  return toList(value).flatMap(leafValues).slice(0, MAX_CELL_ITEMS).map(clipField);
}
