import { fold } from "../index/mod.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  /** Without case, accents or invisible characters. */
  key: string;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]`;
const SYLLABLE = String.raw`[\u1100-\u115f][\u1160-\u11ff]{1,2}|[${UNSPACED}][\u3099\u309a]?`;
const TOKEN = new RegExp(String.raw`%20|${SYLLABLE}|${LETTER}[${LETTER}\p{Cf}]*|\p{Extended_Pictographic}`, "gv");

/** Words with their places, whatever stands between them. In scripts without spaces, each character is one. */
export function tokensOf(text: string): Token[] {
  return text.matchAll(TOKEN).filter(([word]) => word !== "%20").map(({ 0: word, index }) => (
    { key: fold(word.replace(/[\p{Cf}\p{Variation_Selector}]/gu, "")), start: index, end: index + word.length }
  )).filter(({ key }) => key !== "").toArray();
}
