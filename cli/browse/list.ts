// The list that `review` and `memories` show: sections of items, some of them folded into groups.
import type { Style } from "../../core/base/style.ts";
import { fold } from "../../core/store/index/words.ts";
import { type Line, paint, spread } from "./text.ts";

export interface Item<Value> {
  /** The same after the list is read again. */
  id: string;
  value: Value;
  label: Line;
  /** At the right edge: who and when. */
  aside: string;
  /** What the filter looks through, besides the label and the aside. */
  keywords: string;
  /** Paragraphs. */
  details(): Line[];
}

export interface Group<Value> {
  id: string;
  /** Takes the number of items, which a filter may lower. */
  title(count: number): string;
  aside: string;
  startsOpen?: boolean;
  items: Item<Value>[];
}

export interface Section<Value> {
  heading: string;
  entries: (Item<Value> | Group<Value>)[];
}

export interface Row<Value> {
  id: string;
  label: Line;
  aside: string;
  /** What a key on this row acts on. A heading has none. */
  items: Item<Value>[];
  kind: "heading" | "group" | "item";
  /** For an item of an open group. */
  groupId?: string;
}

/** How many of its items a folded group quotes. */
const MAX_QUOTED = 6;

function textOf(line: Line): string {
  return line.map(({ text }) => text).join("");
}

function itemRow<Value>(item: Item<Value>, groupId?: string): Row<Value> {
  const label = groupId ? [{ text: "  " }, ...item.label] : item.label;
  return { id: item.id, label, aside: item.aside, items: [item], kind: "item", groupId };
}

function groupRows<Value>({ id, title, aside }: Group<Value>, items: Item<Value>[], isOpen: boolean): Row<Value>[] {
  const label: Line = [{ text: `${isOpen ? "-" : "+"} ${title(items.length)}`, paint: "cyan" }];
  if (!isOpen) label.push({ text: `  ${items.slice(0, MAX_QUOTED).map((item) => textOf(item.label)).join(" · ")}` });
  const members = isOpen ? items.map((item) => itemRow(item, id)) : [];
  return [{ id, label, aside, items, kind: "group" }, ...members];
}

/**
 * An item passes the filter when it holds every word, whatever the case or accents. A filter opens every group.
 * `toggled` holds the groups that the user has opened or folded.
 */
export function rowsOf<Value>(sections: Section<Value>[], toggled: Set<string>, filter: string): Row<Value>[] {
  const words = fold(filter).split(/\s+/).filter(Boolean);
  function passes(item: Item<Value>): boolean {
    if (words.length === 0) return true;
    const text = fold(`${textOf(item.label)} ${item.aside} ${item.keywords}`);
    return words.every((word) => text.includes(word));
  }
  function entryRows(entry: Item<Value> | Group<Value>): Row<Value>[] {
    if (!("items" in entry)) return passes(entry) ? [itemRow(entry)] : [];
    const items = entry.items.filter(passes);
    return items.length > 0
      ? groupRows(entry, items, words.length > 0 || toggled.has(entry.id) !== Boolean(entry.startsOpen))
      : [];
  }
  return sections.flatMap(({ heading, entries }): Row<Value>[] => {
    const rows = entries.flatMap(entryRows);
    if (rows.length === 0) return [];
    const count = new Set(rows.flatMap(({ items }) => items)).size;
    const label: Line = [{ text: heading, paint: "bold" }, { text: ` (${count.toLocaleString("en")})`, paint: "dim" }];
    return [{ id: heading, label, aside: "", items: [], kind: "heading" }, ...rows];
  });
}

/** The chosen row has a mark as well as bold text, for a terminal without colour. */
export function rowLine<Value>({ label, aside, kind }: Row<Value>, isChosen: boolean, width: number): Line {
  if (kind === "heading") return spread(label, [], width);
  const shown = isChosen ? label.map((span) => ({ ...span, paint: span.paint ?? "bold" })) : label;
  const marked: Line = [{ text: isChosen ? "> " : "  ", paint: "bold" }, ...shown];
  return spread(marked, aside ? [{ text: aside, paint: "dim" }] : [], width);
}

/** For `--list`. */
export function printedList<Value>(title: string, sections: Section<Value>[], width: number, style: Style): string {
  const lines = rowsOf(sections, new Set(), "").flatMap((row) => {
    const line = paint(rowLine(row, false, width), style);
    return row.kind === "heading" ? ["", line] : [line];
  });
  return [style.bold(title), ...lines].join("\n");
}
