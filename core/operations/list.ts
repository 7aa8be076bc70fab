import * as z from "zod";
import { formatOf } from "../change/caller.ts";
import { countValues, type ListedNote, listNotes, listTasks, noticeOn } from "../features/list/mod.ts";
import { day, types } from "../formats/notes/fields.ts";
import { TASK_STATUSES } from "../formats/notes/tasks.ts";
import { checkedFolder } from "../store/brain/paths.ts";
import type { NoteIndex } from "../store/index/mod.ts";
import { clipField } from "../store/search/clipped_summary.ts";
import { withDays } from "../store/search/day_conditions.ts";
import { operation } from "./runner/define.ts";
import { formatField } from "./shared/format.ts";
import {
  offsetField,
  page,
  pageLimitField,
  propertiesField,
  sortField,
  tagFilter,
  whereFilter,
} from "./shared/listing.ts";
import { listLines, type ListReply, renderList } from "./shared/render_list.ts";

/** More than this could never fit in an agent's reply. */
const MAX_ITEMS_FOR_AGENT = 200;

/** Gives each note the start of its text. */
function withOpenings(index: NoteIndex, notes: ListedNote[]): ListedNote[] {
  const stored = index.readMemories({ includeArchived: true }, (reader) => reader.at(notes.map(({ path }) => path)));
  const openings = new Map(stored.map(({ path, body }) => [path, clipField(body)]));
  return notes.map((note) => ({ ...note, content: openings.get(note.path) }));
}

export default operation({
  name: "list",
  summary: "List notes, newest first, or their tasks.",
  effect: "read",
  input: z.object({
    folder: z.string().optional(),
    types: types.optional(),
    tags: tagFilter.optional(),
    where: whereFilter.optional().describe("Property: value, or {gt|gte|lt|lte|not|contains: value}"),
    since: day.optional().describe("Changed since this date"),
    open_tasks: z.boolean().optional(),
    sort: sortField.optional().describe("A property; -rating descends"),
    properties: propertiesField.optional().describe("Columns to give"),
    count_by: z.string().optional().describe("A property, or tags"),
    tasks: z.enum([...TASK_STATUSES, "all"]).optional().describe("Task rows; where and sort also take due and text"),
    limit: pageLimitField,
    offset: offsetField,
    format: formatField,
  }).refine(
    ({ count_by, tasks, sort, properties }) => !count_by || !(tasks || sort || properties?.length),
    "count_by goes with neither tasks, sort nor properties.",
  ),
  positional: ["folder"],
  examples: [
    "cabecao list wiki/concepts",
    "cabecao list --where status=draft --since 2026-01-01",
    "cabecao list books --where 'rating>=6' --sort -rating --properties author,rating",
    "cabecao list --count-by status",
    "cabecao list --open-tasks",
  ],
  async run(input, { brain, caller }): Promise<ListReply> {
    const { types, tags, since, sort, properties = [], count_by, tasks, offset = 0 } = input;
    const today = brain.today();
    const folder = checkedFolder(brain, input.folder);
    const index = await brain.index();
    const where = index.readLists((reader) => withDays(reader, input.where ?? [], today));
    const filter = { folder, types, tags, since, where, openTasks: input.open_tasks || undefined };
    const unbounded = caller.kind === "user";
    const limit = unbounded ? input.limit : Math.min(input.limit, MAX_ITEMS_FOR_AGENT);
    const request = { filter, order: sort, properties, limit, offset, today };

    if (count_by) {
      const { items, total } = countValues(index, request, count_by);
      const [counts, paging] = page(items, offset, total, unbounded);
      return { counts, ...paging, ...noticeOn(index, { ...request, properties: [count_by] }, total, false) };
    }
    if (tasks) {
      const { items, total } = listTasks(index, request, tasks);
      const [rows, paging] = page(items, offset, total, unbounded);
      return { tasks: rows, ...paging, ...noticeOn(index, request, total, true) };
    }
    const { items, total } = listNotes(index, request);
    const needsOpenings = formatOf(input, caller) === "lines" && properties.length === 0;
    const [notes, paging] = page(needsOpenings ? withOpenings(index, items) : items, offset, total, unbounded);
    return { notes, ...paging, ...noticeOn(index, request, total, false) };
  },
  lines: listLines,
  render: renderList,
});
