// Takes from a parsed note the text and the values that are searched, apart from its body.
import { baseName, foldName, linkKey, MONTH_NAMES, wikilinkTarget } from "../../formats/notes/mod.ts";
import { folderOf } from "../../formats/notes/names.ts";
import { isStandInKey } from "../../formats/notes/provenance_keys.ts";
import type { Day, Note } from "../../formats/notes/types.ts";
import { dayOfNote } from "./_note_day.ts";
import { fold } from "./words.ts";

/** Properties that are searched as names, or that say nothing of what a note is about. */
const UNSEARCHED_PROPERTIES = new Set(
  `id title aliases tags origin trust edited_by approved_by approved_at influenced_by private created updated confirmed
  valid_from valid_until expires_at supersedes superseded_by cssclasses session`.split(/\s+/),
);

/** Parts the values of a field, so that no phrase matches across two of them. */
const PARAGRAPH_BREAK = "\n\n";

/** The folded names that a note answers to. */
export function namesOf(note: Note): string[] {
  return [baseName(note.path), note.title, ...note.aliases].map((name) => foldName(name.trim()));
}

export function namesText(note: Note): string {
  const fileName = baseName(note.path);
  // A file name that only repeats the title must not count twice.
  const repeatsTitle = fileName === note.title || `${plainName(note.title)} `.startsWith(`${plainName(fileName)} `);
  return [note.title, ...note.aliases, ...note.tags, repeatsTitle ? "" : fileName].join(PARAGRAPH_BREAK);
}

function plainName(name: string): string {
  return fold(name).replace(/[-_,.:?! ]+/g, " ").trim();
}

function searchedProperties({ frontmatter }: Note): [key: string, values: string[]][] {
  const searched = Object.entries(frontmatter).filter(([key]) => !UNSEARCHED_PROPERTIES.has(key) && !isStandInKey(key));
  return searched.map(([key, value]) => [key, leafValues(value)]);
}

/** What a note without a body has to say, on one line. */
export function propertiesText(note: Note): string {
  const filled = searchedProperties(note).filter(([, values]) => values.some(Boolean));
  return filled.map(([key, values]) => `${key}: ${values.join(", ")}`).join("; ");
}

export function detailsText(note: Note): string {
  const values = searchedProperties(note).flatMap(([, values]) => values);
  const day = note.created ?? dayOfNote(note);
  return [folderOf(note.path), ...values, day ? dayInWords(day) : ""].join(PARAGRAPH_BREAK);
}

/** A value without its case or link brackets. */
export function comparable(value: string): string {
  return foldName(nameIn(value));
}

/** The target of a wikilink, or the text itself. */
export function nameIn(value: string): string {
  return (wikilinkTarget(value) ?? value).trim();
}

export function entityKey(value: string): string {
  return linkKey(nameIn(value));
}

export function leafValues(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(leafValues) : [String(value)];
}

/** Lets "in May 2023" and "2023-05-08" both find a note of that day. */
function dayInWords(day: Day): string {
  const month = Number(day.slice(5, 7));
  const dayOfMonth = Number(day.slice(8));
  return `${dayOfMonth} ${MONTH_NAMES[month - 1].join(" ")} ${day}`;
}
