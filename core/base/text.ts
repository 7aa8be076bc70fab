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
