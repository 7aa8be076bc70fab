type Paint = (text: string) => string;

/** How rendered results are coloured. The CLI supplies it; with colour off, each function returns its text. */
export type Style = Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", Paint>;

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
}

export function paintDiff(diff: string, style: Style): string {
  return diff.replace(/\r?\n$/, "").split(/\r?\n/).map((line) => {
    if (/^(--- (a\/|\/dev\/null)|\+\+\+ (b\/|\/dev\/null))/.test(line)) return style.bold(line);
    const paint = { "+": style.green, "-": style.red, "@": style.cyan, "\\": style.dim }[line[0]];
    return paint ? paint(line) : line;
  }).join("\n");
}
