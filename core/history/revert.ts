import type { Brain } from "../brain/brain.ts";
import { generatedPaths } from "../brain/config.ts";
import { encode, sameBytes } from "../files.ts";
import { blobHolds, entriesAt, readBlobs } from "../git/objects.ts";
import { mergeFile } from "../merge/note.ts";
import { decodeNote, editFrontmatter, isMarkdown, parseNote } from "../notes/mod.ts";
import { locate } from "../policy/paths.ts";
import { Problem } from "../problem.ts";
import type { Change } from "../write/plan.ts";
import { fileAt } from "../write/transaction.ts";
import { PROVENANCE_KEYS } from "../write/write.ts";
import { byAgent, type Entry, type History, type LoggedChange } from "./history.ts";

function clash(path: string, why: string): Problem {
  return new Problem(
    "conflict",
    `Nothing was undone: ${path} ${why}.`,
    "Undo the later change first (`history` lists them), or edit the note directly.",
  );
}

function withPresentMarks(path: string, merged: Uint8Array, present: Uint8Array): Uint8Array {
  const [text, presentText] = [merged, present].map(decodeNote);
  if (!isMarkdown(path) || text === undefined || presentText === undefined) return merged;
  const marks = Object.entries(parseNote(path, presentText).frontmatter).filter(([key]) =>
    PROVENANCE_KEYS.includes(key)
  );
  const absent = ["approved_by", "approved_at"].filter((key) => !marks.some(([name]) => name === key));
  return marks.length === 0 ? merged : encode(editFrontmatter(text, Object.fromEntries(marks), absent));
}

/** Takes back one entry after another, in memory, on top of the files as they are now. */
class Rewinder {
  readonly #files = new Map<string, Change>();
  /** Renames that have been taken back so far, in order. */
  readonly #returned: [renamed: string, original: string][] = [];

  constructor(
    private readonly brain: Brain,
    private readonly history: History,
    private readonly entries: Entry[],
    private readonly content: (blob: string | undefined, path: string) => Promise<Uint8Array | undefined>,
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

  /** Whether text that an agent wrote later stays in the note. Its marks must then stay too. */
  #keepsAgentText(path: string, since: Entry): boolean {
    for (const { entry, change } of this.history.changesTo(path)) {
      if (entry.seq <= since.seq) return false;
      const stands = change.before !== change.after && entry.reverts.length === 0 && !this.history.isUndone(entry);
      if (byAgent(entry) && stands && !this.entries.some(({ seq }) => seq === entry.seq)) return true;
    }
    return false;
  }

  async takeBack(entry: Entry, change: LoggedChange): Promise<void> {
    const file = this.#file(change.after ? this.#whereNow(change.path, entry) : change.path);
    const present = file.after;
    const [before, after] = [await this.content(change.before, file.path), await this.content(change.after, file.path)];
    let restored = before;
    if (!sameBytes(present, after) && !sameBytes(present, before)) {
      if (!present) throw clash(file.path, "has since been removed");
      if (!before) throw clash(file.path, "was created by that operation, and has been edited since");
      if (!after) throw clash(file.path, "has since been created again");
      restored = mergeFile(file.path, after, present, before);
      if (!restored) throw clash(file.path, "has since been changed in the same lines");
      if (this.#keepsAgentText(file.path, entry)) restored = withPresentMarks(file.path, restored, present);
    }
    if (change.from === undefined || change.from === file.path) return void (file.after = restored);
    const original = this.#file(change.from);
    if (original.after) throw clash(change.from, "has since been created again");
    [original.after, file.after] = [restored, undefined];
    this.#returned.push([file.path, change.from]);
  }
}

/** The changes that take these entries back. Later edits survive; a true clash throws `conflict`. */
export async function revertChanges(brain: Brain, history: History, entries: Entry[]): Promise<Change[]> {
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
  const rewinder = new Rewinder(brain, history, entries, content);
  for (const { entry, change } of steps) await rewinder.takeBack(entry, change);
  return rewinder.changes;
}
