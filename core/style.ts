type Paint = (text: string) => string;

/** How rendered results are coloured. The CLI supplies it; with colour off, each function returns its text. */
export type Style = Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", Paint>;

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
}
