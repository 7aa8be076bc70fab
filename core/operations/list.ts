import * as z from "zod";
import { day, types } from "../formats/notes/fields.ts";
import { checkedFolder } from "../store/brain/paths.ts";
import { clipField, clippedSummary } from "../store/search/clipped_summary.ts";
import { operation } from "./runner/define.ts";
import { offsetField, page, pageLimitField, renderPaging, tagFilter, whereFilter } from "./shared/listing.ts";
import { renderProvenance } from "./shared/render.ts";
import { formatField } from "./shared/format.ts";
import { noteLine, titledText } from "../features/lines/mod.ts";
import { formatOf } from "../change/caller.ts";
import type { NoteIndex, NoteRow } from "../store/index/mod.ts";

/** More than this could never fit in an agent's reply. */
const MAX_NOTES_FOR_AGENT = 200;

/** The start of each note's text, by path. */
function openingsOf(index: NoteIndex, rows: NoteRow[]): Map<string, string> {
  const notes = index.readMemories({ includeArchived: true }, (reader) => reader.at(rows.map(({ path }) => path)));
  return new Map(notes.map(({ path, body }) => [path, clipField(body)]));
}

export default operation({
  name: "list",
  summary: "List notes, newest first.",
  effect: "read",
  input: z.object({
    folder: z.string().optional(),
    types: types.optional(),
    tags: tagFilter.optional(),
    where: whereFilter.optional().describe("Frontmatter values"),
    since: day.optional().describe("Changed since this date"),
    open_tasks: z.boolean().optional(),
    limit: pageLimitField,
    offset: offsetField,
    format: formatField,
  }),
  positional: ["folder"],
  examples: [
    "cabecao list wiki/concepts",
    "cabecao list --where status=draft --since 2026-01-01",
    "cabecao list --open-tasks",
  ],
  async run({ folder, open_tasks, limit, offset = 0, format, ...rest }, { brain, caller }) {
    const filter = { ...rest, folder: checkedFolder(brain, folder), openTasks: open_tasks || undefined };
    const index = await brain.index();
    const today = brain.today();
    const unbounded = caller.kind === "user";
    const rows = index.notes(filter, unbounded ? limit : Math.min(limit, MAX_NOTES_FOR_AGENT), offset);
    const texts = formatOf({ format }, caller) === "lines" ? openingsOf(index, rows) : undefined;
    const shown = rows.map((row) => ({
      ...clippedSummary(row, today),
      updated: row.updated ?? row.created,
      content: texts?.get(row.path),
    }));
    const [notes, paging] = page(shown, offset, index.count(filter), unbounded);
    return { notes, ...paging };
  },
  lines({ notes, total, next_offset }): string[] {
    const lines = notes.map((note) => noteLine(note, titledText(note.title, note.content ?? "")));
    if (next_offset !== undefined) lines.push(`${total - next_offset} more from offset ${next_offset}.`);
    return lines.length > 0 ? lines : ["No note matches."];
  },
  render(result, style): string {
    const lines = result.notes.map((note) =>
      `${style.cyan(note.path)}  ${style.bold(note.title)}  ${renderProvenance(note, style)}`
    );
    return [...lines, ...renderPaging(result, style)].join("\n") || "No note matches.";
  },
});
