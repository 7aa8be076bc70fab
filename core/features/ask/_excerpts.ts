// Chooses the parts of a long note that go with a question.
import { terms } from "../../store/search/mod.ts";
import type { Span } from "../../store/search/word_spans.ts";

/** The most that is sent of one note. */
export const MAX_EXCERPT_LENGTH = 2_400;
const BLOCK_LENGTH = 600;
const MAX_BLOCKS = MAX_EXCERPT_LENGTH / BLOCK_LENGTH;
/** Where a block may end, the best place first: a paragraph, a line, a sentence, a word. */
const BOUNDARIES = ["\n\n", "\r\n\r\n", "\n", ". ", "。", " "];
/** How much of search's snippet it takes to tell which block it comes from. */
const SNIPPET_PREFIX_LENGTH = 40;

/** The length of the block that starts `window`. It ends at the best boundary in the window's second half. */
function blockLength(window: string): number {
  if (window.length < BLOCK_LENGTH) return window.length;
  for (const boundary of BOUNDARIES) {
    const end = window.lastIndexOf(boundary) + boundary.length;
    if (end > BLOCK_LENGTH / 2) return end;
  }
  const endsInsideSurrogatePair = /[\ud800-\udbff]$/.test(window);
  return endsInsideSurrogatePair ? window.length - 1 : window.length;
}

function splitIntoBlocks(body: string): Span[] {
  const blocks: Span[] = [];
  let start = 0;
  while (start < body.length) {
    const end = start + blockLength(body.slice(start, start + BLOCK_LENGTH));
    blocks.push({ start, end });
    start = end;
  }
  return blocks;
}

/** Each of the question's words adds to a block's score, and adds more when fewer blocks have it. */
function scoreByTerms(texts: string[], question: string): number[] {
  const questionTerms = new Set(terms(question));
  const matches = texts.map((text) => [...questionTerms.intersection(new Set(terms(text)))]);
  const blockCounts = new Map<string, number>();
  for (const term of matches.flat()) blockCounts.set(term, (blockCounts.get(term) ?? 0) + 1);
  const rarity = (term: string): number => Math.log(1 + texts.length / (blockCounts.get(term) ?? 1));
  return matches.map((matched) => matched.reduce((sum, term) => sum + rarity(term), 0));
}

/** The index of the block that search's snippet comes from, or -1. */
function findSnippet(texts: string[], snippet: string): number {
  const prefix = snippet.replace(/^…/, "").slice(0, SNIPPET_PREFIX_LENGTH);
  if (prefix.length < SNIPPET_PREFIX_LENGTH) return -1;
  return texts.findIndex((text) => text.replace(/\s+/g, " ").includes(prefix));
}

/** A block also gains from its neighbours, and more from the one before it: an answer tends to follow its keywords. */
function scoreWithNeighbours(scores: number[], at: number): number {
  const previous = scores[at - 1] ?? 0;
  const next = scores[at + 1] ?? 0;
  return scores[at] + previous / 3 + next / 6;
}

function joinAdjacent(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last?.end === start) last.end = end;
    else joined.push({ start, end });
  }
  return joined;
}

/** All of a short note. Of a long one, where search found it, the question's rarer words, and what follows them. */
export function bestSpans(body: string, question: string, snippet: string): Span[] {
  if (body.length <= MAX_EXCERPT_LENGTH) return [{ start: 0, end: body.length }];
  const blocks = splitIntoBlocks(body);
  const texts = blocks.map(({ start, end }) => body.slice(start, end));
  const scores = scoreByTerms(texts, question);
  const snippetBlock = findSnippet(texts, snippet);
  if (snippetBlock >= 0) {
    const topScore = scores.reduce((top, score) => Math.max(top, score), 1);
    scores[snippetBlock] += topScore;
  }
  const ranked = blocks.map((block, at) => ({ ...block, score: scoreWithNeighbours(scores, at) }));
  ranked.sort((a, b) => b.score - a.score);
  // When nothing matches, the note's first block is still sent.
  const chosen = ranked.slice(0, MAX_BLOCKS).filter(({ score }, rank) => score > 0 || rank === 0);
  return joinAdjacent(chosen);
}
