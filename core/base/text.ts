/** The ending of the first line, which new lines follow. */
export function lineEndingOf(text: string): "\n" | "\r\n" {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

export function withLineEnding(text: string, ending: string): string {
  return text.replace(/\r?\n/g, ending);
}

/** Text from a note or an agent stays on its line, so it can start neither a trailer nor an entry of the log. */
export function oneLine(text: string, limit = 300): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > limit ? `${line.slice(0, limit - 1).toWellFormed()}…` : line;
}

/** Far quicker to look for than marks, none of which comes before U+0300. A plain `{30}` is ten times slower. */
const LONG_RUN_PAST_LATIN = /[^\0-\u02ff][^\0-\u02ff]{29}/;
const MIN_LENGTH_TO_BREAK_UP = 1_000;

/**
 * `normalize` for text of any length. Sorting a run of marks takes quadratic time, so a run that no language has is
 * broken up with a joiner, as in Unicode's stream-safe format.
 */
export function normalizeText(text: string, form: "NFC" | "NFD" | "NFKC" | "NFKD" = "NFC"): string {
  const mayHaveRun = text.length >= MIN_LENGTH_TO_BREAK_UP && LONG_RUN_PAST_LATIN.test(text);
  if (!mayHaveRun) return text.normalize(form);
  // Thirty combining marks, with more to come. The last two characters are half-width forms of such marks.
  return text.replace(/[\p{M}\uff9e\uff9f]{30}(?=[\p{M}\uff9e\uff9f])/gu, "$&\u034f").normalize(form);
}
