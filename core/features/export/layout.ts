// Gives each note a cell of its own on a honeycomb, near the notes that it links to. The same graph, the same picture.
import type { GraphLink } from "./graph.ts";

/** In cells. Every other row is shifted by half a cell. */
export interface Cell {
  x: number;
  y: number;
}

export interface Spacing {
  /** Cells for each linked note: more leaves clusters further apart. */
  room: number;
  /** A cell's height over its width, as it will be drawn. */
  aspect: number;
}

/** The work is bounded, so a larger graph gets fewer rounds rather than more time. */
const LINK_VISITS = 6_000_000;
const ROUNDS = { least: 30, most: 600 };
const PUSHES = 4;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function degreesOf(count: number, links: GraphLink[]): Uint32Array {
  const degrees = new Uint32Array(count);
  for (const { from, to } of links) for (const end of [from, to]) degrees[end]++;
  return degrees;
}

/** Links pull their ends together, and notes picked at random push each other apart, ever more gently. */
function settle(linked: number[], links: GraphLink[], degrees: Uint32Array, onRound: (share: number) => void): Cell[] {
  let seed = 1;
  const random = (): number => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const [xs, ys] = [0, 1].map(() => Float64Array.from(degrees, () => (random() - 0.5) * 10));
  // A link to a hub says little about where a note belongs.
  const weights = Float64Array.from(links, ({ from, to }) => 1 / Math.sqrt(degrees[from] * degrees[to]));
  const rounds = Math.max(ROUNDS.least, Math.min(ROUNDS.most, LINK_VISITS / (links.length + linked.length)));
  for (let round = 0; round < rounds; round++) {
    onRound(round / rounds);
    const heat = 1 - round / rounds;
    for (let at = 0; at < links.length; at++) {
      const { from, to } = links[at];
      const [dx, dy] = [xs[to] - xs[from], ys[to] - ys[from]];
      const pull = heat * Math.min(0.45, weights[at] * 3 / (1 + Math.sqrt(dx * dx + dy * dy)));
      xs[from] += dx * pull, ys[from] += dy * pull;
      xs[to] -= dx * pull, ys[to] -= dy * pull;
    }
    for (const note of linked) {
      for (let push = 0; push < PUSHES; push++) {
        const other = linked[Math.floor(random() * linked.length)];
        const [dx, dy] = [xs[note] - xs[other], ys[note] - ys[other]];
        const force = heat * 0.2 / (0.1 + dx * dx + dy * dy);
        xs[note] += dx * force, ys[note] += dy * force;
      }
      // Without a pull to the middle, groups with no link between them would drift out of sight.
      xs[note] *= 1 - heat * 0.02, ys[note] *= 1 - heat * 0.02;
    }
  }
  return Array.from(degrees, (_, note) => ({ x: xs[note], y: ys[note] }));
}

/** Fills a disc of this radius. Links crowd the middle, so a note's distance from it goes mostly by its rank. */
function spread(points: Cell[], linked: number[], reach: number): Cell[] {
  const mean = (axis: keyof Cell): number => linked.reduce((sum, note) => sum + points[note][axis], 0) / linked.length;
  const middle = { x: mean("x"), y: mean("y") };
  const outward = linked.map((note) => ({ note, x: points[note].x - middle.x, y: points[note].y - middle.y }))
    .map((point) => ({ ...point, radius: Math.hypot(point.x, point.y) || 1 })).sort((a, b) => a.radius - b.radius);
  const moved: Cell[] = [];
  for (const [rank, { note, x, y, radius }] of outward.entries()) {
    const share = 0.6 * Math.sqrt((rank + 1) / outward.length) + 0.4 * radius / outward.at(-1)!.radius;
    moved[note] = { x: x / radius * share * reach, y: y / radius * share * reach };
  }
  return moved;
}

/** Hands out free cells. A search goes on where the last one from that cell ended, so a crowd is not quadratic. */
class Honeycomb {
  readonly #taken = new Set<number>();
  readonly #searched = new Map<number, number>();

  constructor(private readonly aspect: number) {}

  nearest({ x, y }: Cell): Cell {
    const keyOf = (column: number, row: number): number => row * 32_768 + column;
    const start = keyOf(Math.round(x / 3), Math.round(y / 3));
    for (let step = Math.max(0, (this.#searched.get(start) ?? 0) - 40);; step++) {
      const [radius, angle] = [Math.sqrt(step * this.aspect) / 3, step * GOLDEN_ANGLE];
      const row = Math.round((y + radius * Math.sin(angle)) / this.aspect);
      const shift = (row & 1) / 2;
      const column = Math.round(x + radius * Math.cos(angle) - shift);
      if (this.#taken.has(keyOf(column, row))) continue;
      this.#taken.add(keyOf(column, row));
      this.#searched.set(start, step);
      return { x: column + shift, y: row };
    }
  }
}

/** Notes with no link form a ring around the rest, in the order given. */
export function layOut(
  count: number,
  links: GraphLink[],
  { room, aspect }: Spacing,
  onRound: (share: number) => void = () => {},
): Cell[] {
  const degrees = degreesOf(count, links);
  const { linked = [], alone = [] } = Object.groupBy(degrees.keys(), (note) => degrees[note] ? "linked" : "alone");
  const reach = Math.sqrt(linked.length * room * aspect / Math.PI);
  const points = spread(settle(linked, links, degrees, onRound), linked, reach);
  const [cells, honeycomb] = [new Array<Cell>(count), new Honeycomb(aspect)];
  for (const note of linked.toSorted((a, b) => degrees[b] - degrees[a])) cells[note] = honeycomb.nearest(points[note]);
  const inner = reach && reach * 1.04 + 1;
  for (const [at, note] of alone.entries()) {
    const radius = Math.sqrt(inner ** 2 + (at * GOLDEN_ANGLE % 1) * alone.length * 2 * aspect / Math.PI);
    const angle = 2 * Math.PI * at / alone.length;
    cells[note] = honeycomb.nearest({ x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
  }
  return cells;
}
