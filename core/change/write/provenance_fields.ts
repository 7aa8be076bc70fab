// The frontmatter fields that say who wrote a note, who approved it, and how far it is trusted.
import { editFrontmatter, type Frontmatter, type Note, type Trust, TRUST_LEVELS } from "../../formats/notes/mod.ts";

export const APPROVAL_KEYS = ["approved_by", "approved_at"];
const PROVENANCE_KEYS = ["origin", "trust", "edited_by", ...APPROVAL_KEYS, "influenced_by"];
/** What only cabecao sets when an agent writes. */
export const RESERVED_KEYS = [...PROVENANCE_KEYS, "id", "created", "updated"];

export type Approver = "user" | "policy";

export function isProvenanceKey(key: string): boolean {
  return PROVENANCE_KEYS.includes(key.toLowerCase());
}

export function isReservedKey(key: string): boolean {
  return RESERVED_KEYS.includes(key.toLowerCase());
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

/** The note's text with these fields set or removed, under the spelling that it already uses for each key. */
export function withFields(note: Note, fields: Frontmatter, remove: string[] = []): string {
  const spellingOf = (key: string): string =>
    Object.keys(note.frontmatter).find((existing) => existing.toLowerCase() === key) ?? key;
  const toSet = Object.fromEntries(Object.entries(fields).map(([key, value]) => [spellingOf(key), value]));
  const toRemove = remove.map(spellingOf).filter((key) => key in note.frontmatter && !(key in toSet));
  return editFrontmatter(note.text, toSet, toRemove);
}
