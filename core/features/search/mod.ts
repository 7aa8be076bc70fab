// A search as callers get it: by words, by meaning too when that is on, and cut to a budget.
import type { Day } from "../../base/dates.ts";
import { LIMITS } from "../../base/limits.ts";
import { estimateTokens, takeWithin } from "../../base/tokens.ts";
import type { Context } from "../../change/context.ts";
import { checkedFolder } from "../../store/brain/paths.ts";
import type { NoteIndex, NoteSummary } from "../../store/index/mod.ts";
import { brief } from "../../store/search/brief.ts";
import { type Hit, search, type SearchResult } from "../../store/search/mod.ts";
import { meaningOf } from "../embeddings/mod.ts";

const HITS_WITH_RELATED = 3;
const MOST_RELATED = 5;
/** For the fields around the hits. */
const FRAME_TOKENS = 120;

export interface ShownHit extends NoteSummary {
  score: number;
  heading_path: string[];
  snippet: string;
  superseded_by?: string;
}

export function showHit({ row, score, headingPath, snippet }: Hit, on: Day): ShownHit {
  return {
    ...brief(row, on),
    score: Number(score.toPrecision(4)),
    heading_path: headingPath,
    snippet,
    superseded_by: row.supersededBy,
  };
}

/** Current notes that the best hits link to or are linked from. */
function relatedTo(
  hits: Hit[],
  index: NoteIndex,
  scope: string | undefined,
  on: Day,
): (NoteSummary & { via: string })[] {
  const shown = new Set(hits.map(({ row }) => row.path));
  const via = new Map<string, string>();
  for (const { row } of hits.slice(0, HITS_WITH_RELATED)) {
    for (const path of index.someNeighbours(row.path, 2 * MOST_RELATED)) {
      if (!shown.has(path)) via.getOrInsert(path, row.path);
    }
    if (via.size >= 2 * MOST_RELATED) break;
  }
  if (via.size === 0) return [];
  const rows = index.notesAt([...via.keys()], { scope, currentOn: on });
  return [...via].filter(([path]) => rows.has(path)).slice(0, MOST_RELATED)
    .map(([path, via]) => ({ ...brief(rows.get(path)!, on), via }));
}

function noticeOf({ corrections, phrasesIgnored, notice }: SearchResult): string | undefined {
  return [
    ...notice ? [notice] : [],
    ...corrections.map(({ from, to }) => `Corrected "${from}" to "${to}".`),
    ...phrasesIgnored ? ["No note has the quoted words in that order, so they were matched one by one."] : [],
  ].join(" ") || undefined;
}

/** Hits that do not all fit keep their places and lose their snippets, last first; only then are any dropped. */
function fitted(hits: ShownHit[], budget: number): ShownHit[] {
  let over = estimateTokens(hits) + hits.length - budget;
  if (over <= 0) return hits;
  const lean = [...hits];
  for (let at = hits.length - 1; at >= 10 && over > 0; at--) {
    lean[at] = { ...hits[at], snippet: "" };
    over -= estimateTokens(hits[at]) - estimateTokens(lean[at]);
  }
  return takeWithin(lean, budget);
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
}

export interface SearchReply {
  hits: ShownHit[];
  related: (NoteSummary & { via: string })[];
  corrections: SearchResult["corrections"];
  notice?: string;
  truncated: boolean;
  next_step?: string;
}

/** The user gets all that they ask for. An agent's client refuses a reply past a size. */
function budgetFor({ caller }: Context, asked: number | undefined): number {
  if (caller.kind === "user") return asked ?? Infinity;
  return Math.min(asked ?? LIMITS.replyTokens, LIMITS.largestReplyTokens);
}

export async function searchNotes(input: SearchInput, context: Context): Promise<SearchReply> {
  const { brain, caller } = context;
  const { as_of, budget_tokens, folder, ...request } = input;
  const day = as_of ?? brain.today();
  const wanted = { ...request, folder: checkedFolder(brain.root, folder), day };
  const index = await brain.index();
  const meaning = await meaningOf(brain);
  const found = meaning ? await meaning.search(index, wanted, caller.channel === "mcp") : search(index, wanted);

  const budget = budgetFor(context, budget_tokens) - FRAME_TOKENS;
  const all = found.hits.map((hit) => showHit(hit, day));
  const hits = fitted(all, budget);
  const truncated = hits !== all;
  const related = truncated ? [] : relatedTo(found.hits, index, request.scope, day);
  return {
    hits,
    related: takeWithin(related, budget - estimateTokens(hits)),
    corrections: found.corrections,
    notice: noticeOf(found),
    truncated,
    next_step: truncated ? "Raise budget_tokens, or narrow the search, for the rest." : undefined,
  };
}
