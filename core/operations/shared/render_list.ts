// A result of `list` for a person, and in the `lines` format.
import type { Style } from "../../base/style.ts";
import { noteLine, singleLine, titledText } from "../../features/lines/mod.ts";
import type { Cells, ListedCount, ListedNote, ListedTask, ListNotice } from "../../features/list/mod.ts";
import { type Paging, renderPaging } from "./listing.ts";
import { renderForeignProvenance, renderProvenance, renderValue } from "./render.ts";
import { cutToFit, widthOf } from "./render_passage.ts";

/** One long value should not push every row's later cells off the screen. */
const MAX_COLUMN_WIDTH = 48;
const MIN_COLUMN_WIDTH = 10;
const GAP = "  ";

/** It has one of `notes`, `tasks` and `counts`. */
export interface ListReply extends Paging, ListNotice {
  notes?: ListedNote[];
  tasks?: ListedTask[];
  counts?: ListedCount[];
}

function nothingFound({ tasks, counts }: ListReply): string {
  if (tasks) return "No task matches.";
  return counts ? "There is nothing to count." : "No note matches.";
}

function cellPairs(cells: Cells = {}): string[] {
  return Object.entries(cells).map(([key, value]) => `${key}: ${renderValue(value)}`);
}

export function listLines(reply: ListReply): string[] {
  const { notes = [], tasks = [], counts = [], notice, total, next_offset } = reply;
  const lines = [
    ...notes.map((note) => {
      const text = note.properties ? note.title : titledText(note.title, note.content ?? "");
      return noteLine(note, [text, ...cellPairs(note.properties)].join(" | "));
    }),
    ...tasks.map((task) => {
      const remarks = [`line ${task.line}`, task.status, ...task.due ? [`due ${task.due}`] : []];
      return noteLine(task, [`${task.title}: ${task.text}`, ...cellPairs(task.properties)].join(" | "), remarks);
    }),
    ...counts.map(({ value, count }) => `${count} × ${singleLine(value)}`),
  ];
  if (lines.length === 0) lines.push(nothingFound(reply));
  if (next_offset !== undefined) lines.push(`${total - next_offset} more from offset ${next_offset}.`);
  return notice ? [singleLine(notice), ...lines] : lines;
}

/** Narrows the widest columns until a row fits. The first, with the path, stays whole. Undefined if it cannot fit. */
function narrowed(natural: number[], columns: number): number[] | undefined {
  const widths = [...natural];
  while (widths.reduce((total, width) => total + GAP.length + width) > columns) {
    const widest = Math.max(...widths.slice(1));
    if (widest <= MIN_COLUMN_WIDTH) return undefined;
    widths[widths.lastIndexOf(widest)]--;
  }
  return widths;
}

function renderTable(notes: ListedNote[], style: Style): string[] {
  const header = ["note", ...Object.keys(notes[0].properties ?? {})];
  const rows = notes.map(({ path, properties = {} }) => [path, ...Object.values(properties).map(renderValue)]);
  const widest = header.map((name, at) => rows.reduce((most, row) => Math.max(most, widthOf(row[at])), widthOf(name)));
  // In a pipe, or where a row would wrap all the same, every value stays whole.
  const fitting = style.columns ? narrowed(widest, style.columns) : undefined;
  const widths = fitting ?? widest.map((width, at) => at === 0 ? width : Math.min(MAX_COLUMN_WIDTH, width));
  const padded = (row: string[]): string[] =>
    row.map((whole, at) => {
      const cell = fitting ? cutToFit(whole, fitting[at]) : whole;
      return cell + " ".repeat(Math.max(0, widths[at] - widthOf(cell)));
    });
  const body = rows.map(padded).map(([path, ...cells], at) =>
    [style.cyan(path), ...cells, renderForeignProvenance(notes[at], style)].join(GAP).trimEnd()
  );
  return [style.bold(padded(header).join(GAP).trimEnd()), ...body];
}

function renderNotes(notes: ListedNote[], style: Style): string[] {
  if (notes[0]?.properties) return renderTable(notes, style);
  return notes.map((note) => `${style.cyan(note.path)}  ${style.bold(note.title)}  ${renderProvenance(note, style)}`);
}

function renderTask(task: ListedTask, style: Style): string {
  const place = style.cyan(`${task.path}:${task.line}`);
  const parts = [
    `[${task.mark}] ${task.text}`,
    ...cellPairs(task.properties),
    place,
    renderForeignProvenance(task, style),
  ];
  return parts.filter(Boolean).join("  ");
}

export function renderList(reply: ListReply, style: Style): string {
  const { notes = [], tasks = [], counts = [], notice } = reply;
  const countWidth = String(counts[0]?.count).length;
  const lines = [
    ...renderNotes(notes, style),
    ...tasks.map((task) => renderTask(task, style)),
    ...counts.map(({ value, count }) => `${style.dim(String(count).padStart(countWidth))}  ${singleLine(value)}`),
  ];
  if (lines.length === 0) lines.push(nothingFound(reply));
  if (notice) lines.unshift(style.yellow(notice));
  return [...lines, ...renderPaging(reply, style)].join("\n");
}
