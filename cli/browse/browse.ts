// The full-screen list: draws it, reads a key, and does what the key says.
import { Problem, toProblem } from "../../core/base/problem.ts";
import type { Style } from "../../core/base/style.ts";
import { oneLine } from "../../core/base/text.ts";
import type { LauncherServices, ScreenEvent } from "../door.ts";
import { printable } from "../output.ts";
import { type Line, paint, type Span } from "./text.ts";
import { type Listing, View } from "./view.ts";

export interface Done {
  message: string;
  /** Absent when nothing changed. */
  takeBack?(): Promise<void>;
}

export interface Action<Value> {
  key: string;
  /** At the foot of the screen, as in `[a]ccept`. */
  hint?: string;
  help: string;
  /** When given, it acts on all that is listed and passes this, and not on the chosen row. */
  among?(value: Value): boolean;
  /** A question that must be answered with y first. */
  question?(values: Value[]): string;
  run(values: Value[]): Promise<Done>;
}

export interface Source<Value> {
  load(): Promise<Listing<Value>>;
  actions: Action<Value>[];
  /** Ends the help. */
  legend: string[];
}

type Screen = Pick<LauncherServices["screen"], "open" | "close" | "size" | "draw" | "next">;

const MAX_FILTER_LENGTH = 60;
const PIPED_WIDTH = 100;
const FAR = Number.MAX_SAFE_INTEGER;
const STEPS: Record<string, number> = { up: -1, k: -1, down: 1, j: 1, s: 1, home: -FAR, g: -FAR, end: FAR, G: FAR };
const PAGES: Record<string, number> = { pageup: -1, pagedown: 1, " ": 1 };
const MOVING_HELP = [
  ["Up, Down", "Move, as j and k do. Page Up, Page Down, Home and End go further."],
  ["Enter", "Open an item in full, or unfold a group"],
  ["Escape", "Go back, clear the filter, or fold the group"],
  ["/", "Filter by words"],
];
const LEAVING_HELP = [["z", "Take back the last decision, and then the one before"], ["q", "Quit"]];

class Browser<Value> {
  readonly #view: View<Value> = new View();
  /** With the row on which each was made. */
  readonly #decisions: (Required<Done> & { rowId?: string })[] = [];
  #status: Span = { text: "" };
  #helpText: Line[] = [];
  #isOver = false;

  constructor(private readonly source: Source<Value>, private readonly screen: Screen, private readonly style: Style) {}

  async run(first: Listing<Value>): Promise<void> {
    this.#view.update(first);
    const hints = this.source.actions.flatMap(({ hint }) => hint ?? []);
    const menu = [...hints, "[z]back", "[/]filter", "[?]help", "[q]uit"].join(" ");
    while (!this.#isOver) {
      const event = await this.#prompt([this.#status], menu);
      if (event.kind === "paste") {
        this.#status = { text: "That was pasted, or typed at once, so it was ignored.", paint: "yellow" };
      }
      if (event.kind !== "key") continue;
      this.#status = { text: "" };
      try {
        await this.#press(event.key);
      } catch (error) {
        const { message, nextStep } = toProblem(error);
        this.#status = { text: `${message} ${nextStep}`, paint: "red" };
      }
    }
  }

  async #draw(status: Line, menu: string): Promise<void> {
    const frame = this.#view.frame(await this.screen.size(), [status, [{ text: menu, paint: "dim" }]]);
    await this.screen.draw(frame.map((line) => printable(paint(line, this.style))));
  }

  async #prompt(status: Line, menu: string): Promise<ScreenEvent> {
    await this.#draw(status, menu);
    const event = await this.screen.next();
    if (event.kind === "key" && event.key === "interrupt") this.#isOver = true;
    return event;
  }

  async #press(key: string): Promise<void> {
    const view = this.#view;
    const action = this.source.actions.find((action) => action.key === key);
    if (key === "q") this.#isOver = true;
    else if (key in STEPS) view.move(STEPS[key]);
    else if (key in PAGES) view.movePages(PAGES[key]);
    else if (key === "escape" || key === "left") view.back();
    // Any other key only closes the help: the row that it would act on is out of sight.
    else if (view.page?.paragraphs === this.#helpText) view.back();
    else if (key === "enter" || key === "right") view.open();
    else if (key === "?") view.page = { paragraphs: this.#help(), top: 0 };
    else if (key === "/") await this.#editFilter();
    else if (key === "z") await this.#takeBack();
    else if (action) await this.#act(action);
  }

  #help(): Line[] {
    const keys = [...MOVING_HELP, ...this.source.actions.map(({ key, help }) => [key, help]), ...LEAVING_HELP];
    const lines = keys.map(([key, help]): Line => [{ text: key.padEnd(10), paint: "cyan" }, { text: help }]);
    this.#helpText = [...lines, [], ...this.source.legend.map((text) => [{ text }])];
    return this.#helpText;
  }

  async #editFilter(): Promise<void> {
    const view = this.#view;
    view.page = undefined;
    while (!this.#isOver) {
      const event = await this.#prompt([{ text: `Filter: ${view.filter}_` }], "Enter keeps it, and Escape clears it.");
      const key = event.kind === "key" ? event.key : "";
      if (key === "escape") view.setFilter("");
      if (["enter", "escape", "up", "down"].includes(key)) return;
      if (key === "backspace") view.setFilter([...view.filter].slice(0, -1).join(""));
      // Keys with no character have names, which are longer.
      const character = [...key].length === 1 ? key : "";
      const typed = event.kind === "paste" ? oneLine(event.text) : character;
      if (typed) view.setFilter((view.filter + typed).slice(0, MAX_FILTER_LENGTH).toWellFormed());
    }
  }

  async #confirm(question: string): Promise<boolean> {
    while (true) {
      const event = await this.#prompt([{ text: `${question} [y/N]`, paint: "yellow" }], "");
      if (event.kind !== "resize") return event.kind === "key" && event.key.toLowerCase() === "y";
    }
  }

  async #act({ among, question, run }: Action<Value>): Promise<void> {
    const view = this.#view;
    const items = among ? view.items.filter(({ value }) => among(value)) : view.row?.items ?? [];
    const values = items.map(({ value }) => value);
    if (values.length === 0) return;
    const asked = question?.(values);
    if (asked && !await this.#confirm(asked)) {
      this.#status = { text: "Nothing was changed." };
      return;
    }
    await this.#draw([{ text: "Working…" }], "");
    const { message, takeBack } = await run(values);
    if (takeBack) this.#decisions.push({ message, takeBack, rowId: view.row?.id });
    await this.#reload(message);
  }

  async #takeBack(): Promise<void> {
    const last = this.#decisions.at(-1);
    if (!last) throw new Problem("nothing_to_undo", "There is no decision to take back.", "Press ? for help.");
    await this.#draw([{ text: "Working…" }], "");
    await last.takeBack();
    this.#decisions.pop();
    await this.#reload(`Taken back: ${last.message}`, last.rowId);
  }

  async #reload(message: string, rowId?: string): Promise<void> {
    this.#view.page = undefined;
    this.#view.update(await this.source.load(), rowId);
    this.#status = { text: message, paint: "green" };
  }
}

/** How wide a list may be printed. */
export function printedWidth(): number {
  const columns = Deno.stdout.isTerminal() ? Deno.consoleSize().columns : 0;
  return columns || PIPED_WIDTH;
}

/** Returns when the user quits, with the terminal as it was. */
export async function browse<Value>(
  source: Source<Value>,
  first: Listing<Value>,
  screen: Screen,
  style: Style,
): Promise<void> {
  await screen.open();
  try {
    await new Browser(source, screen, style).run(first);
  } finally {
    await screen.close();
  }
}
