// The changes that remembering can make: a new note, an edit of one, or a renewal of its date.
import { toList } from "../../base/json.ts";
import type { Context } from "../../change/context.ts";
import { commitLine } from "../../change/edit/editing.ts";
import { wikilinkTo } from "../../change/edit/linking.ts";
import { pathFor } from "../../change/edit/new_note.ts";
import { freshTitle } from "../../change/edit/titles.ts";
import { creation, edit, type Plan } from "../../change/plan.ts";
import { allowanceOf } from "../../change/policy/modes.ts";
import type { Reason } from "../../change/reasons.ts";
import {
  composeNote,
  editFrontmatter,
  foldName,
  type Frontmatter,
  type Note,
  parseDay,
  propertyOf,
  replaceBody,
  stringsOf,
  wikilinkTarget,
} from "../../formats/notes/mod.ts";
import { isInFolder, kindOf, MEMORY, RULES } from "../../formats/paths/layout.ts";
import { countsAsPinned } from "../../formats/paths/supersession.ts";
import type { NoteFile } from "../../store/brain/find_note.ts";
import { dateOf, type NoteIndex, type NoteRow } from "../../store/index/mod.ts";
import type { Draft } from "./draft.ts";
import { MAX_WHEN_LENGTH } from "./input.ts";
import { type RelatedNote, type ShownNote, shownNote } from "./related.ts";

export interface Remembered {
  decision: "created" | "skipped" | "updated" | "superseded" | "needs_resolution";
  scope: string;
  related: RelatedNote[];
  candidates: ShownNote[];
  superseded: string[];
  /** The superseded notes, with their text. */
  retired: ShownNote[];
  next_step?: string;
}

/** What one call of `remember` works with. */
export interface Remembering extends Context {
  index: NoteIndex;
  draft: Draft;
}

const FACT_KEYS = ["subject", "predicate", "object"];
/** A repeat that differs in one of these is still a plain repeat. */
const NO_NEWS_KEYS = ["title", "trust", "confirmed", "subject", "object"];
const MAX_RETIRED_SHOWN = 5;

export function outcome(decision: Remembered["decision"], scope: string = "global"): Remembered {
  return { decision, scope, related: [], candidates: [], superseded: [], retired: [] };
}

/** The part of a plan that ends these notes. Only the successor holds the link, so a note of the user's is not touched. */
export function supersession({ brain, index, draft, caller }: Remembering, older: NoteRow[]): {
  properties: Frontmatter;
  lines: string[];
  elevated: Reason[];
  result: Remembered;
} {
  const paths = older.map(({ path }) => path);
  const rows = index.readMemories({ includeArchived: true }, (reader) => reader.at(paths.slice(0, MAX_RETIRED_SHOWN)));
  const start = draft.properties.valid_from ?? brain.today();
  const retired = rows.map((row) => shownNote({ ...row, validUntil: start }, brain.today()));
  const pinned = caller.kind === "agent" ? older.filter(countsAsPinned) : [];
  return {
    properties: { valid_from: start, supersedes: paths.map((path) => wikilinkTo(index, path)) },
    lines: older.map((row) => commitLine("supersede", row)),
    elevated: pinned.map(({ path }) => ({ kind: "pinned", effect: "removes", path })),
    result: { ...outcome("superseded", draft.scope), superseded: paths, retired },
  };
}

/** A new note, which ends those in `older` and is ended by `newer`. */
export function create(remembering: Remembering, older: NoteRow[] = [], newer?: NoteRow): Plan<Remembered> {
  const { brain, index, draft: { type, title, scope, body, properties: given } } = remembering;
  const path = pathFor(brain, type, title);
  const ending = older.length > 0 ? supersession(remembering, older) : undefined;
  const properties: Frontmatter = { type, title, scope, ...given, ...ending?.properties };
  if (newer) properties.superseded_by = [wikilinkTo(index, newer.path)];
  if (properties.pinned === false) delete properties.pinned;
  return {
    changes: [creation(path, composeNote(properties, body))],
    lines: [commitLine("add", { path, type, title }), ...ending?.lines ?? []],
    elevated: ending?.elevated,
    result: ending?.result ?? outcome("created", scope),
  };
}

/** The given properties that the note lacks. Lists are added to. */
export function newProperties({ frontmatter, pinned }: Note, given: Frontmatter): Frontmatter {
  const changed: Frontmatter = {};
  for (const [key, value] of Object.entries(given)) {
    const present = stringsOf(propertyOf(frontmatter, key));
    const known = new Set(present.map((text) => parseDay(text) ?? foldName(text)));
    const added = toList(value).filter((item) => !known.has(foldName(String(item))));
    const isNew = key === "pinned" ? value !== pinned : added.length > 0;
    if (isNew) changed[key] = Array.isArray(value) ? [...present, ...added] : value;
  }
  return changed;
}

/** Whether the new text no longer bears out the note's `object`, and the call gave none in its place. */
function hasStaleObject({ fact, body }: Note, draft: Draft): boolean {
  if (!fact || draft.properties.object !== undefined) return false;
  const object = foldName(wikilinkTarget(fact.object) ?? fact.object);
  const mentionsObject = new RegExp(`(?<![\\p{L}\\p{N}])${RegExp.escape(object)}(?![\\p{L}\\p{N}])`, "u");
  return !draft.body.includes(body.trim()) && !mentionsObject.test(foldName(draft.body));
}

/** Replaces the note's text, and whatever of its title and its fact stated the old one. */
export function update(file: NoteFile, draft: Draft): Plan<Remembered> {
  const { note } = file;
  const properties = newProperties(note, draft.properties);
  const title = draft.properties.title ? undefined : freshTitle(note, draft.body);
  if (title) properties.title = title;
  const leadingBlankLines = note.body.match(/^\s*\n/)?.[0] ?? "";
  const text = replaceBody(note.text, leadingBlankLines + draft.body);
  const removed = hasStaleObject(note, draft) ? FACT_KEYS : [];
  const editsProperties = Object.keys(properties).length + removed.length > 0;
  return {
    changes: [edit(file, editsProperties ? editFrontmatter(text, properties, removed) : text)],
    lines: [commitLine("update", { ...note, title: title ?? note.title })],
    result: outcome("updated", note.scope),
  };
}

/** A renewal is not worth a question to the user, nor an edit of a note that is theirs alone. */
function mayRenew({ brain, caller }: Context, note: Note): boolean {
  const isRule = isInFolder(note.path, RULES) || kindOf(note) === "rule";
  const isOurs = note.managed || isInFolder(note.path, MEMORY);
  return isOurs && !isRule && note.problems.length === 0 && allowanceOf(brain, caller).ordinary === "run";
}

/** The note was said again: it is confirmed, at most once a day. Nobody wrote its text now, so its author stays. */
export function renewal(remembering: Remembering, file: NoteFile): Plan<Remembered> {
  const { brain, draft } = remembering;
  const { note, path } = file;
  const plan: Plan<Remembered> = { changes: [], path, lines: [], result: outcome("skipped", note.scope) };
  const today = brain.today();
  const isDated = (note.confirmed ?? note.updated ?? note.created) !== undefined;
  const isFresh = isDated && dateOf({ ...note, modifiedMs: 0 }) >= today;
  if (isFresh || draft.isHeldBack || !mayRenew(remembering, note)) return plan;
  const confirmations = (parseInt(stringsOf(propertyOf(note.frontmatter, "confirmations"))[0]) || 0) + 1;
  const text = editFrontmatter(note.text, { confirmed: today, confirmations });
  return { ...plan, changes: [{ ...edit(file, text), verbatim: true }], lines: [commitLine("confirm", note)] };
}

/** The note's `when` with one more occasion. Undefined when it has that one, or no room for another. */
function withOccasion({ frontmatter }: Note, occasion: string): string | undefined {
  const present = stringsOf(propertyOf(frontmatter, "when")).join("; ");
  if (foldName(occasion).includes(foldName(present))) return occasion;
  const joined = `${present}; ${occasion}`;
  return foldName(present).includes(foldName(occasion)) || joined.length > MAX_WHEN_LENGTH ? undefined : joined;
}

/** The note says it already. New dates, tags, names or files are still news. */
export function repeat(remembering: Remembering, file: NoteFile): Plan<Remembered> {
  const properties = newProperties(file.note, remembering.draft.properties);
  for (const key of NO_NEWS_KEYS) if (file.note.fact || !FACT_KEYS.includes(key)) delete properties[key];
  const when = typeof properties.when === "string" ? withOccasion(file.note, properties.when) : undefined;
  if (when === undefined) delete properties.when;
  else properties.when = when;
  if (Object.keys(properties).length === 0) return renewal(remembering, file);
  return {
    changes: [edit(file, editFrontmatter(file.note.text, properties))],
    lines: [commitLine("update", file.note)],
    result: outcome("updated", file.note.scope),
  };
}
