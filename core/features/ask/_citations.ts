// Reads a model's reply, and keeps only the claims that quote the notes.
import * as z from "zod";
import { parseJson } from "../../base/json.ts";
import { estimateTokens } from "../../base/token_budget.ts";
import { dictionaryWords, type NoteSummary } from "../../store/index/mod.ts";
import { terms } from "../../store/search/mod.ts";
import { HIDDEN_WORD, type Passage } from "./_passages.ts";
import { plainText } from "./_plain_text.ts";
import { labelAt } from "./_prompt.ts";
import { type Span, tokensOf } from "../../store/search/word_spans.ts";

const MIN_QUOTE_CHARACTERS = 16;
const MIN_QUOTE_CONTENT_WORDS = 3;
const MAX_CLAIMS = 20;
const MAX_CITATIONS_PER_CLAIM = 4;
const MAX_CLAIM_LENGTH = 800;
const MAX_QUOTE_LENGTH = 600;
const MAX_ANSWER_TOKENS = 4_000;
const MAX_LEADING_PUNCTUATION = 3;
const MAX_TRAILING_PUNCTUATION = 4;

export interface Citation extends NoteSummary {
  /** What the answer calls it: `[1]`. */
  number: number;
  line: number;
  /** The note's own text. */
  quote: string;
}

export interface Claim {
  text: string;
  /** By `number`. */
  citations: number[];
}

export interface CheckedAnswer {
  claims: Claim[];
  citations: Citation[];
  /** How many claims were left out. */
  dropped: number;
  complete: boolean;
}

// A malformed claim or citation becomes an empty one, which is then dropped, so that the others still count.
const citationSchema = z.object({ label: z.string(), quote: z.string() }).catch({ label: "", quote: "" });
const replySchema = z.object({
  claims: z.array(
    z.object({ text: z.string(), citations: z.array(citationSchema) }).catch({ text: "", citations: [] }),
  ),
  complete: z.boolean().catch(true),
});
type Reply = z.output<typeof replySchema>;

export function summaryOf({ hit }: Passage): NoteSummary {
  const { id, path, type, title, scope, date, validity, trust, origin, edited_by } = hit;
  return { id, path, type, title, scope, date, validity, trust, origin, edited_by };
}

function isSubstantial(text: string): boolean {
  const characters = text.match(/[\p{L}\p{N}]/gu) ?? [];
  const contentWords = dictionaryWords(text).map(({ segment }) => terms(segment).join()).filter(Boolean);
  return characters.length >= MIN_QUOTE_CHARACTERS && new Set(contentWords).size >= MIN_QUOTE_CONTENT_WORDS;
}

/** A sign, a bracket or a full stop that touches the words belongs with them. */
function withPunctuation(text: string, { start, end }: Span): Span {
  const before = text.slice(0, start).slice(-MAX_LEADING_PUNCTUATION).match(/[-−+$€£([*_"“`]+$/)?.[0] ?? "";
  const after = text.slice(end, end + MAX_TRAILING_PUNCTUATION).match(/^[%)\]*_"”`.!?。]+/)?.[0] ?? "";
  return { start: start - before.length, end: end + after.length };
}

/** The same words in the same order. Case, accents, spacing and punctuation may differ: the note's own are shown. */
function findQuote({ text, masked, line }: Passage, quote: string): Pick<Citation, "quote" | "line"> | undefined {
  // The cut bounds the work that a very long quote can cause.
  const wanted = tokensOf(quote.slice(0, 2 * text.length).replaceAll(HIDDEN_WORD, " "));
  const tokens = tokensOf(masked);
  const first = tokens.findIndex((_, at) => wanted.every(({ key }, step) => tokens[at + step]?.key === key));
  if (first < 0 || wanted.length === 0) return undefined;
  const words = { start: tokens[first].start, end: tokens[first + wanted.length - 1].end };
  if (!isSubstantial(masked.slice(words.start, words.end))) return undefined;
  const { start, end } = withPunctuation(text, words);
  const original = text.slice(start, end);
  const linesBefore = text.slice(0, start).split("\n").length - 1;
  return {
    quote: original.length > MAX_QUOTE_LENGTH ? `${original.slice(0, MAX_QUOTE_LENGTH).toWellFormed()}…` : original,
    line: line + linesBefore,
  };
}

/** Undefined when it is not what was asked for. Reasoning before the JSON, or a code fence around it, is skipped. */
export function parseReply(reply: string): Reply | undefined {
  const answer = reply.trimStart().startsWith("{") ? reply : reply.split("</think>").at(-1) ?? "";
  const json = answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1);
  return replySchema.safeParse(parseJson(json)).data;
}

/** The claim's citations whose quotes are in the passages that they name. */
function verifyCitations(claim: Reply["claims"][number], byLabel: Map<string, Passage>): Omit<Citation, "number">[] {
  return claim.citations.slice(0, MAX_CITATIONS_PER_CLAIM).flatMap(({ label, quote }) => {
    const passage = byLabel.get(label.toUpperCase().replace(/[\s[\]]/g, ""));
    const found = passage && findQuote(passage, quote);
    return found ? [{ ...summaryOf(passage), ...found }] : [];
  });
}

export function checkClaims(reply: string, passages: Passage[]): CheckedAnswer | undefined {
  const parsed = parseReply(reply);
  if (!parsed) return undefined;
  const byLabel = new Map(passages.map((passage, position) => [labelAt(position), passage]));
  const citations = new Map<string, Citation>();
  const claims = new Map<string, Claim>();
  let dropped = Math.max(0, parsed.claims.length - MAX_CLAIMS);
  for (const claim of parsed.claims.slice(0, MAX_CLAIMS)) {
    const text = plainText(claim.text, MAX_CLAIM_LENGTH);
    const verified = verifyCitations(claim, byLabel);
    const citationTokens = estimateTokens([[...citations.values()], verified]);
    // The text comes out twice: in the answer, and as a claim.
    const claimTokens = 2 * estimateTokens([...claims.keys(), text]);
    if (text === "" || verified.length === 0 || citationTokens + claimTokens > MAX_ANSWER_TOKENS) {
      dropped++;
      continue;
    }
    if (claims.has(text)) continue;
    const numbers = new Set<number>();
    for (const citation of verified) {
      const key = `${citation.path}\n${citation.quote}`;
      const { number } = citations.getOrInsert(key, { number: citations.size + 1, ...citation });
      numbers.add(number);
    }
    claims.set(text, { text, citations: [...numbers] });
  }
  return { claims: [...claims.values()], citations: [...citations.values()], dropped, complete: parsed.complete };
}
