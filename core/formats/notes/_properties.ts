// Reads frontmatter values leniently, and checks those of a managed note against cabecao's schema.
import { parseDay } from "./_days.ts";
import { type Frontmatter, NOTE_TYPES, RELATIONS, TRUST_LEVELS } from "./types.ts";

export const ULID = /^[0-7][0-9A-HJKMNP-TV-Z]{25}$/i;
export const ORIGIN = /^(?:human$|agent(?::|$)|ingest(?::|$))/i;

/** A property's value, whatever the letter case of its key. The spelling asked for wins. */
export function propertyOf(frontmatter: Frontmatter, key: string): unknown {
  if (Object.hasOwn(frontmatter, key)) return frontmatter[key];
  const other = Object.keys(frontmatter).find((name) => name.toLowerCase() === key.toLowerCase());
  return other === undefined ? undefined : frontmatter[other];
}

function isUnquotedLink(value: unknown): value is [unknown[]] {
  return Array.isArray(value) && value.length === 1 && Array.isArray(value[0]) && value[0].length > 0 &&
    value[0].every((part) => typeof part !== "object");
}

/** A single value as text. An unquoted `[[link]]`, a list in a list to YAML, is the link. */
export function textOf(value: unknown): string | undefined {
  if (isUnquotedLink(value)) return `[[${value[0].join(", ")}]]`;
  if (value === undefined || typeof value === "object") return undefined;
  return String(value).trim() || undefined;
}

/** A list of texts. A lone value counts as a list of one. */
export function stringsOf(value: unknown): string[] {
  if (value === undefined) return [];
  const items = Array.isArray(value) && !isUnquotedLink(value) ? value : [value];
  return items.map(textOf).filter((item) => item !== undefined);
}

interface Expectation {
  wanted: string;
  holds(value: unknown): boolean;
}

function oneOf(values: readonly string[]): Expectation {
  return {
    wanted: `one of ${values.join(", ")}`,
    holds: (value) => values.includes(textOf(value)?.toLowerCase() ?? ""),
  };
}

function matching(pattern: RegExp, wanted: string): Expectation {
  return { wanted, holds: (value) => pattern.test(textOf(value) ?? "") };
}

function forKeys(keys: readonly string[], expectation: Expectation): [string, Expectation][] {
  return keys.map((key) => [key, expectation]);
}

const SCHEMA = new Map<string, Expectation>([
  ["type", oneOf(NOTE_TYPES)],
  ["trust", oneOf(TRUST_LEVELS)],
  ["scope", matching(/^(?:global$|project:\s*\S)/i, "global or project:<name>")],
  ["origin", matching(ORIGIN, "human, agent:<client> or ingest:<source>")],
  ["predicate", {
    wanted: "in snake_case, such as works_at",
    // In a function, since making this pattern would cost every start a millisecond.
    holds: (value) => /^\p{L}[\p{L}\p{M}\p{N}_]*$/u.test(textOf(value) ?? ""),
  }],
  ...forKeys(["title", "subject", "object", "edited_by", "approved_by"], matching(/./, "a single value")),
  ...forKeys(["created", "updated", "confirmed", "valid_from", "valid_until", "expires_at", "approved_at"], {
    wanted: "a date that can be read only one way, such as 2026-01-31",
    holds: (value) => parseDay(value) !== undefined,
  }),
  ...forKeys(["aliases", "tags", "sources", "supersedes", "superseded_by", "influenced_by", ...RELATIONS], {
    wanted: "a text or a list of texts",
    // Three levels: a list of unquoted `[[links]]`, each of which is a list in a list to YAML.
    holds: (value) => [value].flat(3).every((item) => item === null || typeof item !== "object"),
  }),
]);

/** Whether cabecao gives the key a meaning. */
export function isOwnKey(key: string): boolean {
  const lower = key.toLowerCase();
  return SCHEMA.has(lower) || lower === "id" || lower === "private";
}

/** What is wrong with the properties of a managed note. An empty value counts as an absent one. */
export function schemaFaults(frontmatter: Frontmatter): { key: string; message: string }[] {
  const faults = [];
  for (const [key, value] of Object.entries(frontmatter)) {
    const expectation = SCHEMA.get(key.toLowerCase());
    if (expectation && value !== null && value !== "" && !expectation.holds(value)) {
      faults.push({ key, message: `\`${key}\` must be ${expectation.wanted}.` });
    }
  }
  return faults;
}
