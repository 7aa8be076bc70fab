// A search as callers get it: by words, by meaning too when that is on, and cut to a budget.
import type { Day } from "../../base/dates.ts";
import { LIMITS } from "../../base/limits.ts";
import { estimateTokens, takeWithin } from "../../base/token_budget.ts";
import type { Context } from "../../change/context.ts";
import { checkedFolder } from "../../store/brain/paths.ts";
import type { NoteIndex, NoteSummary } from "../../store/index/mod.ts";
import { clipField, clippedSummary } from "../../store/search/clipped_summary.ts";
import { type Hit, type HitLink, type Period, search, type SearchResult } from "../../store/search/mod.ts";
import { type NoticeSource, noticeSources } from "../../store/search/unknown_names.ts";
import { meaningOf } from "../embeddings/mod.ts";

const HITS_WITH_RELATED = 3;
const MAX_RELATED = 5;
/** More than are shown, since some will not pass the filter. */
const MAX_RELATED_CANDIDATES = 2 * MAX_RELATED;
const HITS_THAT_KEEP_SNIPPETS = 10;
const SCORE_DIGITS = 4;
/** For the fields around the hits. */
const FRAME_TOKENS = 120;

export interface ShownHit extends NoteSummary {
  score: number;
  heading_path: string[];
  snippet: string;
  superseded_by?: string;
  link?: ShownLink;
}

/** The link that brought a hit. `text` is from the note at `path`, and `trust` is that note's. */
export type ShownLink = Omit<HitLink, "text"> & { text?: string };

/** `via` is the hit that leads to it. */
type RelatedNote = NoteSummary & { via: string };

export function showHit({ row, score, headingPath, snippet, link }: Hit, day: Day): ShownHit {
  return {
    ...clippedSummary(row, day),
    score: Number(score.toPrecision(SCORE_DIGITS)),
    heading_path: headingPath,
    snippet,
    superseded_by: row.supersededBy,
    // A link in the hit itself is in its snippet.
    link: link && { ...link, text: link.direction === "out" ? link.text : undefined },
  };
}

/** Current notes that the best hits link to or are linked from. */
function relatedTo(hits: Hit[], index: NoteIndex, scope: string | undefined, day: Day): RelatedNote[] {
  const shown = new Set(hits.map(({ row }) => row.path));
  const viaByPath = new Map<string, string>();
  for (const { row } of hits.slice(0, HITS_WITH_RELATED)) {
    for (const path of index.someNeighbors(row.path, MAX_RELATED_CANDIDATES)) {
      if (!shown.has(path)) viaByPath.getOrInsert(path, row.path);
    }
    if (viaByPath.size >= MAX_RELATED_CANDIDATES) break;
  }
  if (viaByPath.size === 0) return [];
  const rows = index.notesAt([...viaByPath.keys()], { scope, currentOn: day });
  const related: RelatedNote[] = [];
  for (const [path, via] of viaByPath) {
    const row = rows.get(path);
    if (row) related.push({ ...clippedSummary(row, day), via });
    if (related.length === MAX_RELATED) break;
  }
  return related;
}

function periodSentence({ text, from, to, hasNotes }: NonNullable<SearchResult["period"]>): string {
  const reading = `Read "${text}" as ${from === to ? from : `${from} to ${to}`}`;
  return hasNotes ? `${reading}.` : `${reading}, but no note is of that time.`;
}

function noticeFor(found: SearchResult): string | undefined {
  const { corrections, suggestions, phrasesIgnored, operators, period, notice } = found;
  const sentences: string[] = [];
  if (notice) sentences.push(notice);
  const words = found.words ? `, searching for "${found.words}"` : "";
  if (operators) sentences.push(`Read as the filter ${operators}${words}.`);
  if (period) sentences.push(periodSentence(period));
  sentences.push(...found.unknownNames, ...found.uncompared);
  for (const { from, to } of suggestions) sentences.push(`No note has "${from}". Did you mean "${to}"?`);
  for (const { from, to } of corrections) sentences.push(`Corrected "${from}" to "${to}".`);
  if (phrasesIgnored) sentences.push("No note has the quoted words in that order, so they were matched one by one.");
  return sentences.length > 0 ? sentences.join(" ") : undefined;
}

/** Hits that do not all fit keep their places and lose their snippets, last first; only then are any dropped. */
function fitToBudget(hits: ShownHit[], budget: number): { hits: ShownHit[]; truncated: boolean } {
  let excess = estimateTokens(hits) + hits.length - budget;
  if (excess <= 0) return { hits, truncated: false };
  const shortened = [...hits];
  for (let at = hits.length - 1; at >= HITS_THAT_KEEP_SNIPPETS && excess > 0; at--) {
    shortened[at] = { ...hits[at], snippet: "" };
    excess -= estimateTokens(hits[at]) - estimateTokens(shortened[at]);
  }
  return { hits: takeWithin(shortened, budget), truncated: true };
}

export interface SearchInput {
  query: string;
  limit: number;
  scope?: string;
  types?: string[];
  tags?: string[];
  folder?: string;
  as_of?: Day;
  budget_tokens?: number;
  literal?: boolean;
}

export interface SearchReply {
  hits: ShownHit[];
  related: RelatedNote[];
  corrections: SearchResult["corrections"];
  /** Corrections that were not applied. */
  suggestions?: SearchResult["suggestions"];
  /** Absent when the query was read as words alone. */
  read_as?: { words: string; filter?: string; period?: Period };
  /** For the terminal, which marks them. */
  matched_words?: string[];
  notice?: string;
  notice_from?: NoticeSource[];
  truncated: boolean;
  next_step?: string;
}

/** The user gets all that they ask for. An agent's client refuses a reply past a size. */
function budgetFor({ caller }: Context, asked: number | undefined): number {
  if (caller.kind === "user") return asked ?? Infinity;
  return Math.min(asked ?? LIMITS.replyTokens, LIMITS.maxReplyTokens);
}

function readingOf({ words, operators, period }: SearchResult, literal: boolean | undefined): SearchReply["read_as"] {
  if (!operators && !period && !literal) return undefined;
  return { words: clipField(words), filter: operators, period: period && { from: period.from, to: period.to } };
}

export async function searchNotes(input: SearchInput, context: Context): Promise<SearchReply> {
  const { brain, caller } = context;
  const { as_of, budget_tokens, folder, ...request } = input;
  const day = as_of ?? brain.today();
  const wanted = { ...request, folder: checkedFolder(brain, folder), day };
  const index = await brain.index();
  const meaning = await meaningOf(brain);
  const isServer = caller.channel === "mcp";
  const found = meaning ? await meaning.search(index, wanted, isServer) : search(index, wanted);

  const budget = budgetFor(context, budget_tokens) - FRAME_TOKENS;
  const { hits, truncated } = fitToBudget(found.hits.map((hit) => showHit(hit, day)), budget);
  const related = truncated ? [] : relatedTo(found.hits, index, request.scope, day);
  return {
    hits,
    related: takeWithin(related, budget - estimateTokens(hits)),
    corrections: found.corrections,
    suggestions: found.suggestions.length > 0 ? found.suggestions : undefined,
    read_as: readingOf(found, input.literal),
    matched_words: caller.kind === "user" ? found.forms : undefined,
    notice: noticeFor(found),
    notice_from: noticeSources(found.quotedLowTrust),
    truncated,
    next_step: truncated ? "Raise budget_tokens, or narrow the search, for the rest." : undefined,
  };
}
