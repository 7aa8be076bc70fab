// Where a note keeps its provenance. When the usual key is not free, the same key with a prefix stands in for it.
import { ORIGIN, propertyOf, textOf } from "./_properties.ts";
import { type Frontmatter, type Note, TRUST_LEVELS } from "./types.ts";

export const APPROVAL_KEYS = ["approved_by", "approved_at"];
export const PROVENANCE_KEYS = ["origin", "trust", "edited_by", ...APPROVAL_KEYS, "influenced_by"];
export const STAND_IN_PREFIX = "cabecao_";

type Properties = Pick<Note, "frontmatter" | "managed" | "frontmatterFormat">;

export function isStandInKey(key: string): boolean {
  return PROVENANCE_KEYS.some((usual) => STAND_IN_PREFIX + usual === key.toLowerCase());
}

/** A key in lower case, and a stand-in as the key that it stands for. */
export function usualKey(key: string): string {
  return key.toLowerCase().slice(isStandInKey(key) ? STAND_IN_PREFIX.length : 0);
}

/** Whether cabecao could have written this value under a provenance key that holds a name or a level. */
export function isProvenanceValue(key: string, value: unknown): boolean {
  const text = textOf(value)?.toLowerCase() ?? "";
  if (key === "trust") return TRUST_LEVELS.some((level) => level === text);
  if (key === "approved_by") return ["user", "policy"].includes(text);
  return (key === "origin" || key === "edited_by") && ORIGIN.test(text);
}

function holdsOurValue(frontmatter: Frontmatter, key: string): boolean {
  return isProvenanceValue(key, propertyOf(frontmatter, key));
}

/** In a note without an id, cabecao sets `trust` and `influenced_by` only beside one of these. */
function hasOurMark({ frontmatter, managed }: Properties): boolean {
  return managed || ["origin", "edited_by", "approved_by"].some((key) => holdsOurValue(frontmatter, key));
}

/** Whether the value is the user's own, as when `edited_by` names a book's editor. */
function isUsersOwn(note: Properties, key: string): boolean {
  const { frontmatter } = note;
  if ((propertyOf(frontmatter, key) ?? "") === "") return false;
  if (APPROVAL_KEYS.includes(key)) return !holdsOurValue(frontmatter, "approved_by");
  if (key === "influenced_by") return !hasOurMark(note);
  if (key === "trust") return !hasOurMark(note) || !holdsOurValue(frontmatter, key);
  return !holdsOurValue(frontmatter, key);
}

/** Once one is in use all are, so that a value of the user's is never taken for ours later. */
function usesStandIns(note: Properties): boolean {
  if (note.frontmatterFormat === "toml" || note.frontmatterFormat === "json") return true;
  if (Object.keys(note.frontmatter).some(isStandInKey)) return true;
  return ["trust", "edited_by", "influenced_by"].some((key) => isUsersOwn(note, key));
}

function spellingsOf({ frontmatter }: Properties, key: string): string[] {
  return Object.keys(frontmatter).filter((written) => written.toLowerCase() === key);
}

/** The key under which to set a field, in the letter case that the note has for it. */
export function keyToSet(note: Properties, key: string): string {
  const needsStandIn = PROVENANCE_KEYS.includes(key) && (usesStandIns(note) || isUsersOwn(note, key));
  const wanted = needsStandIn ? STAND_IN_PREFIX + key : key;
  return spellingsOf(note, wanted).find((written) => written === wanted) ?? spellingsOf(note, wanted)[0] ?? wanted;
}

/** The keys that hold our value of a provenance field, the one that counts first. */
export function keysHolding(note: Properties, key: string): string[] {
  const usual = isUsersOwn(note, key) ? [] : spellingsOf(note, key);
  return [...spellingsOf(note, STAND_IN_PREFIX + key), ...usual];
}

export function provenanceValue(note: Properties, key: string): unknown {
  const [holder] = keysHolding(note, key);
  return holder === undefined ? undefined : note.frontmatter[holder];
}
