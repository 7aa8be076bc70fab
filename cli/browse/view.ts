// Where the user is in the list, and the lines of the screen that show it.
import { type Item, type Row, rowLine, rowsOf, type Section } from "./list.ts";
import type { ScreenSize } from "../door.ts";
import { clip, type Line, spread, wrap } from "./text.ts";

export interface Listing<Value> {
  title: string;
  sections: Section<Value>[];
}

/** The list keeps at least this share of the rows. The chosen row's details get the rest. */
const LIST_SHARE = 0.65;
const MIN_DETAIL_ROWS = 3;

function* wrapAll(paragraphs: Line[], width: number): Generator<Line> {
  for (const paragraph of paragraphs) yield* wrap(paragraph, width);
}

function filled(lines: Line[], height: number): Line[] {
  return Array.from({ length: height }, (_, at) => lines[at] ?? []);
}

function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value));
}

export class View<Value> {
  filter = "";
  /** Text that takes the list's place: an item in full, or the help. */
  page?: { paragraphs: Line[]; top: number; wrapped?: { width: number; lines: Line[] } };
  #listing: Listing<Value> = { title: "", sections: [] };
  readonly #toggled = new Set<string>();
  #rows: Row<Value>[] = [];
  #chosen = 0;
  #top = 0;
  /** How far a page key goes. */
  #pageRows = 1;

  get row(): Row<Value> | undefined {
    return this.#rows.at(this.#chosen);
  }

  /** All that pass the filter. */
  get items(): Item<Value>[] {
    return [...new Set(this.#rows.flatMap(({ items }) => items))];
  }

  /** Stays on the row of `id` if that is still there, and otherwise in the same place. */
  update(listing: Listing<Value> = this.#listing, id: string | undefined = this.row?.id): void {
    const place = this.#rows.slice(0, this.#chosen).filter(({ kind }) => kind !== "heading").length;
    this.#listing = listing;
    this.#rows = rowsOf(listing.sections, this.#toggled, this.filter);
    const same = this.#rows.findIndex((row) => row.id === id);
    if (same >= 0) this.#chosen = same;
    else this.#choose(place);
  }

  setFilter(filter: string): void {
    this.filter = filter;
    this.update();
    if (filter) this.#choose(0);
  }

  /** `place` does not count headings. */
  #choose(place: number): void {
    const choices = [...this.#rows.keys()].filter((at) => this.#rows[at].kind !== "heading");
    this.#chosen = choices[clamp(place, 0, choices.length - 1)] ?? 0;
  }

  move(rows: number): void {
    if (this.page) this.page.top = Math.max(0, this.page.top + rows);
    else this.#choose(this.#rows.slice(0, this.#chosen).filter(({ kind }) => kind !== "heading").length + rows);
  }

  movePages(pages: number): void {
    this.move(pages * this.#pageRows);
  }

  /** Opens an item, and folds or unfolds a group. */
  open(): void {
    const { row } = this;
    if (this.page) this.page = undefined;
    else if (row?.kind === "item") this.page = { paragraphs: row.items[0].details(), top: 0 };
    else if (row) this.#toggle(row.id);
  }

  #toggle(groupId: string): void {
    if (!this.#toggled.delete(groupId)) this.#toggled.add(groupId);
    this.update(this.#listing, groupId);
  }

  /** One step out: from a page, a filter or an open group. */
  back(): void {
    const groupId = this.row?.groupId ?? this.row?.id ?? "";
    if (this.page) this.page = undefined;
    else if (this.filter) this.setFilter("");
    else if (this.#rows.some((row) => row.groupId === groupId)) this.#toggle(groupId);
  }

  /** Exactly as many lines as the screen has, and none too wide. `footer` is wrapped. */
  frame({ columns, rows }: ScreenSize, footer: Line[]): Line[] {
    const bottom = [...wrapAll(footer, columns)];
    const height = Math.max(1, rows - bottom.length - 1);
    const { lines, position } = this.page
      ? this.#pageLines(this.page, columns, height)
      : this.#listLines(columns, height);
    const title: Line = [{ text: this.#listing.title, paint: "bold" }];
    if (this.filter) title.push({ text: `  filter: ${this.filter}`, paint: "yellow" });
    const top = spread(title, position ? [{ text: position, paint: "dim" }] : [], columns);
    return [top, ...filled(lines, height), ...bottom].slice(0, rows);
  }

  #pageLines(
    page: NonNullable<View<Value>["page"]>,
    width: number,
    height: number,
  ): { lines: Line[]; position: string } {
    if (page.wrapped?.width !== width) page.wrapped = { width, lines: [[], ...wrapAll(page.paragraphs, width)] };
    const { lines } = page.wrapped;
    page.top = clamp(page.top, 0, lines.length - height);
    this.#pageRows = Math.max(1, height - 1);
    const position = lines.length > height ? `line ${page.top + height} of ${lines.length}` : "";
    return { lines: lines.slice(page.top, page.top + height), position };
  }

  #listLines(width: number, height: number): { lines: Line[]; position: string } {
    const rows = this.#rows;
    if (rows.length === 0) {
      return { lines: [[], clip([{ text: this.filter && "Nothing matches." }], width)], position: "" };
    }
    let listHeight = Math.min(rows.length, Math.ceil(height * LIST_SHARE));
    if (height - listHeight < MIN_DETAIL_ROWS) listHeight = height;
    this.#pageRows = Math.max(1, listHeight - 1);
    // The row above the chosen one stays in sight, since it may be its heading.
    this.#top = clamp(
      Math.min(this.#top, this.#chosen - 1, rows.length - listHeight),
      this.#chosen - listHeight + 1,
      Infinity,
    );
    this.#top = Math.max(0, this.#top);
    const shown = rows.slice(this.#top, this.#top + listHeight);
    const lines = filled(shown.map((row) => rowLine(row, row === this.row, width)), listHeight);
    const position = rows.length > listHeight ? `row ${this.#chosen + 1} of ${rows.length}` : "";
    return { lines: [...lines, ...this.#preview(width, height - listHeight)], position };
  }

  #preview(width: number, height: number): Line[] {
    const { row } = this;
    if (!row || height === 0) return [];
    const room = height - 1;
    const lines = row.kind === "item"
      ? wrapAll(row.items[0].details(), width).take(room + 1).toArray()
      : row.items.slice(0, room + 1).map(({ label }) => clip(label, width));
    if (lines.length > room) lines.splice(room - 1, 2, clip([{ text: "… Enter shows all.", paint: "yellow" }], width));
    return [[{ text: "─".repeat(width), paint: "dim" }], ...lines];
  }
}
