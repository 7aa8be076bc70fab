// The notes, and what the reader has chosen to see of them.

/**
 * @typedef {{ path: string, title: string, type?: string, trust: string, origin: string, scope?: string,
 *   from?: string, until?: string, x: number, y: number, aliases?: string[], text?: Markup[] }} Exported
 * @typedef {string | { tag: string, children: Markup[], href?: string, note?: number, start?: number }} Markup
 * @typedef {{ note: Note, label?: string }} Neighbour
 * @typedef {Exported & { outgoing: Neighbour[], incoming: Neighbour[], degree: number, words: string }} Note
 * @typedef {{ name: string, colour: string, count: number, hidden: boolean }} Group
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @type {{ name: string, day: string, withText: boolean, colours: Record<string, string>, notes: Exported[],
 *   links: [number, number, string?][] }}
 */
export const data = JSON.parse(byId("data").textContent ?? "");

/** @param {string} text */
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

/** A line for each name, and then the path. @param {Exported} note */
const wordsOf = ({ title, aliases = [], path }) => fold(["", title, ...aliases, `/${path}`].join("\n"));

/** In the export's order, which links go by. @type {Note[]} */
export const all = data.notes.map((note) => ({ ...note, outgoing: [], incoming: [], degree: 0, words: wordsOf(note) }));
export const links = data.links.map(([from, to, label]) => ({ from: all[from], to: all[to], label }));
for (const { from, to, label } of links) {
  from.outgoing.push({ note: to, label });
  to.incoming.push({ note: from, label });
  from.degree++;
  to.degree++;
}
/** The most linked first. */
export const notes = all.toSorted((a, b) => b.degree - a.degree);

const NEUTRAL_COLOUR = "#7d8ba6";
const DAY_MS = 86_400_000;

/**
 * Sorts the notes into groups. Without colours of their own, the largest groups borrow the types'.
 * @param {(note: Note) => string} nameOf
 * @param {Record<string, string>} [colours]
 */
function colouring(nameOf, colours) {
  const spare = Object.values(data.colours).slice(1);
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const name of notes.map(nameOf)) sizes.set(name, (sizes.get(name) ?? 0) + 1);
  /** @type {Map<string, Group>} */
  const named = new Map();
  const other = { name: "other", colour: NEUTRAL_COLOUR, count: 0, hidden: false };
  for (const [name, count] of [...sizes].sort((a, b) => b[1] - a[1])) {
    const colour = colours ? colours[name] ?? NEUTRAL_COLOUR : spare.shift();
    if (colour) named.set(name, { name, colour, count, hidden: false });
    else other.count += count;
  }
  return {
    groups: [...named.values(), other].filter(({ count }) => count > 0),
    groupByNote: new Map(notes.map((note) => [note, named.get(nameOf(note)) ?? other])),
  };
}

export const colourings = {
  Type: colouring((note) => note.type ?? "no type", data.colours),
  Trust: colouring((note) => note.trust, { high: "#1fb08a", medium: "#f0a020", low: "#e5484d" }),
  Folder: colouring((note) => note.path.split("/").slice(0, -1).slice(0, 2).join("/") || "top folder"),
};

export const view = {
  colouring: colourings.Type,
  day: data.day,
  /** @type {Note[] | undefined} */
  found: undefined,
  /** @type {Note | undefined} */
  selected: undefined,
  /** @type {Note | undefined} */
  hovered: undefined,
};

/** @param {Note} note */
export const groupOf = (note) => /** @type {Group} */ (view.colouring.groupByNote.get(note));

/** @param {Note} note */
export const neighboursOf = (note) => [...note.outgoing, ...note.incoming].map(({ note }) => note);

/** @param {Note} note */
export function validityOf({ from, until }) {
  if (until && until <= view.day) return "expired";
  return from && view.day < from ? "not yet valid" : "current";
}

/**
 * The notes that hold every word, whatever its case or accents: the closest titles and aliases first, then the most linked.
 * @param {string} query
 */
export function search(query) {
  const wanted = fold(query).trim();
  if (!wanted) return undefined;
  const parts = wanted.split(/\s+/);
  const matches = notes.filter((note) => !groupOf(note).hidden && parts.every((part) => note.words.includes(part)));
  const exactTitle = matches.filter(({ words }) => words.includes(`\n${wanted}\n`));
  const titleStart = matches.filter(({ words }) => words.includes(`\n${wanted}`));
  return [...new Set([...exactTitle, ...titleStart, ...matches])];
}

/** @param {string} day */
const dayBefore = (day) => new Date(Date.parse(day) - DAY_MS).toISOString().slice(0, 10);

/** The slider's steps: today, each day on which a note starts or ends, and the day before the first of those. */
export function sliderDays() {
  const days = notes.flatMap(({ from, until }) => [from, until]).filter((day) => day !== undefined).sort();
  if (days.length > 0) days.push(dayBefore(days[0]));
  return [...new Set([...days, data.day])].sort();
}
