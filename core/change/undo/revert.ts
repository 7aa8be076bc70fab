// Works out the file changes that take commits back, on top of whatever has happened since.
import { sameBytes } from "../../base/files.ts";
import { blobMatches, entriesAt, readBlobs } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { generatedPaths } from "../../formats/config/brain_config.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { locateRecorded } from "../../store/brain/paths.ts";
import { byAgent, type Entry, type History, type LoggedChange } from "../../store/history/history.ts";
import { altersFile, type Change } from "../plan.ts";
import { fileAt } from "../write/transaction.ts";
import { revertUntouchedHunks, revertWhole, type Versions, withPresentProvenance } from "./_revert_text.ts";

/** A file in which a change could not be taken back, or not all of it. */
export interface UnrevertedFile {
  path: string;
  reason: string;
}

/** Told of each clash. Unless it throws, the file keeps its present text there, and the revert goes on. */
type OnClash = (kept: UnrevertedFile, entry: Entry) => void;

/** Gives a blob's bytes as they would be in the work tree at this path. */
type BlobReader = (blob: string | undefined, path: string) => Promise<Uint8Array | undefined>;

/** One file's change in one commit. */
interface Step {
  entry: Entry;
  change: LoggedChange;
}

function refuse({ path, reason }: UnrevertedFile): never {
  throw new Problem(
    "conflict",
    `Nothing was undone: ${path} ${reason}.`,
    "Undo the later change first (`history` lists them), or edit the note directly.",
  );
}

/** A blob with git's filters applied, as a checkout to this path would give it. */
export function checkedOutBlob({ git }: Brain, blob: string, path: string): Promise<Uint8Array> {
  return git.bytes(["cat-file", "--filters", `--path=${path}`, blob]);
}

/** Takes back one change after another, in memory, on top of the files as they are now. */
class Reverter {
  readonly #files = new Map<string, Change>();
  /** In the order in which they were taken back. */
  readonly #undoneRenames: { renamed: string; original: string }[] = [];
  /** The files in which a clash left text of these entries in place. */
  readonly #partlyReverted = new Set<string>();

  constructor(
    private readonly brain: Brain,
    private readonly history: History,
    private readonly entries: Entry[],
    private readonly readBlob: BlobReader,
    private readonly onClash: OnClash,
  ) {}

  get changes(): Change[] {
    return [...this.#files.values()].filter(altersFile);
  }

  /** The change to a file so far. Its `after` is the text that the next step works on. */
  #file(path: string): Change {
    return this.#files.getOrInsertComputed(path, () => {
      // Throws for a path that now passes through a symbolic link.
      const onDisk = locateRecorded(this.brain.root, path).path;
      const before = this.#isRespelling(path, onDisk) ? undefined : fileAt(this.brain.root, path);
      return { path, before, after: before, verbatim: true };
    });
  }

  /** After a move that changed only letter case, most disks still show the new file under the old name. */
  #isRespelling(path: string, onDisk: string): boolean {
    if (onDisk.normalize() === path.normalize()) return false;
    const changes = this.entries.flatMap((entry) => this.history.changesOf(entry));
    return changes.some((change) => change.path.normalize() === onDisk.normalize());
  }

  #presentPath(path: string, entry: Entry): string {
    let present = this.history.pathNow(path, entry);
    for (const { renamed, original } of this.#undoneRenames) {
      if (renamed === present) present = original;
    }
    return present;
  }

  /** Whether the file keeps text that an agent wrote later, or meanwhile on another machine. */
  async #keepsAgentText(path: string, since: Entry): Promise<boolean> {
    const listing = await this.brain.git.text(["rev-list", "HEAD", `^${since.commit}`, "--"]);
    const laterCommits = new Set(listing.split("\n"));
    for (const { entry, change } of this.history.changesTo(path)) {
      if (!laterCommits.has(entry.commit) || !byAgent(entry)) continue;
      const inEffect = change.before !== change.after && entry.reverts.length === 0 && !this.history.isUndone(entry);
      const isBeingReverted = this.entries.some(({ seq }) => seq === entry.seq);
      if (inEffect && !isBeingReverted) return true;
    }
    return false;
  }

  async #revertEditedFile(path: string, entry: Entry, versions: Versions): Promise<Uint8Array> {
    let reverted = revertWhole(path, versions);
    if (!reverted) {
      this.onClash({ path, reason: "has since been changed in the same lines" }, entry);
      this.#partlyReverted.add(path);
      reverted = revertUntouchedHunks(path, versions);
    }
    // While an agent's text stays, so must the provenance that says so.
    const keepsAgentText = this.#partlyReverted.has(path) || await this.#keepsAgentText(path, entry);
    return keepsAgentText ? withPresentProvenance(path, reverted, versions.present) : reverted;
  }

  #revertRename(file: Change, from: string, entry: Entry): void {
    const original = this.#file(from);
    if (original.after) return this.onClash({ path: from, reason: "has since been created again" }, entry);
    original.after = file.after;
    original.takenFrom = file.takenFrom ?? (file.before && { path: file.path, bytes: file.before });
    file.after = undefined;
    this.#undoneRenames.push({ renamed: file.path, original: from });
  }

  async revert({ entry, change }: Step): Promise<void> {
    const path = change.after ? this.#presentPath(change.path, entry) : change.path;
    const file = this.#file(path);
    const present = file.after;
    const original = await this.readBlob(change.before, path);
    const written = await this.readBlob(change.after, path);

    if (sameBytes(present, written) || sameBytes(present, original)) {
      file.after = original;
    } else {
      const clash = (reason: string): void => this.onClash({ path, reason }, entry);
      if (!present) return clash("has since been removed");
      if (!original) return clash("was created by that operation, and has been edited since");
      if (!written) return clash("has since been created again");
      file.after = await this.#revertEditedFile(path, entry, { original, written, present });
    }
    if (change.from !== undefined && change.from !== path) this.#revertRename(file, change.from, entry);
  }
}

/** Newest first. */
function stepsOf(brain: Brain, history: History, entries: Entry[]): Step[] {
  const generated = generatedPaths(brain.config);
  return entries.toSorted((a, b) => b.seq - a.seq).flatMap((entry) => {
    const changes = history.changesOf(entry);
    // Generated files, such as the log, are left to sync, unless editing one was the whole operation.
    const toRevert = changes.length === 1 ? changes : changes.filter(({ path }) => !generated.includes(path));
    return toRevert.map((change) => ({ entry, change }));
  });
}

/** Reads all the blobs with one git process, and starts another only for a file that git filters. */
async function blobReaderFor(brain: Brain, steps: Step[]): Promise<BlobReader> {
  const { git, root } = brain;
  const ids = steps.flatMap(({ change }) => [change.before, change.after]).filter((id) => id !== undefined);
  const paths = steps.map(({ change }) => change.path);
  const [blobs, committed] = await Promise.all([readBlobs(git, ids), entriesAt(git, "HEAD", paths)]);
  return async (blob, path) => {
    if (blob === undefined) return undefined;
    const present = fileAt(root, path);
    // A file that git stores as it is has no filter on it.
    const unfiltered = present && await blobMatches(committed.get(path)?.blob, present);
    return unfiltered ? blobs.get(blob) : await checkedOutBlob(brain, blob, path);
  };
}

/** The files in `leftAlone` count as clashes, and are not touched. */
async function revertEntries(
  brain: Brain,
  history: History,
  entries: Entry[],
  onClash: OnClash,
  leftAlone: UnrevertedFile[] = [],
): Promise<Change[]> {
  const steps = stepsOf(brain, history, entries);
  const reverter = new Reverter(brain, history, entries, await blobReaderFor(brain, steps), onClash);
  for (const step of steps) {
    const kept = leftAlone.find(({ path }) => path === history.pathNow(step.change.path, step.entry));
    if (kept) onClash(kept, step.entry);
    else await reverter.revert(step);
  }
  return reverter.changes;
}

/** The changes that take these entries back. Later edits survive; a true clash throws `conflict`. */
export function revertChanges(brain: Brain, history: History, entries: Entry[]): Promise<Change[]> {
  return revertEntries(brain, history, entries, refuse);
}

/** Files whose uncommitted edit holds a secret. It cannot be committed first, so nothing may be written over it. */
async function filesWithUncommittedSecrets(brain: Brain, changes: Change[]): Promise<UnrevertedFile[]> {
  const scanner = await loadScanner(brain.root);
  const committed = await entriesAt(brain.git, "HEAD", changes.map(({ path }) => path));
  const found: UnrevertedFile[] = [];
  for (const { path, before } of changes) {
    if (!before || await blobMatches(committed.get(path)?.blob, before)) continue;
    if (scanner.scanBytes(before, { honourAllow: true, path }).length === 0) continue;
    found.push({ path, reason: "has an uncommitted edit that seems to hold a secret" });
  }
  return found;
}

/** For when nobody is there to settle a clash: takes back all that it can. `whole` were taken back in full. */
export async function revertWherePossible(
  brain: Brain,
  history: History,
  entries: Entry[],
): Promise<{ changes: Change[]; kept: UnrevertedFile[]; whole: Entry[] }> {
  const kept = new Map<string, UnrevertedFile>();
  const whole = new Set(entries);
  const keep: OnClash = (file, entry) => {
    kept.set(file.path, file);
    whole.delete(entry);
  };
  const all = await revertEntries(brain, history, entries, keep);
  const leftAlone = await filesWithUncommittedSecrets(brain, all);
  const changes = leftAlone.length > 0 ? await revertEntries(brain, history, entries, keep, leftAlone) : all;
  return { changes, kept: [...kept.values()], whole: [...whole] };
}
