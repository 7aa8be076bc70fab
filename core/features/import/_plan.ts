import { LIMITS } from "../../base/limits.ts";
import type { Context } from "../../change/context.ts";
import { changeLine } from "../../change/edit/editing.ts";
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
import { ARCHIVE, kindOf, liesIn, RAW, TYPE_FOLDERS } from "../../formats/paths/layout.ts";
import { loadScanner, type Scanner } from "../../formats/secrets/mod.ts";
import type { NoteFile } from "../../store/brain/find_note.ts";
import { locate } from "../../store/brain/paths.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import type { Item, Omission } from "./_item.ts";
import { FORMAT_KEY, identityIn, importedNotes, markOf, MARKS_KEY, marksIn } from "./_ledger.ts";

export type OnProgress = (label: string, done?: number, total?: number) => void;

export interface Planned {
  changes: Change[];
  lines: string[];
  unchanged: number;
  skipped: Omission[];
}

/** An item that gets a note of its own. */
interface Fresh {
  item: Item;
  mark: string;
  path: string;
  replaces?: NoteFile;
}

/** An agent's text cannot clear itself with an allow mark, even when it is the user who imports it. */
function faultIn(scanner: Scanner, text: string): string | undefined {
  if (text.length > LIMITS.writeCharacters) return `is over ${LIMITS.writeCharacters.toLocaleString("en")} characters`;
  const [find] = scanner.scan(text, { honourAllow: false });
  return find && `holds a possible secret (${find.rule})`;
}

/** The item without what may not be saved. An entity loses only the observations concerned. */
function screened(scanner: Scanner, item: Item, skipped: Omission[]): Item | undefined {
  const faultOf = (parts: string[]): string | undefined =>
    faultIn(scanner, [item.title, ...Object.values(item.properties), ...parts].join("\n"));
  if (!faultOf(item.parts)) return item;
  const parts = item.type !== "entity" ? item.parts : item.parts.filter((part, at) => {
    const fault = faultIn(scanner, part);
    if (fault) skipped.push({ place: item.place, reason: `${fault} in observation ${at + 1}` });
    return !fault;
  });
  const reason = faultOf(parts);
  if (!reason) return { ...item, parts };
  skipped.push({ place: item.place, reason });
}

/** Hands out file names that no other file has, in any folder, so that no link of the user's changes its target. */
function pathMaker({ brain }: Context, index: NoteIndex): (item: Item) => string {
  const [taken, counts, folders] = [new Set<string>(), new Map<string, number>(), new Map<string, string>()];
  return ({ type, title }) => {
    const slug = slugOf(title);
    for (let count = counts.get(slug) ?? 1;; count++) {
      const name = count > 1 ? `${slug}-${count}` : slug;
      if (taken.has(linkKey(name)) || index.filesByKey(linkKey(name)).length > 0) continue;
      taken.add(linkKey(name));
      counts.set(slug, count + 1);
      return `${folders.getOrInsertComputed(type, () => locate(brain.root, TYPE_FOLDERS[type]).path)}/${name}.md`;
    }
  };
}

/** Agents' text may join a note only while that note is still an agent's, with nobody vouching for it. */
function takesMore({ path, note }: NoteFile, { outside }: Item): boolean {
  return note.origin !== "human" && (outside ? note.trust === "low" : note.trust !== "high") && !note.approvedBy &&
    kindOf(note) === "entity" && ![ARCHIVE, RAW, TYPE_FOLDERS.rule].some((folder) => liesIn(path, folder));
}

function unseenParts({ parts }: Item, earlier: NoteFile[]): string[] {
  const held = new Set(earlier.flatMap(({ note }) => note.body.split(/\r?\n/).map((line) => line.trim())));
  return [...new Set(parts)].filter((part) => !part.split("\n").every((line) => held.has(line.trim())));
}

function extension(file: NoteFile, parts: string[], mark: string): Change {
  const text = appendBlock(file.note.text, parts.join("\n"));
  return edit(file, editFrontmatter(text, { [MARKS_KEY]: [...marksIn(file), mark] }));
}

function textOf(
  { item, mark, replaces }: Fresh,
  byUser: boolean,
  index: NoteIndex,
  paths: Map<string, string>,
): string {
  const targetOf = (key: string): string | undefined => {
    const path = paths.get(key);
    return path && (index.note(path) ? wikilinkTarget(wikilinkTo(index, path)) : baseName(path));
  };
  const { properties, body } = item.linked?.(targetOf) ?? { body: item.parts.join("\n") };
  return composeNote({
    type: item.type,
    title: item.title,
    scope: "global",
    ...item.properties,
    ...properties,
    supersedes: replaces && [wikilinkTo(index, replaces.path)],
    [FORMAT_KEY]: item.format,
    [MARKS_KEY]: [mark],
    // The write path would call it the user's own. An agent's import it marks as that agent's.
    ...byUser && { origin: `agent:${item.format}`, trust: "medium" },
  }, asBody(body));
}

export async function planItems(context: Context, items: Item[], onProgress: OnProgress): Promise<Planned> {
  const { brain, caller } = context;
  const [index, scanner] = await Promise.all([brain.index(), loadScanner(brain.root)]);
  const imported = importedNotes(brain, index, new Set(items.map(({ format }) => format)));
  const planned: Planned = { changes: [], lines: [], unchanged: 0, skipped: [] };
  const [paths, newPath] = [new Map<string, string>(), pathMaker(context, index)];
  const fresh: Fresh[] = [];
  for (const [at, unscreened] of items.entries()) {
    onProgress("Reading", at, items.length);
    const item = screened(scanner, unscreened, planned.skipped);
    if (!item) continue;
    const mark = await markOf(item);
    const earlier = imported.get(identityIn(mark)) ?? [];
    const grows = item.type === "entity";
    const parts = grows ? unseenParts(item, earlier) : item.parts;
    const open = grows ? earlier.find((file) => takesMore(file, item)) : undefined;
    const known = earlier.find((file) => parts.length === 0 || marksIn(file).includes(mark));
    const path = (known ?? open)?.path ?? newPath(item);
    paths.set(item.key, path);
    if (known) planned.unchanged++;
    else if (open) {
      planned.changes.push(extension(open, parts, mark));
      planned.lines.push(changeLine("update", open.note));
    } else {
      const replaces = grows ? undefined : earlier.find(({ note }) => kindOf(note) !== "rule");
      fresh.push({ item: { ...item, parts }, mark, path, replaces });
    }
  }
  for (const [at, one] of fresh.entries()) {
    onProgress("Making notes", at, fresh.length);
    const { item, path } = one;
    const text = textOf(one, caller.kind === "user", index, paths);
    // A name and a value that are harmless apart may read as a secret once they are a property.
    const reason = faultIn(scanner, text);
    if (reason) planned.skipped.push({ place: item.place, reason });
    else {
      planned.changes.push({ ...creation(path, text), ...item.outside && { ingestedFrom: item.format } });
      planned.lines.push(changeLine("import", { ...item, path }));
    }
  }
  return planned;
}
