// Publishes a commit and its files as one step, with a journal from which a crash can be finished.
import { parentOf, readBytes, removeAll, sameBytes, statOf, writeDurably } from "../../base/files.ts";
import { quotePath, type TreeEntry } from "../../base/git/objects.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { warn } from "../../base/warn.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { foldName } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { altersFile } from "../plan.ts";
import { GitIndex, indexInfo, SHA1_ID_LENGTH } from "./_git_index.ts";
import {
  allFinished,
  FileChangedError,
  foldersOf,
  inBatches,
  type JournalPaths,
  journalPaths,
  type JournalRecord,
  moveHead,
  placeAll,
  syncFile,
  writeJournal,
} from "./_journal.ts";
import { contentAt, contentLike, contentOrStandIn, obstacleTo } from "./_place.ts";
import { takeBack } from "./_take_back.ts";

export { allFinished, contentAt, contentOrStandIn, FileChangedError, indexInfo, journalPaths, obstacleTo };

const PERMISSION_BITS = 0o777;
const EXECUTABLE_BITS = 0o111;

/**
 * Moves HEAD and the work tree together, or not at all. New content is written aside first, so a full disk stops it
 * early. Once the journal's record is on disk, a crash is finished by the next command. Needs `asWriter`.
 */
export class Transaction implements Disposable {
  readonly #journal: JournalPaths;
  /** Never the same twice: a git that outlived a killed process may still be writing to the last one. */
  readonly #stageName = crypto.randomUUID().slice(0, 8);
  /** The changes that alter the work tree. The others only record what is already there. */
  readonly #altering: FileChange[];
  /** True from when HEAD has moved until the files and the index have followed. */
  #unfinished = false;

  constructor(private readonly brain: Brain, private readonly changes: FileChange[] = []) {
    this.#journal = journalPaths(brain);
    this.#altering = changes.filter(altersFile);
    Deno.mkdirSync(this.#stageFolder, { recursive: true });
  }

  get #stageFolder(): string {
    return `${this.#journal.folder}/${this.#stageName}`;
  }

  /** A file for `GIT_INDEX_FILE`, which goes when the transaction does. */
  get scratchIndex(): string {
    return `${this.#stageFolder}.index`;
  }

  /** Gives a staged file the permissions of the one that it replaces, except for `stagedBits`. */
  #keepPermissions(path: string, stagedBits = 0): void {
    const old = statOf(`${this.brain.root}/${path}`);
    if (!old?.isFile || !old.mode || Deno.build.os === "windows") return;
    const staged = `${this.#stageFolder}/${path}`;
    const stagedMode = Deno.statSync(staged).mode ?? 0;
    Deno.chmodSync(staged, (old.mode & PERMISSION_BITS & ~stagedBits) | (stagedMode & stagedBits));
  }

  /** Writes the new contents aside. */
  stage(): Promise<void> {
    return inBatches(this.changes, async ({ path, after }) => {
      if (!after) return;
      const staged = `${this.#stageFolder}/${path}`;
      Deno.mkdirSync(parentOf(staged), { recursive: true });
      await writeDurably(staged, after);
      this.#keepPermissions(path);
    });
  }

  /** Has git write these entries aside as a checkout would: filters, line endings, links and executable bits. */
  async stageEntries(entries: (TreeEntry & { before?: Uint8Array })[]): Promise<void> {
    const { git } = this.brain;
    const env = { GIT_INDEX_FILE: this.scratchIndex };
    await git.bytes(["update-index", "-z", "--index-info"], {
      input: indexInfo(entries.filter(({ blob }) => blob)),
      env,
    });
    await git.bytes(["checkout-index", "--all", `--prefix=${this.#stageFolder}/`], { env }).catch((error) => {
      // For this command, git does not say that the cause is a full disk.
      if (!/unable to write file/.test(error.message)) throw error;
      throw new Problem(
        "io_failed",
        "The disk is full, or cannot be written. No note was lost.",
        "Free some space, then try again.",
      );
    });
    await inBatches(entries, async ({ path, blob, before }) => {
      this.#altering.push({ path, before, after: blob ? contentOrStandIn(this.#stageFolder, path) : undefined });
      if (!blob || !Deno.lstatSync(`${this.#stageFolder}/${path}`).isFile) return;
      await syncFile(`${this.#stageFolder}/${path}`);
      this.#keepPermissions(path, EXECUTABLE_BITS);
    });
  }

  /** Stores staged files as blobs. With `filters`, as `git add` would: line endings, LFS, encryption. */
  async storeBlobs(paths: string[], filters: boolean): Promise<Map<string, string>> {
    if (paths.length === 0) return new Map();
    const { root, git } = this.brain;
    const stage = this.#stageFolder;
    // Git takes the stage for its work tree here, and so looks for the attributes in it.
    for (const folder of foldersOf(paths)) {
      const attributes = `${folder}/.gitattributes`;
      if (statOf(`${root}/${attributes}`)?.isFile && !statOf(`${stage}/${attributes}`)) {
        Deno.copyFileSync(`${root}/${attributes}`, `${stage}/${attributes}`);
      }
    }
    const args = ["-c", "core.safecrlf=false", "hash-object", "-w", "--stdin-paths"];
    if (!filters) args.push("--no-filters");
    const ids = await git.text(args, {
      input: paths.map(quotePath).join("\n") + "\n",
      cwd: stage,
      env: { GIT_DIR: `${root}/.git`, GIT_WORK_TREE: stage },
    });
    return new Map(ids.split("\n").map((id, at) => [paths[at], id]));
  }

  #requireFilesUnchanged(): void {
    const isRespelled = caseVariantsOf(this.#altering.filter(({ after }) => !after));
    for (const { path, before } of this.#altering) {
      if (!before && isRespelled(path)) continue;
      if (!sameBytes(contentLike(this.brain.root, path, before), before)) throw new FileChangedError(path);
    }
  }

  /**
   * Makes the commit HEAD, and checks out the staged files. `entries` are the paths at which it differs from `parent`.
   * Also gives the files that someone saved in the last instant, which were merged or kept beside ours.
   */
  async publish(
    parent: string | undefined,
    entries: TreeEntry[],
    makeCommit: () => Promise<string>,
  ): Promise<{ commit: string; savedMeanwhile: string[] }> {
    using index = new GitIndex(this.brain.git);
    await index.lock();
    const anyObjectId = parent ?? entries.find(({ blob }) => blob)?.blob;
    const [commit] = await allFinished([makeCommit(), index.prepare(entries, anyObjectId?.length ?? SHA1_ID_LENGTH)]);

    const record = await writeJournal(this.brain, { parent, commit, entries, stage: this.#stageName }, this.#altering);
    this.#requireFilesUnchanged();
    const modes = new Map(this.#altering.map(({ path }) => [path, statOf(`${this.brain.root}/${path}`)?.mode]));
    await moveHead(this.brain, record);

    this.#unfinished = true;
    const placed = new Set<FileChange>();
    try {
      const savedMeanwhile = await placeAll(this.brain, this.#altering, this.#stageFolder, { placed });
      await index.install();
      this.#unfinished = false;
      return { commit, savedMeanwhile };
    } catch (error) {
      const hasLeftStage = ({ path, after }: FileChange): boolean => !!after && !statOf(`${this.#stageFolder}/${path}`);
      const made = this.#altering.filter((change) => placed.has(change) || hasLeftStage(change));
      throw await this.#afterFailure(error, record, () => takeBack(this.brain, record, made, modes));
    }
  }

  /** Runs `rollBack`, and gives what to throw. If that fails too, the journal stays for the next command. */
  async #afterFailure(error: unknown, record: JournalRecord, rollBack: () => Promise<void>): Promise<Problem> {
    const { code, message, nextStep } = toProblem(error);
    try {
      await rollBack();
      this.#unfinished = false;
      return new Problem(code, `${message} Nothing was changed.`, nextStep);
    } catch (secondError) {
      warn(`The commit ${record.commit.slice(0, 8)} could not be taken back`, secondError);
      return new Problem(code, `${message} The change is half made, and the next command will settle it.`, nextStep);
    }
  }

  [Symbol.dispose](): void {
    if (this.#unfinished) return;
    // The record goes first: with it there and its files half gone, recovery would take them as placed.
    removeAll(this.#journal.record);
    removeAll(this.#journal.folder);
  }
}

/** Whether a path is a removed one in other letter case. Many file systems show the old file under both. */
export function caseVariantsOf(removed: { path: string }[]): (path: string) => boolean {
  const spellings = new Map(removed.map(({ path }) => [foldName(path), path]));
  return (path) => (spellings.get(foldName(path)) ?? path) !== path;
}

/** Has git note the times of the files that were written for it, or each `git status` would read them again. */
export async function refreshIndex(brain: Brain): Promise<void> {
  // The journal folder tells recovery to clear the index's lock after a crash.
  using _journal = new Transaction(brain);
  using index = new GitIndex(brain.git);
  if (await index.prepareRefresh()) await index.install();
}

/** An ordinary file's bytes. Undefined for anything else, a symbolic link included. */
export function fileAt(root: string, path: string): Uint8Array | undefined {
  return statOf(`${root}/${path}`)?.isFile ? readBytes(`${root}/${path}`) : undefined;
}
