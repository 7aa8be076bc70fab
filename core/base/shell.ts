// Command lines for a shell: making one from words, and reading the words of a simple one.

export type Shell = "posix" | "powershell";

const PLAIN_WORD = /^[\w./=:-]+$/;
const WORD_PARTS = {
  posix: /'([^']*)'|"([^"]*)"|\\([^])|([^\s'"\\;&|<>()]+)/g,
  powershell: /'((?:[^'‘-‛]|['‘-‛]{2})*)'|"([^"]*)"|`([^])|([^\s'"`;&|<>()]+)/g,
};

/** The text as one word for a POSIX shell. */
export function posixQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** PowerShell ends a string at a curly quote too. */
function powershellQuote(text: string): string {
  return `'${text.replace(/['‘-‛]/g, "$&$&")}'`;
}

/** Quotes only the words that need it. */
export function commandLine(words: string[], shell: Shell = "posix"): string {
  const quote = shell === "posix" ? posixQuote : powershellQuote;
  const line = words.map((word) => PLAIN_WORD.test(word) ? word : quote(word)).join(" ");
  // Without the call operator, PowerShell takes a quoted program for a string to print.
  return shell === "powershell" && line.startsWith("'") ? `& ${line}` : line;
}

/** The words without their quotes. Operators only part words, and nothing is expanded. */
export function wordsOf(line: string, shell: Shell = "posix"): string[] {
  const words: string[] = [];
  let lastEnd = -1;
  for (const match of line.matchAll(WORD_PARTS[shell])) {
    const [whole, single, double, escaped, plain] = match;
    const unquoted = shell === "powershell" ? single?.replace(/(['‘-‛])\1/g, "$1") : single;
    const part = unquoted ?? double ?? escaped ?? plain;
    if (match.index === lastEnd) words[words.length - 1] += part;
    else words.push(part);
    lastEnd = match.index + whole.length;
  }
  return words;
}
