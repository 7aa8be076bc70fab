// Gives each note a cell of its own on a honeycomb, near the notes that it links to. The result is deterministic.
import { seededRandom } from "../../base/random.ts";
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
const MAX_LINK_VISITS = 6_000_000;
const MIN_ROUNDS = 30;
const MAX_ROUNDS = 600;

// The forces of the simulation, tuned by eye.
const START_WIDTH = 10;
const ATTRACTION = 3;
/** As a share of a link's length. Below a half, so that its ends never cross. */
const MAX_PULL = 0.45;
const REPULSION = 0.2;
const REPULSIONS_PER_NOTE = 4;
/** Keeps the repulsion finite when two notes are at one point. */
const SOFTENING = 0.1;
const GRAVITY = 0.02;

/** How much of a note's distance from the middle goes by its rank, and how much by where the simulation left it. */
const RANK_WEIGHT = 0.6;
const DISTANCE_WEIGHT = 0.4;
/** Where the ring of unlinked notes starts, as a multiple of the radius of the rest. */
const RING_MARGIN = 1.04;

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MAX_COLUMNS = 32_768;
/** Searches that start within a square this many cells wide share their progress. */
const REGION_WIDTH = 3;
/** A search resumes this far back, since it does not start from quite the same point as the last one. */
const RESUME_STEPS_BACK = 40;

function degreesOf(count: number, links: GraphLink[]): Uint32Array {
  const degrees = new Uint32Array(count);
  for (const { from, to } of links) {
    degrees[from]++;
    degrees[to]++;
  }
  return degrees;
}

/** A force-directed layout. `heat` scales every force, and falls from 1 to 0 over the rounds. */
class Simulation {
  readonly #random = seededRandom(1);
  readonly #xs: Float64Array;
  readonly #ys: Float64Array;
  readonly #weights: Float64Array;

  constructor(private readonly linked: number[], private readonly links: GraphLink[], degrees: Uint32Array) {
    this.#xs = Float64Array.from(degrees, () => (this.#random() - 0.5) * START_WIDTH);
    this.#ys = Float64Array.from(degrees, () => (this.#random() - 0.5) * START_WIDTH);
    // A link to a hub says little about where a note belongs.
    this.#weights = Float64Array.from(links, ({ from, to }) => 1 / Math.sqrt(degrees[from] * degrees[to]));
  }

  run(onRound: (share: number) => void): Cell[] {
    const affordableRounds = MAX_LINK_VISITS / (this.links.length + this.linked.length);
    const rounds = Math.max(MIN_ROUNDS, Math.min(MAX_ROUNDS, affordableRounds));
    for (let round = 0; round < rounds; round++) {
      onRound(round / rounds);
      const heat = 1 - round / rounds;
      this.#attract(heat);
      this.#repel(heat);
    }
    return Array.from(this.#xs, (x, note) => ({ x, y: this.#ys[note] }));
  }

  /** Each link pulls its ends together. */
  #attract(heat: number): void {
    const xs = this.#xs;
    const ys = this.#ys;
    for (let at = 0; at < this.links.length; at++) {
      const { from, to } = this.links[at];
      const dx = xs[to] - xs[from];
      const dy = ys[to] - ys[from];
      const pull = heat * Math.min(MAX_PULL, this.#weights[at] * ATTRACTION / (1 + Math.sqrt(dx * dx + dy * dy)));
      xs[from] += dx * pull;
      ys[from] += dy * pull;
      xs[to] -= dx * pull;
      ys[to] -= dy * pull;
    }
  }

  /** Each note is pushed away from a few others, picked at random. */
  #repel(heat: number): void {
    const { linked } = this;
    const xs = this.#xs;
    const ys = this.#ys;
    for (const note of linked) {
      for (let push = 0; push < REPULSIONS_PER_NOTE; push++) {
        const other = linked[Math.floor(this.#random() * linked.length)];
        const dx = xs[note] - xs[other];
        const dy = ys[note] - ys[other];
        const force = heat * REPULSION / (SOFTENING + dx * dx + dy * dy);
        xs[note] += dx * force;
        ys[note] += dy * force;
      }
      // Without a pull to the middle, groups with no link between them would drift out of sight.
      xs[note] *= 1 - heat * GRAVITY;
      ys[note] *= 1 - heat * GRAVITY;
    }
  }
}

/** Links crowd the middle, so this evens the notes out over a disc. */
function spreadOverDisc(points: Cell[], linked: number[], discRadius: number): Cell[] {
  const mean = (axis: keyof Cell): number => linked.reduce((sum, note) => sum + points[note][axis], 0) / linked.length;
  const middle = { x: mean("x"), y: mean("y") };
  const nearestFirst = linked.map((note) => {
    const x = points[note].x - middle.x;
    const y = points[note].y - middle.y;
    return { note, x, y, radius: Math.hypot(x, y) || 1 };
  }).sort((a, b) => a.radius - b.radius);
  const maxRadius = nearestFirst.at(-1)?.radius ?? 1;
  const moved: Cell[] = [];
  for (const [rank, { note, x, y, radius }] of nearestFirst.entries()) {
    const share = RANK_WEIGHT * Math.sqrt((rank + 1) / linked.length) + DISTANCE_WEIGHT * radius / maxRadius;
    moved[note] = { x: x / radius * share * discRadius, y: y / radius * share * discRadius };
  }
  return moved;
}

function cellKey(column: number, row: number): number {
  return row * MAX_COLUMNS + column;
}

/** Hands out free cells. A search resumes where the last one in its region ended, so a crowd is not quadratic. */
class Honeycomb {
  readonly #taken = new Set<number>();
  readonly #lastSteps = new Map<number, number>();

  constructor(private readonly aspect: number) {}

  /** Takes the first free cell on a spiral out from the point. */
  takeNearest({ x, y }: Cell): Cell {
    const region = cellKey(Math.round(x / REGION_WIDTH), Math.round(y / REGION_WIDTH));
    const firstStep = Math.max(0, (this.#lastSteps.get(region) ?? 0) - RESUME_STEPS_BACK);
    for (let step = firstStep;; step++) {
      const radius = Math.sqrt(step * this.aspect) / 3;
      const angle = step * GOLDEN_ANGLE;
      const row = Math.round((y + radius * Math.sin(angle)) / this.aspect);
      const shift = row % 2 === 0 ? 0 : 0.5;
      const column = Math.round(x + radius * Math.cos(angle) - shift);
      if (this.#taken.has(cellKey(column, row))) continue;
      this.#taken.add(cellKey(column, row));
      this.#lastSteps.set(region, step);
      return { x: column + shift, y: row };
    }
  }
}

/** The point of one of `count` notes on a ring around the disc, with two cells of room for each. */
function pointOnRing(index: number, count: number, discRadius: number, aspect: number): Cell {
  const innerRadius = discRadius === 0 ? 0 : discRadius * RING_MARGIN + 1;
  const depth = index * GOLDEN_ANGLE % 1;
  const radius = Math.sqrt(innerRadius ** 2 + depth * count * 2 * aspect / Math.PI);
  const angle = 2 * Math.PI * index / count;
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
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
  const discRadius = Math.sqrt(linked.length * room * aspect / Math.PI);
  const settled = new Simulation(linked, links, degrees).run(onRound);
  const points = spreadOverDisc(settled, linked, discRadius);

  const cells = new Array<Cell>(count);
  const honeycomb = new Honeycomb(aspect);
  for (const note of linked.toSorted((a, b) => degrees[b] - degrees[a])) {
    cells[note] = honeycomb.takeNearest(points[note]);
  }
  for (const [index, note] of alone.entries()) {
    cells[note] = honeycomb.takeNearest(pointOnRing(index, alone.length, discRadius, aspect));
  }
  return cells;
}
