// When a question names a note, the notes linked with it may be the answer, though they hold few of its words.
import type { Day } from "../../base/dates.ts";
import { type ResolvedLink, splitCamelCase, type TextReader } from "../index/mod.ts";
import { leadIn, sentenceAround, termWeigher } from "./_link_context.ts";
import { type NamedNote, namedNotes, weightOf } from "./_named_notes.ts";
import type { HitLink, Scored, ScoredNotes } from "./_scored_notes.ts";
import type { Term } from "./_terms.ts";

/** How many of a note's links and facts are looked at, and how many of the notes that link to it. */
const MAX_OUTGOING = 100;
const MAX_FACTS = 20;
const MAX_LINKING = 200;
/** How many linked notes are read, in each direction. */
const MAX_NOTES_READ = 16;
const MAX_LINKS_PER_NOTE = 6;

const SIGNS = ["linked", "chosen", "mutual", "early", "focused", "repeated", "answers"] as const;
/** What speaks for a linked note. Each sign runs from 0 to 1. */
const SIGN_WEIGHTS: Record<typeof SIGNS[number], number> = {
  linked: 0.21,
  /** The named note links to it. Anyone can link to the named note. */
  chosen: 0.21,
  mutual: 0.07,
  /** Its link comes near its top, where a note says what it is about. */
  early: 0.07,
  /** It links to little else. */
  focused: 0.07,
  repeated: 0.07,
  /** The words around the link are the rest of the question. */
  answers: 0.28,
};
const OWN_WORDS_WEIGHT = 0.3;
/** All of the query, but for rounding. */
const FULL_COVERAGE = 0.99;
const FIRST_PLACE_LEAD = 0.02;

export interface LinkQuestion {
  text: string;
  terms: Term[];
  /** Each note's score in the first pass. */
  scores: Float32Array;
  day: Day;
}

/** A link between the named note and another. */
interface Evidence extends Omit<HitLink, "path" | "trust"> {
  other: string;
  /** The weight of the question's other terms among the words around it. */
  weight: number;
  /** From 0 for the first line of its note to 1 for the last. */
  depth: number;
}

export function raiseLinkedNotes(reader: TextReader, scored: ScoredNotes, question: LinkQuestion): void {
  const { text, terms } = question;
  const hits = scored.all();
  const raised = new Map<Scored, { score: number; link: HitLink }>();
  for (const named of namedNotes(reader, text, terms, hits.map(({ row }) => row))) {
    const asked = terms.filter((term) => !named.terms.has(term));
    // A name alone asks for that note, and for those that say most about it.
    if (named.isWholeQuery) return;
    const { trust } = reader.row(named.path)!;
    const evidence = new EvidenceReader(reader, scored, named, asked).read(question, hits);
    for (const [path, links] of Map.groupBy(evidence, ({ other }) => other)) {
      const hit = scored.include(path);
      if (!hit) continue;
      links.sort((a, b) => b.weight - a.weight);
      const score = linkedScore(hit, named, links, weightOf(asked), reader.links.linkCount(hit.n));
      const { direction, relation, text } = links[0];
      const link = { path: named.path, trust, direction, relation, text };
      if (score > (raised.get(hit)?.score ?? hit.score)) raised.set(hit, { score, link });
    }
  }
  const best = hits.reduce((best, hit) => hit.score > best.score ? hit : best, hits[0]);
  for (const [hit, change] of raised) Object.assign(hit, change);
  // Links suggest answers. A note that has every word of the question is one, and keeps its first place.
  if (raised.size > 0 && best?.coverage > FULL_COVERAGE) {
    best.score = Math.max(...[best, ...raised.keys()].map(({ score }) => score)) + FIRST_PLACE_LEAD;
  }
}

function linkedScore(hit: Scored, named: NamedNote, links: Evidence[], askedWeight: number, linkCount: number): number {
  const out = links.filter(({ direction }) => direction === "out");
  const inward = links.filter(({ direction }) => direction === "in");
  const firstDepth = Math.min(1, ...inward.map(({ depth }) => depth));
  const signs: typeof SIGN_WEIGHTS = {
    linked: 1,
    chosen: out.length > 0 ? 1 : 0,
    mutual: out.length > 0 && inward.length > 0 ? 1 : 0,
    early: 1 - firstDepth,
    focused: inward.length / Math.max(1, linkCount),
    repeated: 1 - 1 / links.length,
    answers: askedWeight > 0 ? links[0].weight / askedWeight : 0,
  };
  const strength = SIGNS.reduce((total, sign) => total + SIGN_WEIGHTS[sign] * signs[sign], 0);
  return Math.sqrt(named.share) * strength + OWN_WORDS_WEIGHT * hit.score;
}

class EvidenceReader {
  readonly #weigh: (text: string) => number;
  readonly #bodies = new Map<string, { lines: string[]; firstLine: number }>();

  constructor(
    private readonly reader: TextReader,
    private readonly scored: ScoredNotes,
    private readonly named: NamedNote,
    asked: Term[],
  ) {
    this.#weigh = termWeigher(asked);
  }

  read({ scores, day }: LinkQuestion, hits: Scored[]): Evidence[] {
    const { reader } = this;
    const { path } = this.named;
    const outgoing = reader.links.outgoing(path, MAX_OUTGOING).map((link) => this.#ofLink(link, "out"));
    const best = [...outgoing, ...this.#ofFacts(day)].sort((a, b) => b.weight - a.weight);
    const others = new Set([...new Set(best.map(({ other }) => other))].slice(0, MAX_NOTES_READ));

    // Of a much-linked note's backlinks, those that hold the question's words are among the hits already.
    const linking = reader.links.someLinking(path, MAX_LINKING).sort((a, b) => scores[b] - scores[a]);
    const sources = linking.length === 0 ? [] : [
      ...linking.slice(0, MAX_NOTES_READ),
      ...hits.map(({ n }) => n),
      ...[...others].flatMap((other) => reader.numberOf(other) ?? []),
    ];
    const bySource = Map.groupBy(reader.links.incoming(path, sources), ({ from }) => from);
    const incoming = [...bySource.values()].flatMap((links) => links.slice(0, MAX_LINKS_PER_NOTE));
    return [...best.filter(({ other }) => others.has(other)), ...incoming.map((link) => this.#ofLink(link, "in"))];
  }

  #ofLink(link: ResolvedLink, direction: HitLink["direction"]): Evidence {
    const other = direction === "out" ? link.to : link.from;
    if (link.property) return this.#ofRelation(other, direction, link.property);
    const { lines, firstLine } = this.#bodyOf(link.from);
    const at = link.line - firstLine;
    const text = sentenceAround(link, lines[at] ?? "");
    const weight = this.#weigh(`${leadIn(lines, at)} ${text}`);
    return { other, direction, text, weight, depth: at / lines.length };
  }

  #ofFacts(day: Day): Evidence[] {
    const { links } = this.reader;
    const { path } = this.named;
    const names = links.namesOf(this.reader.numberOf(path)!);
    return links.facts(path, names, day, MAX_FACTS)
      .filter(({ other }) => other !== path)
      .map((fact) => this.#ofRelation(fact.other, fact.direction, fact.predicate));
  }

  #ofRelation(other: string, direction: HitLink["direction"], relation: string): Evidence {
    const weight = this.#weigh(splitCamelCase(relation).join(" "));
    return { other, direction, relation, weight, depth: 0 };
  }

  #bodyOf(path: string): { lines: string[]; firstLine: number } {
    return this.#bodies.getOrInsertComputed(path, () => {
      const n = this.reader.numberOf(path)!;
      return { lines: this.scored.texts(n).body.split("\n"), firstLine: this.reader.links.firstBodyLine(n) };
    });
  }
}
