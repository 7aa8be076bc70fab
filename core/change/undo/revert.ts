import { diffArrays } from "diff";
import { encode, sameBytes } from "../../base/files.ts";
import { blobHolds, entriesAt, readBlobs } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { generatedPaths } from "../../formats/config/brain_config.ts";
import { splitLines } from "../../formats/merge/lines.ts";
import { CLASH, hasBrokenYaml, mergeFile, mergeValue, sameValue } from "../../formats/merge/note.ts";
import { decodeNote, editFrontmatter, isMarkdown, parseNote } from "../../formats/notes/mod.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { locate } from "../../store/brain/paths.ts";
import { byAgent, type Entry, type History, type LoggedChange } from "../../store/history/history.ts";
import type { Change } from "../plan.ts";
import { fileAt } from "../write/transaction.ts";
import { PROVENANCE_KEYS, RESERVED_KEYS } from "../write/write.ts";

/** A file in which a change could not be taken back, or not all of it. */
export interface Kept {
  path: string;
  reason: string;
}

/** Unless it throws, the present text wins there, and the rest goes on. */
type OnClash = (kept: Kept, entry: Entry) => void;

/** Past this many differences, a change that clashes somewhere stays whole. */
const MAX_EDITS = 200;

function refuse({ path, reason }: Kept): never {
  throw new Problem(
    "conflict",
    `Nothing was undone: ${path} ${reason}.`,
    "Undo the later change first (`history` lists them), or edit the note directly.",
  );
}

/** In a merge a changed property beats a removed one. Here that would keep the very value that is to go. */
function revertValue(key: string, written: unknown, present: unknown, original: unknown): unknown {
  const oneLacksIt = (present === undefined) !== (original === undefined);
  const bothChanged = !sameValue(written, present) && !sameValue(written, original);
  if (!oneLacksIt || !bothChanged || [...RESERVED_KEYS, "confirmed"].includes(key)) {
    return mergeValue(key, written, present, original);
  }
  if (!Array.isArray(present ?? original)) return CLASH;
  const items = mergeValue(key, written, present ?? [], original ?? []);
  return sameValue(items, []) ? undefined : items;
}

function withPresentMarks(path: string, merged: Uint8Array, present: Uint8Array): Uint8Array {
  const [text, presentText] = [merged, present].map(decodeNote);
  if (!isMarkdown(path) || text === undefined || presentText === undefined) return merged;
  const marks = Object.entries(parseNote(path, presentText).frontmatter).filter(([key]) =>
    PROVENANCE_KEYS.includes(key.toLowerCase())
  );
  const absent = ["approved_by", "approved_at"].filter((key) => !marks.some(([name]) => name.toLowerCase() === key));
  return marks.length === 0 ? merged : encode(editFrontmatter(text, Object.fromEntries(marks), absent));
}

/** Takes back each stretch of changed lines by itself, and leaves those that have been edited since. */
function withoutFreeHunks(path: string, after: Uint8Array, present: Uint8Array, before: Uint8Array): Uint8Array {
  const [written, original] = [after, before].map((bytes) => splitLines(decodeNote(bytes) ?? ""));
  const parts = diffArrays(written, original, { maxEditLength: MAX_EDITS }) ?? [];
  let result = present;
  for (let [at, line] = [0, 0]; at < parts.length;) {
    const start = line;
    const restored: string[] = [];
    for (; parts[at]?.added || parts[at]?.removed; at++) {
      if (parts[at].added) restored.push(...parts[at].value);
      else line += parts[at].count;
    }
    const withoutHunk = encode(written.toSpliced(start, line - start, ...restored).join(""));
    result = mergeFile(path, after, result, withoutHunk, revertValue) ?? result;
    line += parts[at++]?.count ?? 0;
  }
  return hasBrokenYaml(parseNote(path, decodeNote(result) ?? "")) ? present : result;
}

/** Takes back one entry after another, in memory, on top of the files as they are now. */
class Rewinder {
  readonly #files = new Map<string, Change>();
  /** Renames that have been taken back so far, in order. */
  readonly #returned: [renamed: string, original: string][] = [];
  /** Where a clash left text of these entries in place. */
  readonly #unfinished = new Set<string>();

  constructor(
    private readonly brain: Brain,
    private readonly history: History,
    private readonly entries: Entry[],
    private readonly content: (blob: string | undefined, path: string) => Promise<Uint8Array | undefined>,
    private readonly onClash: OnClash,
  ) {}

  get changes(): Change[] {
    return [...this.#files.values()].filter(({ before, after }) => !sameBytes(before, after));
  }

  #file(path: string): Change {
    return this.#files.getOrInsertComputed(path, () => {
      locate(this.brain.root, path);
      const before = fileAt(this.brain.root, path);
      return { path, before, after: before, verbatim: true };
    });
  }

  #whereNow(path: string, entry: Entry): string {
    let now = this.history.pathNow(path, entry);
    for (const [renamed, original] of this.#returned) if (renamed === now) now = original;
    return now;
  }

  /** Whether text that an agent wrote later, or meanwhile on another machine, stays. Its marks must then stay too. */
  async #keepsAgentText(path: string, since: Entry): Promise<boolean> {
    const unseen = new Set((await this.brain.git.text(["rev-list", "HEAD", `^${since.commit}`, "--"])).split("\n"));
    for (const { entry, change } of this.history.changesTo(path)) {
      if (!unseen.has(entry.commit)) continue;
      const stands = change.before !== change.after && entry.reverts.length === 0 && !this.history.isUndone(entry);
      if (byAgent(entry) && stands && !this.entries.some(({ seq }) => seq === entry.seq)) return true;
    }
    return false;
  }

  /** The file's text without one change, or the reason why it cannot lose it. */
  async #without(
    file: Change,
    entry: Entry,
    before?: Uint8Array,
    after?: Uint8Array,
  ): Promise<Uint8Array | undefined | string> {
    const { path, after: present } = file;
    if (sameBytes(present, after) || sameBytes(present, before)) return before;
    if (!present) return "has since been removed";
    if (!before) return "was created by that operation, and has been edited since";
    if (!after) return "has since been created again";
    const merged = mergeFile(path, after, present, before, revertValue);
    if (!merged) {
      this.onClash({ path, reason: "has since been changed in the same lines" }, entry);
      this.#unfinished.add(path);
    }
    const restored = merged ?? withoutFreeHunks(path, after, present, before);
    const keepsAgentText = this.#unfinished.has(path) || await this.#keepsAgentText(path, entry);
    return keepsAgentText ? withPresentMarks(path, restored, present) : restored;
  }

  async takeBack(entry: Entry, change: LoggedChange): Promise<void> {
    const file = this.#file(change.after ? this.#whereNow(change.path, entry) : change.path);
    const [before, after] = [await this.content(change.before, file.path), await this.content(change.after, file.path)];
    const restored = await this.#without(file, entry, before, after);
    if (typeof restored === "string") return this.onClash({ path: file.path, reason: restored }, entry);
    file.after = restored;
    if (change.from === undefined || change.from === file.path) return;
    const original = this.#file(change.from);
    if (original.after) return this.onClash({ path: change.from, reason: "has since been created again" }, entry);
    [original.after, file.after] = [restored, undefined];
    this.#returned.push([file.path, change.from]);
  }
}

async function rewind(
  brain: Brain,
  history: History,
  entries: Entry[],
  onClash: OnClash,
  spared: Kept[] = [],
): Promise<Change[]> {
  const { git, root } = brain;
  const generated = generatedPaths(brain.config);
  const steps = entries.toSorted((a, b) => b.seq - a.seq).flatMap((entry) => {
    const changes = history.changesOf(entry);
    // The log is sync's, unless editing it was the whole operation.
    return changes.filter(({ path }) => changes.length === 1 || !generated.includes(path)).map((change) => ({
      entry,
      change,
    }));
  });
  const [blobs, committed] = await Promise.all([
    readBlobs(git, steps.flatMap(({ change }) => [change.before ?? [], change.after ?? []].flat())),
    entriesAt(git, "HEAD", steps.map(({ change }) => change.path)),
  ]);
  const content = async (blob: string | undefined, path: string): Promise<Uint8Array | undefined> => {
    if (blob === undefined) return undefined;
    const present = fileAt(root, path);
    // A file that git stores as it is has no filter on it. Any other gets what a checkout would give.
    const unfiltered = present && await blobHolds(committed.get(path)?.blob, present);
    return unfiltered ? blobs.get(blob) : await git.bytes(["cat-file", "--filters", `--path=${path}`, blob]);
  };
  const rewinder = new Rewinder(brain, history, entries, content, onClash);
  for (const { entry, change } of steps) {
    const kept = spared.find(({ path }) => path === history.pathNow(change.path, entry));
    if (kept) onClash(kept, entry);
    else await rewinder.takeBack(entry, change);
  }
  return rewinder.changes;
}

/** The changes that take these entries back. Later edits survive; a true clash throws `conflict`. */
export function revertChanges(brain: Brain, history: History, entries: Entry[]): Promise<Change[]> {
  return rewind(brain, history, entries, refuse);
}

/** Files whose uncommitted edit holds a secret. It cannot be committed first, so nothing may be written over it. */
async function uncommittable(brain: Brain, changes: Change[]): Promise<Kept[]> {
  const scanner = await loadScanner(brain.root);
  const committed = await entriesAt(brain.git, "HEAD", changes.map(({ path }) => path));
  const found: Kept[] = [];
  for (const { path, before } of changes) {
    if (!before || await blobHolds(committed.get(path)?.blob, before)) continue;
    if (scanner.scanBytes(before, { honourAllow: true }).length === 0) continue;
    found.push({ path, reason: "has an uncommitted edit that seems to hold a secret" });
  }
  return found;
}

/** For when nobody is there to settle a clash: takes back all that it can. `whole` are the entries that left nothing. */
export async function revertWhatFits(
  brain: Brain,
  history: History,
  entries: Entry[],
): Promise<{ changes: Change[]; kept: Kept[]; whole: Entry[] }> {
  const [kept, whole] = [new Map<string, Kept>(), new Set(entries)];
  const keep: OnClash = (file, entry) => {
    kept.set(file.path, file);
    whole.delete(entry);
  };
  const all = await rewind(brain, history, entries, keep);
  const spared = await uncommittable(brain, all);
  const changes = spared.length > 0 ? await rewind(brain, history, entries, keep, spared) : all;
  return { changes, kept: [...kept.values()], whole: [...whole] };
}
