type Paint = (text: string) => string;

/** How rendered results are coloured. The CLI supplies it; with colour off, each function returns its text. */
export interface Style extends Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", Paint> {
  /** The terminal's width, when the output goes to one. */
  columns?: number;
}

/** For measuring a line before it is coloured. */
export const PLAIN: Style = { bold: String, dim: String, red: String, green: String, yellow: String, cyan: String };

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
}

const FILE_HEADER = /^(--- (a\/|\/dev\/null)|\+\+\+ (b\/|\/dev\/null))/;

function paintDiffLine(line: string, style: Style): string {
  if (FILE_HEADER.test(line)) return style.bold(line);
  if (line.startsWith("+")) return style.green(line);
  if (line.startsWith("-")) return style.red(line);
  if (line.startsWith("@")) return style.cyan(line);
  if (line.startsWith("\\")) return style.dim(line);
  return line;
}

export function paintDiff(diff: string, style: Style): string {
  const lines = diff.replace(/\r?\n$/, "").split(/\r?\n/);
  return lines.map((line) => paintDiffLine(line, style)).join("\n");
}

const MAX_NAMED = 3;

/** The first few items, and how many more there are: `a, b, c and 2 more`. */
export function someOf<Item>(items: Item[], name: (item: Item) => string = String, total = items.length): string {
  const named = items.slice(0, MAX_NAMED).map(name);
  const more = total > named.length ? ` and ${total - named.length} more` : "";
  return named.join(", ") + more;
}
