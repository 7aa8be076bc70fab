// The notes around one note: by links, relations, facts, supersession and unlinked mentions.
import { foldName, validityOn } from "../../formats/notes/mod.ts";
import type { Day, Validity } from "../../formats/notes/types.ts";
import { comparePaths, type NoteIndex, type NoteRow } from "../index/mod.ts";
import { findPhrase, terms } from "./mod.ts";

export const EDGE_KINDS = ["relation", "fact", "supersession", "wikilink", "mention"] as const;
export const VALIDITY_ORDER: Validity[] = ["current", "not_yet_valid", "expired"];
const DIRECTION_ORDER = ["out", "in"] as const;

const MAX_MENTIONS = 200;
/** How many direct neighbours are followed a step further. */
const MAX_FOLLOWED = 40;
const WORDS_READ_FOR_MENTIONS = 3_000;
const MAX_NAME_WORDS = 5;
const CHARACTERS_READ_FOR_MENTIONS = 10 * WORDS_READ_FOR_MENTIONS;
const MAX_NAMES_SEARCHED = 10;
const MIN_NAME_LENGTH = 3;
const MIN_IDEOGRAPHIC_NAME_LENGTH = 2;

interface Edge {
  path: string;
  kind: typeof EDGE_KINDS[number];
  /** A relation's name, a fact's predicate, `supersedes`, or else the kind. */
  relation: string;
  direction: typeof DIRECTION_ORDER[number];
  /** The fact that makes the edge. */
  fact?: NoteRow;
}

export interface Neighbor extends Edge {
  row: NoteRow;
  /** The fact's where there is one, else the note's. */
  validity: Validity;
  /** The direct neighbour through which it is reached. */
  via?: string;
}

export interface GraphRequest {
  path: string;
  /** The note's text, for the names that it mentions. */
  body: string;
  depth: number;
  /** The properties that are typed relations in this brain. */
  relations: readonly string[];
  /** Kinds or relations to keep; none keeps all. */
  only: string[];
  day: Day;
}

/** The notes around one, nearest and most current first. */
export function neighborsOf(index: NoteIndex, request: GraphRequest): Neighbor[] {
  const { path, only, relations } = request;
  const linked = edgesOf(index, path, relations);
  const wantsMentions = only.length === 0 || only.includes("mention");
  const mentioned = wantsMentions ? mentionsOf(index, request, linked) : [];
  const direct = toNeighbors(index, [...linked, ...mentioned], path, request);
  if (request.depth < 2) return direct;

  const seen = new Set([path, ...direct.map((neighbor) => neighbor.path)]);
  const followed = new Set(direct.filter(({ kind }) => kind !== "mention").map((neighbor) => neighbor.path));
  const further: Neighbor[] = [];
  for (const via of [...followed].slice(0, MAX_FOLLOWED)) {
    const unseen = edgesOf(index, via, relations).filter((edge) => !seen.has(edge.path));
    for (const neighbor of toNeighbors(index, unseen, via, request)) {
      seen.add(neighbor.path);
      further.push({ ...neighbor, via });
    }
  }
  return direct.concat(further.sort(byImportance));
}

/** The edges that were asked for and lead to another note, each once, with that note. */
function toNeighbors(index: NoteIndex, edges: Edge[], from: string, { only, day }: GraphRequest): Neighbor[] {
  const isWanted = (edge: Edge): boolean =>
    only.length === 0 || only.includes(edge.kind) || only.includes(foldName(edge.relation));
  const keyOf = (edge: Edge): string => [edge.path, edge.relation, edge.direction, edge.fact?.path].join("\0");
  const kept = edges.filter((edge) => edge.path !== from && isWanted(edge));
  const distinct = new Map(kept.map((edge) => [keyOf(edge), edge]));
  const rows = index.notesAt(kept.map((edge) => edge.path), {});
  const neighbors: Neighbor[] = [];
  for (const edge of distinct.values()) {
    const row = rows.get(edge.path);
    if (row) neighbors.push({ ...edge, row, validity: validityOn(edge.fact ?? row, day) });
  }
  return neighbors.sort(byImportance);
}

function edgesOf(index: NoteIndex, path: string, relations: readonly string[]): Edge[] {
  return [
    ...index.outgoing(path).map((link) => linkEdge(link, "out", relations)),
    ...index.backlinks(path).links.map((link) => linkEdge(link, "in", relations)),
    ...factEdges(index, path, "subject"),
    ...factEdges(index, path, "object"),
  ];
}

function linkEdge(
  { path, property = "" }: { path: string; property?: string },
  direction: Edge["direction"],
  relations: readonly string[],
): Edge {
  // Either side may declare a supersession; the edge always runs from the new note to the old.
  if (property === "supersedes") return { path, kind: "supersession", relation: "supersedes", direction };
  if (property === "superseded_by") {
    return { path, kind: "supersession", relation: "supersedes", direction: direction === "out" ? "in" : "out" };
  }
  if (relations.includes(property)) return { path, kind: "relation", relation: property, direction };
  const kind = property === "subject" || property === "object" ? "fact" : "wikilink";
  return { path, kind, relation: kind, direction };
}

/** To each fact about the note, and through it to the note on its other side. */
function factEdges(index: NoteIndex, path: string, side: "subject" | "object"): Edge[] {
  return index.facts({ [side]: `/${path}` }).flatMap(({ row, fact }): Edge[] => {
    const other = index.entity(side === "subject" ? fact.object : fact.subject, row.path);
    const toFact: Edge = { path: row.path, kind: "fact", relation: "fact", direction: "in" };
    if (!other) return [toFact];
    const direction = side === "subject" ? "out" : "in";
    return [{ path: other, kind: "fact", relation: fact.predicate, direction, fact: row }, toFact];
  });
}

/** Notes that name this one, or that it names, with no link between them in that direction. */
function mentionsOf(index: NoteIndex, { path, body }: GraphRequest, linked: Edge[]): Edge[] {
  const linkedPaths = (direction: Edge["direction"]): Set<string> =>
    new Set(linked.filter((edge) => edge.direction === direction).map((edge) => edge.path));
  const linkedIn = linkedPaths("in");
  const names = index.namesOf(path).filter(isDistinctive).slice(0, MAX_NAMES_SEARCHED);
  // Those that link here are dropped below, so that many more are asked for.
  const mentioning = names.flatMap((name) => findPhrase(index, name, MAX_MENTIONS + linkedIn.size));
  const mentioned = index.namedAny(runsOfWords(body)).filter((other) => index.namesOf(other).some(isDistinctive));
  return [
    ...mentionEdges(mentioning.map((row) => row.path), "in", linkedIn),
    ...mentionEdges(mentioned, "out", linkedPaths("out")),
  ];
}

function mentionEdges(paths: string[], direction: Edge["direction"], linked: Set<string>): Edge[] {
  const unlinked = paths.filter((path) => !linked.has(path)).slice(0, MAX_MENTIONS);
  return unlinked.map((path) => ({ path, kind: "mention", relation: "mention", direction }));
}

/** False for a name that text would hold by chance: a short one, a number or a stop word. */
function isDistinctive(name: string): boolean {
  // The Chinese, Japanese and Korean blocks start at U+2E80.
  const minLength = /^[\0-\u2e7f]/.test(name) ? MIN_NAME_LENGTH : MIN_IDEOGRAPHIC_NAME_LENGTH;
  return name.length >= minLength && /\p{L}/u.test(name) && terms(name).length > 0;
}

/** Every run of a few words near the start of a text, each of which may be a note's name. */
function runsOfWords(body: string): string[] {
  const opening = foldName(body.slice(0, CHARACTERS_READ_FOR_MENTIONS));
  const tokens = opening.match(/[\p{L}\p{N}\p{M}-]+|[^\s*_]|\n/gu) ?? [];
  const runs: string[] = [];
  for (let start = 0; start < Math.min(tokens.length, WORDS_READ_FOR_MENTIONS); start++) {
    for (let count = 1; count <= MAX_NAME_WORDS; count++) runs.push(tokens.slice(start, start + count).join(" "));
  }
  return runs.filter((run) => run.length >= MIN_NAME_LENGTH);
}

function byImportance(a: Neighbor, b: Neighbor): number {
  return VALIDITY_ORDER.indexOf(a.validity) - VALIDITY_ORDER.indexOf(b.validity) ||
    EDGE_KINDS.indexOf(a.kind) - EDGE_KINDS.indexOf(b.kind) ||
    DIRECTION_ORDER.indexOf(a.direction) - DIRECTION_ORDER.indexOf(b.direction) ||
    comparePaths(a.path, b.path);
}
