// JSON Canvas 1.0: a card for each of the most linked notes, or of those nearest one note.
import { plural } from "../../base/style.ts";
import { type Day, validityOn } from "../../formats/notes/mod.ts";
import type { Graph, GraphLink } from "./graph.ts";
import { type Cell, layOut } from "./layout.ts";
import { TYPE_COLOURS } from "./palette.ts";
import { BLANK_SEAL } from "./save.ts";

export const CARDS = { usual: 100, most: 1_000 };
const CARD = { width: 320, height: 200 };
const CELL = { width: 460, height: 320 };
/** More arrows than this for each card and nothing can be followed. */
const LINKS_A_CARD = 3;

export interface Drawing {
  text: string;
  notes: number;
  links: number;
  /** What did not fit. */
  omitted: { notes: number; links: number };
}

/** A fact that holds between two notes becomes an arrow between them, and needs no card. */
function withFactsAsArrows({ notes, links }: Graph, day: Day, centre?: number): [cards: number[], GraphLink[]] {
  const side = (label: string): Map<number, number> =>
    new Map(links.filter((link) => link.label === label).map(({ from, to }) => [from, to]));
  const [subjects, objects] = [side("subject"), side("object")];
  const isArrow = (at: number): boolean =>
    at !== centre && subjects.has(at) && objects.has(at) && validityOn(notes[at], day) === "current";
  const arrows = [...subjects.keys()].filter(isArrow)
    .map((at) => ({ from: subjects.get(at)!, to: objects.get(at)!, label: notes[at].predicate }));
  return [
    [...notes.keys()].filter((at) => !isArrow(at)),
    [...arrows, ...links].filter(({ from, to }) => from !== to && !isArrow(from) && !isArrow(to)),
  ];
}

/** The most linked first. Around a note: its neighbours, then theirs. */
function ranked(cards: number[], links: GraphLink[], centre?: number): number[] {
  const neighbours = new Map(cards.map((card) => [card, new Set<number>()]));
  for (const { from, to } of links) neighbours.get(from)!.add(to), neighbours.get(to)!.add(from);
  const byLinks = (some: number[]): number[] => some.sort((a, b) => neighbours.get(b)!.size - neighbours.get(a)!.size);
  if (centre === undefined) return byLinks(cards);
  const near = byLinks([...neighbours.get(centre)!]);
  return [...new Set([centre, ...near, ...byLinks([...new Set(near.flatMap((card) => [...neighbours.get(card)!]))])])];
}

/** Named relations first. Then each card's first link, each card's second, and so on, so that none is cut off. */
function mostTelling(links: GraphLink[], most: number): GraphLink[] {
  const counts = new Map<number, number>();
  const next = (card: number): number => counts.set(card, (counts.get(card) ?? 0) + 1).get(card)!;
  return links.map((link) => ({ link, turn: link.label ? 0 : Math.min(next(link.from), next(link.to)) }))
    .sort((a, b) => a.turn - b.turn).slice(0, most).map(({ link }) => link);
}

function facingSides(from: Cell, to: Cell): { fromSide: string; toSide: string } {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const sides = Math.abs(dx) > Math.abs(dy) ? ["right", "left"] : ["bottom", "top"];
  const [fromSide, toSide] = (Math.abs(dx) > Math.abs(dy) ? dx : dy) > 0 ? sides : sides.reverse();
  return { fromSide, toSide };
}

export function drawCanvas(graph: Graph, day: Day, limit: number, centre?: number): Drawing {
  const [cards, allLinks] = withFactsAsArrows(graph, day, centre);
  const candidates = ranked(cards, allLinks, centre);
  const places = new Map(candidates.slice(0, limit).map((note, at) => [note, at]));
  const among = allLinks.filter(({ from, to }) => places.has(from) && places.has(to))
    .map(({ from, to, label }) => ({ from: places.get(from)!, to: places.get(to)!, label }));
  const links = mostTelling(among, places.size * LINKS_A_CARD);
  const cells = layOut(places.size, links, { room: 2, aspect: CELL.height / CELL.width });

  const nodes = [...places].map(([note, at]) => {
    const { path, kind } = graph.notes[note];
    const [x, y] = [cells[at].x * CELL.width, cells[at].y * CELL.height];
    return { id: `note-${at}`, type: "file", file: path, x, y, ...CARD, color: kind && TYPE_COLOURS[kind] };
  });
  const edges = links.map(({ from, to, label }, at) => (
    { id: `link-${at}`, fromNode: nodes[from].id, toNode: nodes[to].id, ...facingSides(cells[from], cells[to]), label }
  ));
  const omitted = { notes: candidates.length - nodes.length, links: among.length - links.length };
  const caption = {
    id: BLANK_SEAL,
    type: "text",
    text: `**${nodes.length} of ${plural(candidates.length, "note")}** on ${day}, from \`cabecao export canvas\``,
    x: Math.min(0, ...nodes.map(({ x }) => x)),
    y: Math.min(0, ...nodes.map(({ y }) => y)) - CELL.height / 2,
    width: CARD.width * 2,
    height: 60,
  };
  const text = `${JSON.stringify({ nodes: [caption, ...nodes], edges }, null, "\t")}\n`;
  return { text, notes: nodes.length, links: edges.length, omitted };
}
