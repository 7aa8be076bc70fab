import {
  digest,
  encode,
  parentOf,
  readBytes,
  removeAll,
  sameBytes,
  statOf,
  syncFolder,
  writeDurably,
} from "../../base/files.ts";
import { quotePath, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { RetryableError } from "../../base/retry.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { JOURNAL_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { GitIndex, indexInfo } from "./_git_index.ts";
import { contentAt, obstacleTo, place } from "./_place.ts";

export { contentAt, indexInfo, obstacleTo };

/** What a crash leaves for the next command: enough to finish the checkout of a commit. */
export interface JournalRecord {
  /** Absent for a branch's first commit. */
  parent?: string;
  commit: string;
  entries: TreeEntry[];
  /** The journal's folder of new contents. Each file leaves it as it is put in place. */
  stage: string;
  /** `before` is the SHA-256 of the bytes that the file had. */
  files: { path: string; before?: string; removed: boolean }[];
}

/** A file or HEAD changed after the plan was made. Nothing was done; plan again. */
export class FileChangedError extends RetryableError {}

export function journalPaths(brain: Brain): { folder: string; record: string } {
  const folder = `${brain.stateDir}/${JOURNAL_DIR}/write`;
  return { folder, record: `${folder}/record.json` };
}

/** Like Promise.all, but a failure waits for the others, so that no git process outlives the clean-up. */
export async function together<Tasks extends readonly unknown[]>(
  tasks: [...Tasks],
): Promise<{ [At in keyof Tasks]: Awaited<Tasks[At]> }> {
  await Promise.allSettled(tasks);
  return await Promise.all(tasks);
}

async function inBatches<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  for (let at = 0; at < items.length; at += 64) await together(items.slice(at, at + 64).map(work));
}

/** The root, and every folder that one of the paths lies in. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set([""]);
  for (const path of paths) for (let at = parentOf(path); at; at = parentOf(at)) folders.add(at);
  return folders;
}

function syncFoldersOf(root: string, paths: string[]): Promise<void> {
  return inBatches([...foldersOf(paths)], (folder) => syncFolder(`${root}/${folder}`));
}

/** Brings the work tree up to a commit, removals first. Gives the files that someone saved meanwhile. */
export async function placeAll(brain: Brain, changes: FileChange[], stage: string): Promise<string[]> {
  const savedMeanwhile: string[] = [];
  for (const group of [changes.filter(({ after }) => !after), changes.filter(({ after }) => after)]) {
    await inBatches(group, async (change) => {
      if (!await place(brain, change, `${stage}/${change.path}`)) savedMeanwhile.push(change.path);
    });
  }
  const paths = changes.map(({ path }) => path);
  brain.markStale(paths);
  await syncFoldersOf(brain.root, paths);
  return savedMeanwhile;
}

/**
 * Moves HEAD and the work tree together, or not at all. New content is written aside first, so a full disk stops it
 * early. Once the journal's record is on disk, a crash is finished by the next command. Needs `asWriter`.
 */
export class Transaction implements Disposable {
  readonly #journal: ReturnType<typeof journalPaths>;
  /** Never the same twice: a git that outlived a killed process may still be writing to the last one. */
  readonly #stage = crypto.randomUUID().slice(0, 8);
  /** The changes that alter the work tree. The others only record what is already there. */
  readonly #altering: FileChange[];
  #unfinished = false;

  constructor(private readonly brain: Brain, private readonly changes: FileChange[] = []) {
    this.#journal = journalPaths(brain);
    this.#altering = changes.filter(({ before, after }) => !sameBytes(before, after));
    Deno.mkdirSync(this.#files, { recursive: true });
  }

  get #files(): string {
    return `${this.#journal.folder}/${this.#stage}`;
  }

  /** A file for `GIT_INDEX_FILE`, which goes when the transaction does. */
  get scratchIndex(): string {
    return `${this.#files}.index`;
  }

  /** Gives a staged file the permissions of the one that it replaces, but for the bits in `own`. */
  #keepPermissions(path: string, own = 0): void {
    const old = statOf(`${this.brain.root}/${path}`);
    if (!old?.isFile || !old.mode || Deno.build.os === "windows") return;
    const staged = `${this.#files}/${path}`;
    Deno.chmodSync(staged, (old.mode & 0o777 & ~own) | (Deno.statSync(staged).mode! & own));
  }

  /** Writes the new contents aside. */
  stage(): Promise<void> {
    return inBatches(this.changes, async ({ path, after }) => {
      if (!after) return;
      const staged = `${this.#files}/${path}`;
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
    await git.bytes(["checkout-index", "--all", `--prefix=${this.#files}/`], { env }).catch((error) => {
      // Here git does not say why.
      if (!/unable to write file/.test(error.message)) throw error;
      throw new Problem(
        "io_failed",
        "The disk is full, or cannot be written. No note was lost.",
        "Free some space, then try again.",
      );
    });
    await inBatches(entries, async ({ path, blob, before }) => {
      this.#altering.push({ path, before, after: blob ? contentAt(this.#files, path) : undefined });
      if (!blob || !Deno.lstatSync(`${this.#files}/${path}`).isFile) return;
      const file = Deno.openSync(`${this.#files}/${path}`, { write: true });
      await file.syncData().finally(() => file.close());
      this.#keepPermissions(path, 0o111);
    });
  }

  /** Stores staged files as blobs. With `filters`, as `git add` would: line endings, LFS, encryption. */
  async storeBlobs(paths: string[], filters: boolean): Promise<Map<string, string>> {
    if (paths.length === 0) return new Map();
    const { root, git } = this.brain;
    const files = this.#files;
    for (const attributes of [...foldersOf(paths)].map((folder) => `${folder}/.gitattributes`)) {
      if (statOf(`${root}/${attributes}`)?.isFile && !statOf(`${files}/${attributes}`)) {
        Deno.copyFileSync(`${root}/${attributes}`, `${files}/${attributes}`);
      }
    }
    const ids = await git.text(
      ["-c", "core.safecrlf=false", "hash-object", "-w", "--stdin-paths", ...filters ? [] : ["--no-filters"]],
      {
        input: paths.map(quotePath).join("\n") + "\n",
        cwd: files,
        env: { GIT_DIR: `${root}/.git`, GIT_WORK_TREE: files },
      },
    );
    return new Map(ids.split("\n").map((id, at) => [paths[at], id]));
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
    const { root, git } = this.brain;
    using index = new GitIndex(git);
    await index.lock();
    const idLength = (parent ?? entries.find(({ blob }) => blob)?.blob)?.length ?? 40;
    const [commit] = await together([makeCommit(), index.prepare(entries, idLength)]);

    const altering = this.#altering;
    const files = await Promise.all(altering.map(async ({ path, before, after }) => (
      { path, before: before && await digest(before), removed: !after }
    )));
    const record: JournalRecord = { parent, commit, entries, stage: this.#stage, files };
    await together([
      writeDurably(this.#journal.record, encode(JSON.stringify(record))),
      syncFoldersOf(this.#journal.folder, altering.map(({ path }) => `${this.#stage}/${path}`)),
    ]);
    const isRespelled = respelledIn(altering.filter(({ after }) => !after));
    const changed = altering.find(({ path, before }) =>
      (before || !isRespelled(path)) && !sameBytes(contentAt(root, path), before)
    );
    if (changed) throw new FileChangedError(changed.path);
    await moveHead(this.brain, record);

    this.#unfinished = true;
    const savedMeanwhile = await placeAll(this.brain, altering, this.#files);
    index.install();
    this.#unfinished = false;
    return { commit, savedMeanwhile };
  }

  [Symbol.dispose](): void {
    if (this.#unfinished) return;
    // The record goes first: with it there and its files half gone, recovery would take them as placed.
    removeAll(this.#journal.record);
    removeAll(this.#journal.folder);
  }
}

/** Whether a path is a removed one in other letter case. Many file systems show the old file under both. */
export function respelledIn(removed: { path: string }[]): (path: string) => boolean {
  const spellings = new Map(removed.map(({ path }) => [foldName(path), path]));
  return (path) => (spellings.get(foldName(path)) ?? path) !== path;
}

/** Has git note the times of the files that were written for it, or each `git status` would read them again. */
export async function refreshIndex(brain: Brain): Promise<void> {
  using _journal = new Transaction(brain);
  using index = new GitIndex(brain.git);
  if (await index.prepareRefresh()) index.install();
}

export function fileAt(root: string, path: string): Uint8Array | undefined {
  return statOf(`${root}/${path}`)?.isFile ? readBytes(`${root}/${path}`) : undefined;
}

/** Moves the branch only if it is still at the parent. */
export async function moveHead({ git }: Brain, { parent, commit }: JournalRecord): Promise<void> {
  try {
    await git.bytes(["update-ref", "-m", "cabecao", "HEAD", commit, parent ?? ""]);
  } catch (error) {
    const head = await git.head();
    if (head !== commit) throw head === parent ? error : new FileChangedError();
  }
}
