// Says which part of a filter no note could pass, and what was likely meant.
import SearchableMap from "minisearch/SearchableMap";
import { foldName } from "../../formats/notes/mod.ts";
import type { ListReader, NoteFilter, PropertyCondition } from "../index/mod.ts";
import { clipField } from "./clipped_summary.ts";

const MAX_NAME_LENGTH = 100;
const MIN_LENGTH_FOR_TWO_EDITS = 4;
const MIN_PART_LENGTH = 3;
/** So few names are simply all shown. */
const MAX_NAMES_SHOWN = 6;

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

function sentence(lack: string, typed: string, names: string[]): string {
  const opening = `No note ${lack} "${clipField(typed)}".`;
  const likely = likelyName(typed, names);
  if (likely) return `${opening} Did you mean "${clipField(likely)}"?`;
  if (names.length === 0 || names.length > MAX_NAMES_SHOWN) return opening;
  return `${opening} In use: ${names.map(clipField).join(", ")}.`;
}

/** Undefined when some note has the property. */
export function unknownKey(reader: ListReader, key: string): string | undefined {
  if (reader.hasKey(key)) return undefined;
  return sentence("has the property", key, reader.keys());
}

function unknownProperty(reader: ListReader, condition: PropertyCondition): string | undefined {
  const [key, value, operator] = condition;
  const isMet = reader.anyPasses({ where: [condition] });
  if (isMet) return undefined;
  if (value === null || (operator && operator !== "contains")) return unknownKey(reader, key);
  return unknownKey(reader, key) ?? sentence(`has the ${clipField(key)}`, value, reader.valuesOf(key));
}

/** A sentence for each type, tag, folder or property in the filter that no note has. */
export function unknownNames(reader: ListReader, { types = [], tags = [], folder, where = [] }: NoteFilter): string[] {
  const sentences: string[] = [];
  for (const type of types) {
    if (!reader.anyPasses({ types: [type] })) sentences.push(sentence("has the type", type, reader.types()));
  }
  for (const tag of tags) {
    if (!reader.anyPasses({ tags: [tag] })) {
      sentences.push(sentence("has the tag", tag.replace(/^#/, ""), reader.tags()));
    }
  }
  if (folder && !reader.anyPasses({ folder })) {
    const folders = reader.folders().filter(Boolean).map((name) => name.slice(0, -1));
    sentences.push(sentence("lies in", folder, folders.filter((name) => name !== folder)));
  }
  return [...sentences, ...where.flatMap((condition) => unknownProperty(reader, condition) ?? [])];
}
