/** A cautious guess at what text costs a model: 3.5 ASCII characters to a token, and one token for any other. */
export function estimateTokens(value: unknown): number {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  let wide = 0;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 0x24f) wide++;
  return Math.ceil((text.length - wide) / 3.5) + wide;
}

/** The longest run of leading items that fits the budget. */
export function takeWithin<Item>(items: Iterable<Item>, budget: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) {
    budget -= estimateTokens(item);
    if (budget < 0) break;
    taken.push(item);
  }
  return taken;
}

/** The longest start of `text` that fits the budget once it is JSON, never cut inside a character. */
export function clipToTokens(text: string, budget: number): string {
  let end = Math.min(text.length, Math.max(0, Math.floor(budget * 3.5)));
  for (let cost = estimateTokens([text.slice(0, end)]); end > 0 && cost > budget;) {
    end = Math.max(0, Math.min(end - 1, Math.floor(end * budget / cost)));
    cost = estimateTokens([text.slice(0, end)]);
  }
  const clipped = text.slice(0, end);
  return /[\ud800-\udbff]$/.test(clipped) ? clipped.slice(0, -1) : clipped;
}
