// Says which part of a filter no note could pass, and what was likely meant.
import SearchableMap from "minisearch/SearchableMap";
import { baseName, foldName } from "../../formats/notes/mod.ts";
import {
  isComparable,
  type ListReader,
  type NoteFilter,
  type NoteIndex,
  type NoteRow,
  type PropertyCondition,
} from "../index/mod.ts";
import { clipField } from "./clipped_summary.ts";

const MAX_NAME_LENGTH = 100;
const MIN_LENGTH_FOR_TWO_EDITS = 4;
const MIN_PART_LENGTH = 3;
/** So few names are simply all shown. */
const MAX_NAMES_SHOWN = 6;

export interface UnknownName {
  sentence: string;
  /** For each name that it takes from the notes' own text, the filter that finds those notes. */
  offered: NoteFilter[];
}

/** A low-trust note whose words a notice repeats. A reply lists it, so that its reader counts as having read it. */
export type NoticeSource = Pick<NoteRow, "path" | "trust">;

/** The name that differs from the one typed by a slip or two, or that holds it. */
export function likelyName(typed: string, names: string[]): string | undefined {
  const wanted = foldName(typed);
  if (wanted.length > MAX_NAME_LENGTH) return undefined;
  const byFolded = SearchableMap.from(names.map((name) => [foldName(name), name]));
  const close = [...byFolded.fuzzyGet(wanted, wanted.length < MIN_LENGTH_FOR_TWO_EDITS ? 1 : 2).values()];
  if (close.length > 0) return close.sort(([, a], [, b]) => a - b)[0][0];
  if (wanted.length < MIN_PART_LENGTH) return undefined;
  return names.filter((name) => foldName(name).includes(wanted)).sort((a, b) => a.length - b.length)[0];
}

/** A sentence to go after another, or nothing. */
export function didYouMean(name: string | undefined): string {
  return name ? ` Did you mean "${clipField(name)}"?` : "";
}

function unknown(lack: string, typed: string, names: string[], filterFor?: (name: string) => NoteFilter): UnknownName {
  const opening = `No note ${lack} "${clipField(typed)}".`;
  const offering = (shown: string[], ending: string): UnknownName => ({
    sentence: opening + ending,
    offered: filterFor ? shown.map(filterFor) : [],
  });
  const likely = likelyName(typed, names);
  if (likely) return offering([likely], didYouMean(likely));
  if (names.length === 0 || names.length > MAX_NAMES_SHOWN) return { sentence: opening, offered: [] };
  return offering(names, ` In use: ${names.map(clipField).join(", ")}.`);
}

/** Undefined when some note has the property. `fields` are other names that may have been meant. */
export function unknownKey(reader: ListReader, key: string, fields: string[] = []): UnknownName | undefined {
  if (reader.hasKey(key)) return undefined;
  const field = likelyName(key, fields);
  if (field) return unknown("has the property", key, [field]);
  return unknown("has the property", key, reader.keys(), (name) => ({ where: [[name, null, "not"]] }));
}

/** For a comparison that nothing passed. Undefined when the value is a number or a date. */
export function notComparable(value: string): string | undefined {
  return isComparable(value) ? undefined : `"${clipField(value)}" is neither a number nor a date.`;
}

function unknownProperty(reader: ListReader, condition: PropertyCondition, fields: string[]): UnknownName | undefined {
  const [key, value, operator] = condition;
  const isMet = reader.anyPasses({ where: [condition] });
  if (isMet) return undefined;
  if (value === null || operator === "not") return unknownKey(reader, key, fields);
  if (operator && operator !== "contains") {
    const sentence = notComparable(value);
    return unknownKey(reader, key, fields) ?? (sentence ? { sentence, offered: [] } : undefined);
  }
  return unknownKey(reader, key, fields) ??
    unknown(`has the ${clipField(key)}`, value, reader.valuesOf(key), (name) => ({ where: [[key, name]] }));
}

function folderNames(reader: ListReader): string[] {
  return reader.folders().filter(Boolean).map((name) => name.slice(0, -1));
}

/** For `path:` and `file:`. Undefined when some note has the text there. */
export function unknownPathPart(index: NoteIndex, part: string, inNameOnly: boolean): UnknownName | undefined {
  if (index.readText((reader) => reader.withPathPart(part, inNameOnly)).length > 0) return undefined;
  if (!inNameOnly) return unknown("has a path with", part, index.readLists(folderNames));
  // The name of a low-trust note is outside text, so it is not offered.
  const similar = index.similarNames(part, MAX_NAMES_SHOWN);
  const trusted = index.notesAt(similar, { trusted: true });
  const likely = similar.find((path) => trusted.has(path));
  const offer = didYouMean(likely && baseName(likely));
  return { sentence: `No note has a file name with "${clipField(part)}".${offer}`, offered: [] };
}

/** A sentence for each type, tag, folder or property in the filter that no note has. */
export function unknownNames(
  reader: ListReader,
  { types = [], tags = [], folder, where = [] }: NoteFilter,
  fields: string[] = [],
): UnknownName[] {
  const found: UnknownName[] = [];
  for (const type of types) {
    if (!reader.anyPasses({ types: [type] })) found.push(unknown("has the type", type, reader.types()));
  }
  for (const tag of tags) {
    if (!reader.anyPasses({ tags: [tag] })) {
      found.push(unknown("has the tag", tag.replace(/^#/, ""), reader.tags(), (name) => ({ tags: [name] })));
    }
  }
  if (folder && !reader.anyPasses({ folder })) {
    found.push(unknown("lies in", folder, folderNames(reader).filter((name) => name !== folder)));
  }
  return [...found, ...where.flatMap((condition) => unknownProperty(reader, condition, fields) ?? [])];
}

/** A note for each offered name that only low-trust notes have. */
export function lowTrustBehind(index: NoteIndex, names: UnknownName[]): NoteRow[] {
  const filters = names.flatMap(({ offered }) => offered).map((filter) => ({ ...filter, includeArchived: true }));
  const outsideOnly = filters.filter((filter) => index.notes({ ...filter, trusted: true }, 1).length === 0);
  return outsideOnly.flatMap((filter) => index.notes(filter, 1));
}

/** Undefined for none, so that a reply leaves the field out. */
export function noticeSources(rows: NoteRow[]): NoticeSource[] | undefined {
  const byPath = new Map(rows.map(({ path, trust }) => [path, { path, trust }]));
  return byPath.size > 0 ? [...byPath.values()] : undefined;
}
