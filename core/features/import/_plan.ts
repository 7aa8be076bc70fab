// Decides what each item becomes: a new note, more text in an earlier one, or nothing.
import { LIMITS } from "../../base/limits.ts";
import type { Context } from "../../change/context.ts";
import { commitLine } from "../../change/edit/editing.ts";
import { wikilinkTo } from "../../change/edit/linking.ts";
import { asBody, slugOf } from "../../change/edit/new_note.ts";
import { type Change, creation, edit } from "../../change/plan.ts";
import {
  appendBlock,
  baseName,
  composeNote,
  editFrontmatter,
  linkKey,
  wikilinkTarget,
} from "../../formats/notes/mod.ts";
import { ARCHIVE, isInFolder, kindOf, RAW, TYPE_FOLDERS } from "../../formats/paths/layout.ts";
import { loadScanner, type Scanner } from "../../formats/secrets/mod.ts";
import type { NoteFile } from "../../store/brain/find_note.ts";
import { locate } from "../../store/brain/paths.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import type { Item, Omission } from "./_item.ts";
import { fingerprintOf, FINGERPRINTS_KEY, fingerprintsIn, FORMAT_KEY, importedNotes, itemIdOf } from "./_ledger.ts";

export type OnProgress = (label: string, done?: number, total?: number) => void;

export interface ImportPlan {
  changes: Change[];
  lines: string[];
  unchanged: number;
  skipped: Omission[];
}

/** An item that gets a note of its own. */
interface NewNote {
  item: Item;
  fingerprint: string;
  path: string;
  replaces?: NoteFile;
}

/** An agent's text cannot clear itself with an allow comment, even when it is the user who imports it. */
function reasonToSkip(scanner: Scanner, text: string): string | undefined {
  if (text.length > LIMITS.writeCharacters) return `is over ${LIMITS.writeCharacters.toLocaleString("en")} characters`;
  const [secret] = scanner.scan(text, { honourAllow: false });
  return secret && `holds a possible secret (${secret.rule})`;
}

/** The item without what may not be saved. An entity loses only the observations concerned. */
function withoutUnsafeParts(scanner: Scanner, item: Item, skipped: Omission[]): Item | undefined {
  const checkWith = (parts: string[]): string | undefined =>
    reasonToSkip(scanner, [item.title, ...Object.values(item.properties), ...parts].join("\n"));
  if (!checkWith(item.parts)) return item;

  let { parts } = item;
  if (item.type === "entity") {
    parts = parts.filter((part, at) => {
      const reason = reasonToSkip(scanner, part);
      if (reason) skipped.push({ place: item.place, reason: `${reason} in observation ${at + 1}` });
      return !reason;
    });
  }
  const reason = checkWith(parts);
  if (!reason) return { ...item, parts };
  skipped.push({ place: item.place, reason });
  return undefined;
}

/** Hands out file names that no other file has, in any folder, so that no link of the user's changes its target. */
function pathAllocator({ brain }: Context, index: NoteIndex): (item: Item) => string {
  const taken = new Set<string>();
  const nextSuffixes = new Map<string, number>();
  const folders = new Map<string, string>();
  return ({ type, title }) => {
    const slug = slugOf(title);
    const folder = folders.getOrInsertComputed(type, () => locate(brain.root, TYPE_FOLDERS[type]).path);
    for (let suffix = nextSuffixes.get(slug) ?? 1;; suffix++) {
      const name = suffix > 1 ? `${slug}-${suffix}` : slug;
      const key = linkKey(name);
      if (taken.has(key) || index.filesByKey(key).length > 0) continue;
      taken.add(key);
      nextSuffixes.set(slug, suffix + 1);
      return `${folder}/${name}.md`;
    }
  };
}

/** Agents' text may join a note only while that note is still an agent's, with nobody vouching for it. */
function canExtend({ path, note }: NoteFile, { outside }: Item): boolean {
  if (note.origin === "human" || note.approvedBy || kindOf(note) !== "entity") return false;
  if ([ARCHIVE, RAW, TYPE_FOLDERS.rule].some((folder) => isInFolder(path, folder))) return false;
  return outside ? note.trust === "low" : note.trust !== "high";
}

function unseenParts({ parts }: Item, earlier: NoteFile[]): string[] {
  const knownLines = new Set(earlier.flatMap(({ note }) => note.body.split(/\r?\n/).map((line) => line.trim())));
  return [...new Set(parts)].filter((part) => !part.split("\n").every((line) => knownLines.has(line.trim())));
}

function extendNote(file: NoteFile, parts: string[], fingerprint: string): Change {
  const text = appendBlock(file.note.text, parts.join("\n"));
  return edit(file, editFrontmatter(text, { [FINGERPRINTS_KEY]: [...fingerprintsIn(file), fingerprint] }));
}

function noteText(
  { item, fingerprint, replaces }: NewNote,
  byUser: boolean,
  index: NoteIndex,
  paths: Map<string, string>,
): string {
  const targetOf = (key: string): string | undefined => {
    const path = paths.get(key);
    if (!path) return undefined;
    // A note that this import makes is not in the index yet, and its file name is unique.
    return index.note(path) ? wikilinkTarget(wikilinkTo(index, path)) : baseName(path);
  };
  // The write path would record the user's import as the user's own text. An agent's import it records as that agent's.
  const provenance = byUser ? { origin: `agent:${item.format}`, trust: "medium" } : {};
  const { properties, body } = item.linked?.(targetOf) ?? { body: item.parts.join("\n") };
  return composeNote({
    type: item.type,
    title: item.title,
    scope: "global",
    ...item.properties,
    ...properties,
    supersedes: replaces && [wikilinkTo(index, replaces.path)],
    [FORMAT_KEY]: item.format,
    [FINGERPRINTS_KEY]: [fingerprint],
    ...provenance,
  }, asBody(body));
}

type Decision =
  | { action: "keep"; file: NoteFile }
  | { action: "extend"; file: NoteFile; parts: string[] }
  | { action: "create"; parts: string[]; replaces?: NoteFile };

/** An entity grows by its new observations. Any other item that changed supersedes its earlier note. */
function decide(item: Item, fingerprint: string, earlier: NoteFile[]): Decision {
  const isEntity = item.type === "entity";
  const parts = isEntity ? unseenParts(item, earlier) : item.parts;
  const upToDate = earlier.find((file) => parts.length === 0 || fingerprintsIn(file).includes(fingerprint));
  if (upToDate) return { action: "keep", file: upToDate };
  if (!isEntity) return { action: "create", parts, replaces: earlier.find(({ note }) => kindOf(note) !== "rule") };
  const extendable = earlier.find((file) => canExtend(file, item));
  return extendable ? { action: "extend", file: extendable, parts } : { action: "create", parts };
}

export async function planItems(context: Context, items: Item[], onProgress: OnProgress): Promise<ImportPlan> {
  const { brain, caller } = context;
  const [index, scanner] = await Promise.all([brain.index(), loadScanner(brain.root)]);
  const imported = importedNotes(brain, index, new Set(items.map(({ format }) => format)));
  const plan: ImportPlan = { changes: [], lines: [], unchanged: 0, skipped: [] };
  const allocatePath = pathAllocator(context, index);
  const pathsByKey = new Map<string, string>();
  const newNotes: NewNote[] = [];
  for (const [at, original] of items.entries()) {
    onProgress("Reading", at, items.length);
    const item = withoutUnsafeParts(scanner, original, plan.skipped);
    if (!item) continue;
    const fingerprint = await fingerprintOf(item);
    const decision = decide(item, fingerprint, imported.get(itemIdOf(fingerprint)) ?? []);
    const path = decision.action === "create" ? allocatePath(item) : decision.file.path;
    pathsByKey.set(item.key, path);
    if (decision.action === "keep") {
      plan.unchanged++;
    } else if (decision.action === "extend") {
      plan.changes.push(extendNote(decision.file, decision.parts, fingerprint));
      plan.lines.push(commitLine("update", decision.file.note));
    } else {
      newNotes.push({ item: { ...item, parts: decision.parts }, fingerprint, path, replaces: decision.replaces });
    }
  }

  // Only now does every item have its path, which the links between them need.
  for (const [at, newNote] of newNotes.entries()) {
    onProgress("Making notes", at, newNotes.length);
    const { item, path } = newNote;
    const text = noteText(newNote, caller.kind === "user", index, pathsByKey);
    // A name and a value that are harmless apart may read as a secret once they are a property.
    const reason = reasonToSkip(scanner, text);
    if (reason) {
      plan.skipped.push({ place: item.place, reason });
      continue;
    }
    const change = creation(path, text);
    plan.changes.push(item.outside ? { ...change, ingestedFrom: item.format } : change);
    plan.lines.push(commitLine("import", { ...item, path }));
  }
  return plan;
}
