const CHARACTERS_PER_TOKEN = 3.5;
const LAST_LATIN_CODE = 0x24f;

/** A cautious guess at what text costs a model: 3.5 Latin characters to a token, and one token for any other. */
export function estimateTokens(value: unknown): number {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  let nonLatin = 0;
  for (let at = 0; at < text.length; at++) {
    if (text.charCodeAt(at) > LAST_LATIN_CODE) nonLatin++;
  }
  return Math.ceil((text.length - nonLatin) / CHARACTERS_PER_TOKEN) + nonLatin;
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
  const costUpTo = (end: number): number => estimateTokens([text.slice(0, end)]);
  let end = Math.min(text.length, Math.max(0, Math.floor(budget * CHARACTERS_PER_TOKEN)));
  let cost = costUpTo(end);
  while (end > 0 && cost > budget) {
    end = Math.max(0, Math.min(end - 1, Math.floor(end * budget / cost)));
    cost = costUpTo(end);
  }
  const clipped = text.slice(0, end);
  const splitsSurrogatePair = /[\ud800-\udbff]$/.test(clipped);
  return splitsSurrogatePair ? clipped.slice(0, -1) : clipped;
}
