// Decides, as text in and text out, what one settings file gains or loses.
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { sameValue } from "../../formats/merge/note.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { bomOf } from "../clients/format.ts";
import { json } from "../clients/json.ts";
import type { Collection } from "./_collections.ts";

/** What one settings file got from us. */
export interface Additions {
  entries: Record<string, unknown>;
  /** The outermost thing that was not there before. */
  made?: "file" | "key";
}

export interface SettingsEdit {
  /** Undefined for no file. */
  text?: string;
  /** What the file holds of ours afterwards. */
  ours?: Additions;
  /** How many entries were added or removed. */
  count: number;
  /** The entries for which the user has a value of their own. */
  kept: string[];
}

/** Undefined when the file lacks the key. Obsidian reads strict JSON, so a comment makes a file invalid. */
function entriesIn(collection: Collection, text: string): [string, unknown][] | undefined {
  const invalid = (why: string): Problem => new Problem("invalid_config", why, "Correct it, then run this again.");
  const settings = parseJson(text);
  if (settings === undefined) throw invalid("It is not valid JSON.");
  if (!isMapping(settings)) throw invalid("It does not hold an object.");
  if (!Object.hasOwn(settings, collection.key)) return undefined;
  const entries = collection.entriesOf(settings[collection.key]);
  if (!entries) throw invalid(`Its "${collection.key}" is not laid out as Obsidian does it.`);
  return entries;
}

export function withEntries(
  collection: Collection,
  before: string | undefined,
  wanted: Record<string, unknown>,
  ours?: Additions,
): SettingsEdit {
  const bom = bomOf(before ?? "");
  let text = before?.slice(bom.length) ?? "{}\n";
  const present = entriesIn(collection, text);
  const existing = new Map(present?.map(([name, value]) => [foldName(name), value]));
  const entries = Object.entries(wanted);
  const missing = entries.filter(([name]) => !existing.has(foldName(name)));
  const differing = entries.filter(([name, value]) => !sameValue(existing.get(foldName(name)) ?? value, value));
  const kept = differing.map(([name]) => name);
  if (missing.length === 0) return { text: before, ours, count: 0, kept };
  if (!present) text = json.set(text, [collection.key], collection.empty);
  for (const [name, value] of missing) text = collection.add(text, name, value);
  let made = present ? ours?.made : "key";
  if (before === undefined) made = "file";
  const added = { ...ours?.entries, ...Object.fromEntries(missing) };
  return { text: bom + text, ours: { entries: added, made }, count: missing.length, kept };
}

export function withoutEntries(collection: Collection, before: string | undefined, ours?: Additions): SettingsEdit {
  const edit: SettingsEdit = { text: before, count: 0, kept: [] };
  if (before === undefined || !ours) return edit;
  const bom = bomOf(before);
  let text = before.slice(bom.length);
  for (const [name, value] of Object.entries(ours.entries)) {
    const present = entriesIn(collection, text) ?? [];
    const at = present.findLastIndex((entry) => entry[0] === name && sameValue(entry[1], value));
    if (at >= 0) {
      text = collection.remove(text, name, at);
      edit.count++;
    } else if (present.some((entry) => entry[0] === name)) {
      edit.kept.push(name);
    }
  }
  if (ours.made && entriesIn(collection, text)?.length === 0) text = json.remove(text, [collection.key]);
  const removesFile = ours.made === "file" && text.trim() === "{}";
  return { ...edit, text: removesFile ? undefined : bom + text };
}
