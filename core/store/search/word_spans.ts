// Splits text into words that keep their offsets, for matching names and quotes.
import { HANGUL, UNSPACED_SCRIPTS } from "../../base/writing_systems.ts";
import { fold } from "../index/mod.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  /** Without case, accents or invisible characters. */
  key: string;
}

const UNSPACED = UNSPACED_SCRIPTS + HANGUL;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]`;
const SYLLABLE = String.raw`[\u1100-\u115f][\u1160-\u11ff]{1,2}|[${UNSPACED}][\u3099\u309a]?`;
const TOKEN = new RegExp(String.raw`${SYLLABLE}|${LETTER}[${LETTER}\p{Cf}]*|\p{Extended_Pictographic}`, "gv");

/** Words with their places, whatever stands between them. In scripts without spaces, each character is one. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const [word] = match;
    const key = fold(word.replace(/[\p{Cf}\p{Variation_Selector}]/gu, ""));
    if (key !== "") tokens.push({ key, start: match.index, end: match.index + word.length });
  }
  return tokens;
}

/** Where `ProjectHeron`, `XMLParser` or `heron2` has a word's start. */
const CASE_CHANGE = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{Lu})/u;

/** The tokens of `text`, with words that were run together taken apart. */
export function splitAtCaseChanges(text: string, tokens: Token[]): Token[] {
  return tokens.flatMap((token) => {
    const parts = text.slice(token.start, token.end).split(CASE_CHANGE);
    if (parts.length === 1) return [token];
    let end = token.start;
    return parts.map((part) => {
      end += part.length;
      return { key: tokensOf(part).map(({ key }) => key).join(""), start: end - part.length, end };
    });
  });
}

/** One character in percent-encoding, or an HTML entity. */
const ESCAPE = /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|&#?\w{2,8};/gi;
/** Pads a decoded character to the length of its escape, so that offsets hold. Tokens ignore it. */
const FILLER = "\u200b";

/** An HTML entity counts as a space. */
function decodeEscape(escape: string): string {
  if (escape.startsWith("&")) return " ";
  return new TextDecoder().decode(Uint8Array.fromHex(escape.replaceAll("%", "")));
}

/** The words once `Div%C3%B3rcio%20Plan` is read as it is meant. Their places are those in `text`. */
export function unescapedTokensOf(text: string): Token[] {
  const plain = text.replace(ESCAPE, (escape) => decodeEscape(escape).padEnd(escape.length, FILLER));
  if (plain === text) return [];
  return tokensOf(plain).map((token) => {
    while (plain[token.end] === FILLER) token.end++;
    return token;
  });
}
