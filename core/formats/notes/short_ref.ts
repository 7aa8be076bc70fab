import { hashOf } from "../../base/hash.ts";

/** Forty bits. In a brain of 100,000 notes, two share a reference about once in 200 brains. */
const HEX_DIGITS = 10;
const LENGTH = 8;
const SHORT_REF = /^\[?([0-9a-v]{8})\]?$/i;

/** A name for a note that costs a model few tokens. It follows a note with an id through renames. */
export function shortRefOf({ id, path }: { id?: string | null; path: string }): string {
  const hash = hashOf(id ?? path.normalize());
  return parseInt(hash.slice(0, HEX_DIGITS), 16).toString(32).padStart(LENGTH, "0");
}

/** The reference that a text is, if it could be one. */
export function parseShortRef(text: string): string | undefined {
  return SHORT_REF.exec(text.trim())?.[1].toLowerCase();
}
