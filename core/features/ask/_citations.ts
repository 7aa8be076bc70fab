// Reads a model's reply, and keeps only what the notes bear out.
import * as z from "zod";
import { estimateTokens } from "../../base/tokens.ts";
import { parseJson } from "../../formats/providers/provider.ts";
import { dictionaryWords, type NoteSummary } from "../../store/index/mod.ts";
import { terms } from "../../store/search/mod.ts";
import { HIDDEN_WORD, type Passage } from "./_passages.ts";
import { plainText } from "./_plain_text.ts";
import { labelAt } from "./_prompt.ts";
import { tokensOf } from "./_tokens.ts";

const FEWEST_CHARACTERS = 16;
const FEWEST_CONTENT_WORDS = 3;
const MOST_CLAIMS = 20;
const MOST_CITATIONS = 4;
const LONGEST_CLAIM = 800;
const LONGEST_QUOTE = 600;
const ANSWER_TOKENS = 4_000;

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

export interface Checked {
  claims: Claim[];
  citations: Citation[];
  /** How many claims did not come out. */
  dropped: number;
  complete: boolean;
}

const cited = z.object({ label: z.string(), quote: z.string() }).catch({ label: "", quote: "" });
const replySchema = z.object({
  claims: z.array(z.object({ text: z.string(), citations: z.array(cited) }).catch({ text: "", citations: [] })),
  complete: z.boolean().catch(true),
});

export function summaryOf({ hit }: Passage): NoteSummary {
  const { id, path, type, title, scope, validity, trust, origin, edited_by } = hit;
  return { id, path, type, title, scope, validity, trust, origin, edited_by };
}

function saysEnough(text: string): boolean {
  const content = dictionaryWords(text).map(({ segment }) => terms(segment).join()).filter(Boolean);
  return (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= FEWEST_CHARACTERS &&
    new Set(content).size >= FEWEST_CONTENT_WORDS;
}

/** The same words in the same order. Case, accents, spacing and punctuation may differ: the note's own are shown. */
function findQuote({ text, masked, line }: Passage, quote: string): Pick<Citation, "quote" | "line"> | undefined {
  const wanted = tokensOf(quote.slice(0, 2 * text.length).replaceAll(HIDDEN_WORD, " "));
  const tokens = tokensOf(masked);
  const first = tokens.findIndex((_, at) => wanted.every(({ key }, step) => tokens[at + step]?.key === key));
  if (first < 0 || wanted.length === 0) return undefined;
  let { start } = tokens[first];
  let { end } = tokens[first + wanted.length - 1];
  if (!saysEnough(masked.slice(start, end))) return undefined;
  // A sign, a bracket or a full stop that touches the words belongs with them.
  start -= text.slice(Math.max(0, start - 3), start).match(/[-−+$€£([*_"“`]*$/)![0].length;
  end += text.slice(end, end + 4).match(/^[%)\]*_"”`.!?。]*/)![0].length;
  const own = text.slice(start, end);
  return {
    quote: own.length > LONGEST_QUOTE ? `${own.slice(0, LONGEST_QUOTE).toWellFormed()}…` : own,
    line: line + text.slice(0, start).split("\n").length - 1,
  };
}

/** Undefined when it is not what was asked for. Reasoning before the JSON, or a code fence around it, is passed over. */
export function parseReply(reply: string): z.output<typeof replySchema> | undefined {
  const rest = reply.trimStart().startsWith("{") ? reply : reply.split("</think>").at(-1)!;
  return replySchema.safeParse(parseJson(rest.slice(rest.indexOf("{"), rest.lastIndexOf("}") + 1))).data;
}

export function checkClaims(reply: string, passages: Passage[]): Checked | undefined {
  const parsed = parseReply(reply);
  if (!parsed) return undefined;
  const labelled = new Map(passages.map((passage, position) => [labelAt(position), passage]));
  const citations = new Map<string, Citation>();
  const claims = new Map<string, Claim>();
  let dropped = Math.max(0, parsed.claims.length - MOST_CLAIMS);
  for (const claim of parsed.claims.slice(0, MOST_CLAIMS)) {
    const text = plainText(claim.text, LONGEST_CLAIM);
    const found = claim.citations.slice(0, MOST_CITATIONS).flatMap(({ label, quote }) => {
      const passage = labelled.get(label.toUpperCase().replace(/[\s[\]]/g, ""));
      const place = passage && findQuote(passage, quote);
      return place ? [{ ...summaryOf(passage), ...place }] : [];
    });
    // The text comes out twice: in the answer, and as a claim.
    const cost = estimateTokens([[...citations.values()], found]) + 2 * estimateTokens([...claims.keys(), text]);
    if (text === "" || found.length === 0 || cost > ANSWER_TOKENS) dropped++;
    else if (!claims.has(text)) {
      const numbers = found.map((one) =>
        citations.getOrInsert(`${one.path}\n${one.quote}`, { number: citations.size + 1, ...one }).number
      );
      claims.set(text, { text, citations: [...new Set(numbers)] });
    }
  }
  return { claims: [...claims.values()], citations: [...citations.values()], dropped, complete: parsed.complete };
}
