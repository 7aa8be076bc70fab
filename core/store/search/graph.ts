import { foldName, validityOn } from "../../formats/notes/mod.ts";
import type { Day, Validity } from "../../formats/notes/types.ts";
import type { NoteIndex, NoteRow } from "../index/mod.ts";
import { holding, terms } from "./mod.ts";

export const EDGE_KINDS = ["relation", "fact", "supersession", "wikilink", "mention"] as const;
export const VALIDITY_ORDER: Validity[] = ["current", "not_yet_valid", "expired"];

const MOST_MENTIONS = 200;
/** How many direct neighbours are followed a step further. */
const MOST_FOLLOWED = 40;
const WORDS_READ_FOR_MENTIONS = 3_000;
const LONGEST_NAME_IN_WORDS = 5;

interface Edge {
  path: string;
  kind: typeof EDGE_KINDS[number];
  /** A relation's name, a fact's predicate, `supersedes`, or else the kind. */
  relation: string;
  direction: "out" | "in";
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
  const { path, only, day } = request;
  const wanted = (edges: Edge[], from: string): Neighbor[] => {
    const kept = edges.filter((edge) => edge.path !== from)
      .filter((edge) => !only.length || only.includes(edge.kind) || only.includes(foldName(edge.relation)));
    const distinct = new Map(
      kept.map((edge) => [[edge.path, edge.relation, edge.direction, edge.fact?.path].join("\0"), edge]),
    );
    const rows = index.notesAt(kept.map((edge) => edge.path), {});
    return [...distinct.values()].flatMap((edge) => {
      const row = rows.get(edge.path);
      return row ? [{ ...edge, row, validity: validityOn(edge.fact ?? row, day) }] : [];
    }).sort(byImportance);
  };

  const linked = edgesOf(index, path, request.relations);
  const mentioned = !only.length || only.includes("mention") ? mentionsOf(index, request, linked) : [];
  const direct = wanted([...linked, ...mentioned], path);
  if (request.depth < 2) return direct;

  const seen = new Set([path, ...direct.map((neighbor) => neighbor.path)]);
  const followed = new Set(direct.filter(({ kind }) => kind !== "mention").map((neighbor) => neighbor.path));
  const further = [...followed].slice(0, MOST_FOLLOWED).flatMap((via) => {
    const found = wanted(edgesOf(index, via, request.relations).filter((edge) => !seen.has(edge.path)), via);
    for (const neighbor of found) seen.add(neighbor.path);
    return found.map((neighbor) => ({ ...neighbor, via }));
  });
  return direct.concat(further.sort(byImportance));
}

function edgesOf(index: NoteIndex, path: string, relations: readonly string[]): Edge[] {
  const linkEdge = (direction: Edge["direction"]) => (link: { path: string; property?: string }): Edge => {
    const property = link.property ?? "";
    if (property === "supersedes" || property === "superseded_by") {
      // Either side may say it; the edge always runs from the new note to the old.
      const outward = (property === "supersedes") === (direction === "out");
      return { path: link.path, kind: "supersession", relation: "supersedes", direction: outward ? "out" : "in" };
    }
    if (relations.includes(property)) return { path: link.path, kind: "relation", relation: property, direction };
    const kind = property === "subject" || property === "object" ? "fact" : "wikilink";
    return { path: link.path, kind, relation: kind, direction };
  };
  return [
    ...index.outgoing(path).map(linkEdge("out")),
    ...index.backlinks(path).links.map(linkEdge("in")),
    ...factEdges(index, path, "subject"),
    ...factEdges(index, path, "object"),
  ];
}

/** To each fact about the note, and through it to the note on its other side. */
function factEdges(index: NoteIndex, path: string, side: "subject" | "object"): Edge[] {
  return index.facts({ [side]: `/${path}` }).flatMap(({ row, fact }): Edge[] => {
    const other = index.entity(side === "subject" ? fact.object : fact.subject, row.path);
    const toFact: Edge = { path: row.path, kind: "fact", relation: "fact", direction: "in" };
    const direction = side === "subject" ? "out" : "in";
    return other ? [{ path: other, kind: "fact", relation: fact.predicate, direction, fact: row }, toFact] : [toFact];
  });
}

/** Notes that name this one, or that it names, with no link between them in that direction. */
function mentionsOf(index: NoteIndex, { path, body }: GraphRequest, linked: Edge[]): Edge[] {
  const telling = (name: string): boolean =>
    name.length >= (/^[\0-\u2e7f]/.test(name) ? 3 : 2) && /\p{L}/u.test(name) && terms(name).length > 0;
  const unlinked = (direction: Edge["direction"], find: (spare: number) => string[]): Edge[] => {
    const taken = new Set(linked.filter((edge) => edge.direction === direction).map((edge) => edge.path));
    return find(taken.size).filter((other) => !taken.has(other)).slice(0, MOST_MENTIONS)
      .map((other) => ({ path: other, kind: "mention", relation: "mention", direction }));
  };
  const names = index.namesOf(path).filter(telling).slice(0, 10);
  return [
    ...unlinked(
      "in",
      (spare) => names.flatMap((name) => holding(index, name, MOST_MENTIONS + spare)).map((row) => row.path),
    ),
    ...unlinked("out", () => index.namedAny(runsOfWords(body)).filter((other) => index.namesOf(other).some(telling))),
  ];
}

function runsOfWords(body: string): string[] {
  const found = foldName(body.slice(0, WORDS_READ_FOR_MENTIONS * 10)).match(/[\p{L}\p{N}\p{M}-]+|[^\s*_]|\n/gu) ?? [];
  return found.slice(0, WORDS_READ_FOR_MENTIONS).flatMap((_, start) =>
    Array.from({ length: LONGEST_NAME_IN_WORDS }, (_, more) => found.slice(start, start + more + 1).join(" "))
  ).filter((run) => run.length >= 3);
}

function byImportance(a: Neighbor, b: Neighbor): number {
  return VALIDITY_ORDER.indexOf(a.validity) - VALIDITY_ORDER.indexOf(b.validity) ||
    EDGE_KINDS.indexOf(a.kind) - EDGE_KINDS.indexOf(b.kind) ||
    Number(a.direction === "in") - Number(b.direction === "in") || (a.path < b.path ? -1 : Number(a.path > b.path));
}
