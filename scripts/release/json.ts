// Looks into JSON that another program wrote.

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseObject(text: string): JsonObject {
  const value: Json = JSON.parse(text);
  if (!isObject(value)) throw new Error(`Expected a JSON object: ${text}`);
  return value;
}

/** The value at a path such as `data.op`, if there is one. */
export function valueAt(value: Json | undefined, path: string): Json | undefined {
  for (const key of path.split(".")) value = isObject(value) ? value[key] : undefined;
  return value;
}

export function textAt(value: Json, path: string): string {
  const found = valueAt(value, path);
  if (typeof found !== "string") throw new Error(`No text at ${path} in ${JSON.stringify(value)}`);
  return found;
}

/** A missing list counts as an empty one. */
export function listAt(value: Json, path: string): Json[] {
  const found = valueAt(value, path);
  return Array.isArray(found) ? found : [];
}

export function typeOf(value: Json): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}
