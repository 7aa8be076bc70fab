// Scripts whose words are not separated by spaces, as parts of a regular expression's character class.

/** Chinese and Japanese. The last sign lengthens a vowel, and Unicode gives it to no script. */
export const HAN_AND_KANA: string = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`;
export const SOUTHEAST_ASIAN: string = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
export const UNSPACED_SCRIPTS: string = HAN_AND_KANA + SOUTHEAST_ASIAN;
/** Korean has spaces, but a word's particles are written onto it. */
export const HANGUL: string = String.raw`\p{sc=Hangul}`;
