/** The value, or undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Whether a parsed value is a JSON object or a YAML mapping, as opposed to a list or a scalar. */
export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** For a field that takes one value or a list of them. An absent value gives an empty list. */
export function toList<Item>(value: Item | Item[] | null | undefined): Item[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}
