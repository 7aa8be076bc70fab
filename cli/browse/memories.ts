// The list of `cabecao memories`, and what its keys do.
import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { takeBack } from "../../core/change/review/decide.ts";
import { listMemories, type Memory, STALE_DAYS } from "../../core/features/memory/inventory.ts";
import type { Workplace } from "../../core/features/memory/scope.ts";
import { countsAsPinned } from "../../core/formats/paths/supersession.ts";
import type { MemoryRow } from "../../core/store/index/mod.ts";
import type { Cli } from "../command.ts";
import type { Action, Done, Source } from "./browse.ts";
import { sentenceOf } from "./change_text.ts";
import type { Group, Item, Section } from "./list.ts";
import { NoteActions } from "./note_actions.ts";
import type { Line } from "./text.ts";
import type { Listing } from "./view.ts";

/** In the order in which a recall gives them. Any other type comes after these. */
const TYPE_ORDER = ["rule", "handoff", "preference", "gotcha", "procedure", "decision", "fact"];

export function authorOf({ origin }: MemoryRow): string {
  return origin === "human" ? "you" : origin.replace(/^agent:/, "");
}

export function marksOf({ row, isStale, clashes, use }: Memory): string[] {
  const marks = {
    pinned: countsAsPinned(row),
    "may clash": clashes.length > 0,
    stale: isStale,
    "never recalled": !use,
  };
  return Object.entries(marks).filter(([, applies]) => applies).map(([mark]) => mark);
}

function details({ row, date, isStale, clashes, use }: Memory): Line[] {
  const edited = row.editedBy ? `, edited by ${row.editedBy}` : "";
  const used = use
    ? `Recalled ${plural(use.count, "time")} on this machine, last on ${use.last}.`
    : "Never recalled on this machine.";
  const warnings = clashes.map((other) => `! It may clash with ${other.path}: ${sentenceOf(other)}`);
  if (isStale) warnings.push(`! Nobody has confirmed it since ${date}.`);
  return [
    [{ text: row.body || row.title }],
    ...warnings.map((text): Line => [{ text, paint: "yellow" }]),
    [{ text: `${row.path}, by ${authorOf(row)}${edited}. ${used}`, paint: "dim" }],
  ];
}

function toItem(memory: Memory): Item<Memory> {
  const { row, date } = memory;
  const marks = marksOf(memory);
  const isWarning = memory.isStale || memory.clashes.length > 0;
  const prefix: Line = marks.length > 0
    ? [{ text: `(${marks.join(", ")}) `, paint: isWarning ? "yellow" : "dim" }]
    : [];
  return {
    id: row.path,
    value: memory,
    label: [...prefix, { text: sentenceOf(row) }],
    aside: `${authorOf(row)} ${date}`,
    keywords: [row.path, row.title, row.kind, row.scope, row.body].join(" "),
    details: () => details(memory),
  };
}

function rankOfType(type: string): number {
  return TYPE_ORDER.includes(type) ? TYPE_ORDER.indexOf(type) : TYPE_ORDER.length;
}

function sectionOf(scope: string, memories: Memory[]): Section<Memory> {
  const byType = [...Map.groupBy(memories, ({ row }): string => row.kind ?? "note")];
  byType.sort(([a], [b]) => rankOfType(a) - rankOfType(b) || a.localeCompare(b));
  const entries = byType.map(([type, members]): Group<Memory> => ({
    id: `${scope} ${type}`,
    title: (count) => plural(count, type, type.replace(/y$/, "ie").replace(/is$/, "e") + "s"),
    aside: "",
    startsOpen: true,
    items: members.map(toItem),
  }));
  return { heading: scope, entries };
}

function titleOf(memories: Memory[]): string {
  if (memories.length === 0) return "Agents are told nothing yet.";
  const counts = {
    "may clash": memories.filter(({ clashes }) => clashes.length > 0).length,
    stale: memories.filter(({ isStale }) => isStale).length,
    "never recalled": memories.filter(({ use }) => !use).length,
  };
  const marked = Object.entries(counts).filter(([, count]) => count > 0).map(([mark, count]) => `${count} ${mark}`);
  return [plural(memories.length, "memory", "memories"), ...marked].join(", ");
}

function onlyOne(memories: Memory[]): MemoryRow {
  if (memories.length === 1) return memories[0].row;
  throw new Problem("usage", "That key is for one memory.", "Choose one in the group.");
}

export class Memories implements Source<Memory> {
  readonly notes: NoteActions;
  /** As of the last `load`. */
  memories: Memory[] = [];

  readonly actions: Action<Memory>[] = [
    {
      key: "c",
      hint: "[c]onfirm",
      help: "Say that it still holds, which makes it new again",
      run: (chosen) => this.#confirm(onlyOne(chosen)),
    },
    { key: "e", hint: "[e]dit", help: "Edit it in $EDITOR", run: (chosen) => this.#edit(onlyOne(chosen)) },
    { key: "f", hint: "[f]orget", help: "Move it to the archive", run: (chosen) => this.#forget(onlyOne(chosen)) },
    {
      key: "p",
      hint: "[p]in",
      help: "Pin it, so that recall always gives it, or unpin it",
      run: (chosen) => this.#pin(onlyOne(chosen)),
    },
  ];
  readonly legend: string[] = [
    `stale: nobody has written or confirmed it for ${STALE_DAYS} days.`,
    "may clash: another has much the same words, or another value for the fact.",
    "never recalled: no recall or hook on this machine has given it yet.",
    "The filter finds these marks too.",
  ];

  constructor(private readonly cli: Cli, private readonly workplace: Partial<Workplace>) {
    this.notes = new NoteActions(cli);
  }

  async load(): Promise<Listing<Memory>> {
    this.memories = await listMemories(this.cli.brain, this.workplace);
    const byScope = [...Map.groupBy(this.memories, ({ row }) => row.scope ?? "global")];
    // "global" sorts before "project:".
    byScope.sort(([a], [b]) => a.localeCompare(b));
    return { title: titleOf(this.memories), sections: byScope.map(([scope, members]) => sectionOf(scope, members)) };
  }

  #done(message: string, made: string[]): Done {
    if (made.length === 0) return { message: "The note is as it was." };
    return { message, takeBack: () => takeBack(this.cli, { accepted: [], made, released: [] }) };
  }

  async #confirm({ path }: MemoryRow): Promise<Done> {
    return this.#done(`Confirmed ${path}.`, await this.notes.confirm(path));
  }

  async #edit({ path }: MemoryRow): Promise<Done> {
    return this.#done(`Saved ${path}.`, await this.notes.edit(path));
  }

  async #forget({ path }: MemoryRow): Promise<Done> {
    return this.#done(`Forgot ${path}.`, await this.notes.forget(path));
  }

  async #pin(row: MemoryRow): Promise<Done> {
    const wanted = !countsAsPinned(row);
    return this.#done(`${wanted ? "Pinned" : "Unpinned"} ${row.path}.`, await this.notes.pin(row.path, wanted));
  }
}
