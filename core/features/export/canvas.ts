// JSON Canvas 1.0: a card for each of the most linked notes, or of those nearest one note.
import { plural } from "../../base/style.ts";
import { type Day, validityOn } from "../../formats/notes/mod.ts";
import type { Graph, GraphLink } from "./graph.ts";
import { type Cell, layOut } from "./layout.ts";
import { TYPE_COLOURS } from "./palette.ts";
import { HASH_PLACEHOLDER } from "./save.ts";

export const CARDS = { default: 100, max: 1_000 };
const CARD = { width: 320, height: 200 };
const CELL = { width: 460, height: 320 };
const CAPTION = { width: CARD.width * 2, height: 60 };
/** With more arrows than this, a reader can follow none. */
const MAX_LINKS_PER_CARD = 3;

export interface Drawing {
  text: string;
  notes: number;
  links: number;
  /** What did not fit. */
  omitted: { notes: number; links: number };
}

/** Notes go by their index in `Graph.notes`. */
interface CardGraph {
  cards: number[];
  links: GraphLink[];
}

/** A fact that holds between two notes becomes an arrow between them, and needs no card. */
function withFactsAsArrows({ notes, links }: Graph, day: Day, centre?: number): CardGraph {
  const targetsOf = (label: string): Map<number, number> =>
    new Map(links.filter((link) => link.label === label).map(({ from, to }) => [from, to]));
  const objects = targetsOf("object");
  const arrows = new Map<number, GraphLink>();
  for (const [fact, subject] of targetsOf("subject")) {
    const object = objects.get(fact);
    if (object === undefined || fact === centre || validityOn(notes[fact], day) !== "current") continue;
    arrows.set(fact, { from: subject, to: object, label: notes[fact].predicate });
  }
  return {
    cards: [...notes.keys()].filter((note) => !arrows.has(note)),
    links: [...arrows.values(), ...links].filter(({ from, to }) => from !== to && !arrows.has(from) && !arrows.has(to)),
  };
}

/** The most linked first. Around a note: its neighbours, then theirs. */
function rankCards({ cards, links }: CardGraph, centre?: number): number[] {
  const neighbours = new Map<number, Set<number>>();
  const neighboursOf = (card: number): Set<number> => neighbours.getOrInsertComputed(card, () => new Set());
  for (const { from, to } of links) {
    neighboursOf(from).add(to);
    neighboursOf(to).add(from);
  }
  const mostLinkedFirst = (unsorted: Iterable<number>): number[] =>
    [...unsorted].sort((a, b) => neighboursOf(b).size - neighboursOf(a).size);
  if (centre === undefined) return mostLinkedFirst(cards);
  const oneStepAway = mostLinkedFirst(neighboursOf(centre));
  const twoStepsAway = mostLinkedFirst(new Set(oneStepAway.flatMap((card) => [...neighboursOf(card)])));
  return [...new Set([centre, ...oneStepAway, ...twoStepsAway])];
}

/** The links with both ends among `cards`, renumbered to indexes in that list. */
function linksAmong(cards: number[], links: GraphLink[]): GraphLink[] {
  const indexes = new Map(cards.map((note, index) => [note, index]));
  return links.flatMap((link) => {
    const from = indexes.get(link.from);
    const to = indexes.get(link.to);
    return from === undefined || to === undefined ? [] : [{ from, to, label: link.label }];
  });
}

/** Named relations first. Then each card's first link, each card's second, and so on, so that none is cut off. */
function chooseLinks(links: GraphLink[], limit: number): GraphLink[] {
  const counts = new Map<number, number>();
  function countLink(card: number): number {
    const count = (counts.get(card) ?? 0) + 1;
    counts.set(card, count);
    return count;
  }
  return links
    .map((link) => ({ link, round: link.label ? 0 : Math.min(countLink(link.from), countLink(link.to)) }))
    .sort((a, b) => a.round - b.round)
    .slice(0, limit)
    .map(({ link }) => link);
}

function facingSides(from: Cell, to: Cell): { fromSide: string; toSide: string } {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  if (Math.abs(dx) > Math.abs(dy)) {
    return dx > 0 ? { fromSide: "right", toSide: "left" } : { fromSide: "left", toSide: "right" };
  }
  return dy > 0 ? { fromSide: "bottom", toSide: "top" } : { fromSide: "top", toSide: "bottom" };
}

export function drawCanvas(graph: Graph, day: Day, limit: number, centre?: number): Drawing {
  const cardGraph = withFactsAsArrows(graph, day, centre);
  const candidates = rankCards(cardGraph, centre);
  const cards = candidates.slice(0, limit);
  const candidateLinks = linksAmong(cards, cardGraph.links);
  const links = chooseLinks(candidateLinks, cards.length * MAX_LINKS_PER_CARD);
  const cells = layOut(cards.length, links, { room: 2, aspect: CELL.height / CELL.width });

  const nodes = cards.map((note, at) => {
    const { path, kind } = graph.notes[note];
    const x = cells[at].x * CELL.width;
    const y = cells[at].y * CELL.height;
    return { id: `note-${at}`, type: "file", file: path, x, y, ...CARD, color: kind && TYPE_COLOURS[kind] };
  });
  const edges = links.map(({ from, to, label }, at) => ({
    id: `link-${at}`,
    fromNode: nodes[from].id,
    toNode: nodes[to].id,
    ...facingSides(cells[from], cells[to]),
    label,
  }));
  const caption = {
    id: HASH_PLACEHOLDER,
    type: "text",
    text: `**${nodes.length} of ${plural(candidates.length, "note")}** on ${day}, from \`cabecao export canvas\``,
    x: Math.min(0, ...nodes.map(({ x }) => x)),
    y: Math.min(0, ...nodes.map(({ y }) => y)) - CELL.height / 2,
    ...CAPTION,
  };
  const text = `${JSON.stringify({ nodes: [caption, ...nodes], edges }, null, "\t")}\n`;
  const omitted = { notes: candidates.length - nodes.length, links: candidateLinks.length - links.length };
  return { text, notes: nodes.length, links: edges.length, omitted };
}
