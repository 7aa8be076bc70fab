// The frontmatter fields that say who wrote a note, who approved it, and how far it is trusted.
import { editFrontmatter, type Frontmatter, type Note, type Trust, TRUST_LEVELS } from "../../formats/notes/mod.ts";
import {
  APPROVAL_KEYS,
  keysHolding,
  keyToSet,
  PROVENANCE_KEYS,
  usualKey,
} from "../../formats/notes/provenance_keys.ts";

export { APPROVAL_KEYS };
/** What only cabecao sets when an agent writes. */
export const RESERVED_KEYS = [...PROVENANCE_KEYS, "id", "created", "updated"];

export type Approver = "user" | "policy";

export function isProvenanceKey(key: string): boolean {
  return PROVENANCE_KEYS.includes(usualKey(key));
}

export function isReservedKey(key: string): boolean {
  return RESERVED_KEYS.includes(usualKey(key));
}

export function lowerTrust(one: Trust, other: Trust): Trust {
  return TRUST_LEVELS.indexOf(one) < TRUST_LEVELS.indexOf(other) ? one : other;
}

/** The trust that the frontmatter spells out. `note.trust` also depends on the note's origin and folder. */
export function statedTrust(note: Note | undefined): Trust | undefined {
  const [, value] = Object.entries(note?.frontmatter ?? {}).find(([key]) => key.toLowerCase() === "trust") ?? [];
  return TRUST_LEVELS.find((trust) => trust === String(value).trim().toLowerCase());
}

export function asksForHighTrust(oldNote: Note | undefined, newNote: Note | undefined): boolean {
  return statedTrust(newNote) === "high" && statedTrust(oldNote) !== "high";
}

export function approvalFields(approvedBy: Approver | undefined, time: Date): Frontmatter {
  if (!approvedBy) return {};
  return { approved_by: approvedBy, approved_at: time.toISOString().replace(/\.\d+Z$/, "Z") };
}

/** The approval keys that cabecao set. In a note of the user's own, `approved_by` may name whoever signed the minutes. */
export function approvalKeysIn({ approvedBy }: Note): string[] {
  return approvedBy === "user" || approvedBy === "policy" ? APPROVAL_KEYS : [];
}

/** The note's text with these fields set or removed. A property of the user's own by the same name stays as it is. */
export function withFields(note: Note, fields: Frontmatter, remove: string[] = []): string {
  const toSet = Object.fromEntries(Object.entries(fields).map(([key, value]) => [keyToSet(note, key), value]));
  const toRemove = remove.filter((key) => !(key in fields)).flatMap((key) => keysHolding(note, key));
  return editFrontmatter(note.text, toSet, toRemove);
}
