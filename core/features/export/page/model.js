// The notes, and what the reader has chosen to see of them.

/**
 * @typedef {{ path: string, title: string, type?: string, trust: string, origin: string, scope?: string,
 *   from?: string, until?: string, x: number, y: number }} Exported
 * @typedef {{ note: Note, label?: string }} Neighbour
 * @typedef {Exported & { outgoing: Neighbour[], incoming: Neighbour[], degree: number, words: string }} Note
 * @typedef {{ name: string, colour: string, count: number, hidden: boolean }} Group
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @type {{ name: string, day: string, colours: Record<string, string>, notes: Exported[],
 *   links: [number, number, string?][] }}
 */
export const data = JSON.parse(byId("data").textContent ?? "");

/** @param {string} text */
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

/** @type {Note[]} */
const all = data.notes.map((note) => (
  { ...note, outgoing: [], incoming: [], degree: 0, words: fold(`${note.title}\n${note.path}`) }
));
export const links = data.links.map(([from, to, label]) => ({ from: all[from], to: all[to], label }));
for (const { from, to, label } of links) {
  from.outgoing.push({ note: to, label });
  to.incoming.push({ note: from, label });
  for (const end of [from, to]) end.degree++;
}
/** The most linked first. */
export const notes = all.toSorted((a, b) => b.degree - a.degree);

const PLAIN = "#7d8ba6";

/**
 * Sorts the notes into groups. Without colours of their own, the largest groups borrow the types'.
 * @param {(note: Note) => string} nameOf
 * @param {Record<string, string>} [colours]
 */
function colouring(nameOf, colours) {
  const [sizes, spare] = [new Map(), Object.values(data.colours).slice(1)];
  for (const note of notes) sizes.set(nameOf(note), (sizes.get(nameOf(note)) ?? 0) + 1);
  /** @type {Map<string, Group>} */
  const named = new Map();
  const other = { name: "other", colour: PLAIN, count: 0, hidden: false };
  for (const [name, count] of [...sizes].sort((a, b) => b[1] - a[1])) {
    const colour = colours ? colours[name] ?? PLAIN : spare.shift();
    if (colour) named.set(name, { name, colour, count, hidden: false });
    else other.count += count;
  }
  return {
    groups: [...named.values(), other].filter(({ count }) => count > 0),
    of: new Map(notes.map((note) => [note, named.get(nameOf(note)) ?? other])),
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
export const groupOf = (note) => /** @type {Group} */ (view.colouring.of.get(note));

/** @param {Note} note */
export const neighboursOf = (note) => [...note.outgoing, ...note.incoming].map(({ note }) => note);

/** @param {Note} note */
export function validityOf({ from, until }) {
  if (until && until <= view.day) return "expired";
  return from && view.day < from ? "not yet valid" : "current";
}

/**
 * The notes that hold every word, whatever its case or accents: the closest titles first, then the most linked.
 * @param {string} query
 */
export function search(query) {
  const wanted = fold(query).trim();
  if (!wanted) return undefined;
  const parts = wanted.split(/\s+/);
  /** @param {Note} note */
  const closeness = ({ words }) => Number(words.startsWith(`${wanted}\n`)) + Number(words.startsWith(wanted));
  return notes.filter((note) => !groupOf(note).hidden && parts.every((part) => note.words.includes(part)))
    .sort((a, b) => closeness(b) - closeness(a));
}

/** The slider's steps: today, each day on which a note starts or ends, and the eve of the first. */
export function turningDays() {
  const days = notes.flatMap(({ from, until }) => [from ?? [], until ?? []].flat()).sort();
  const eve = days.slice(0, 1).map((day) => new Date(Date.parse(day) - 86_400_000).toISOString().slice(0, 10));
  return [...new Set([...eve, ...days, data.day])].sort();
}
