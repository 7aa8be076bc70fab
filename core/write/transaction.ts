import type { Brain } from "../brain/brain.ts";
import { JOURNAL_DIR } from "../brain/layout.ts";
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
} from "../files.ts";
import { quotePath, type TreeEntry } from "../git/objects.ts";
import { GitIndex } from "./_git_index.ts";
import { place } from "./_place.ts";
import type { FileChange } from "./plan.ts";

/** What a crash leaves for the next command: enough to finish the checkout of a commit. */
export interface JournalRecord {
  /** Absent for a branch's first commit. */
  parent?: string;
  commit: string;
  entries: TreeEntry[];
  /** `before` is the SHA-256 of the bytes that the file had. */
  files: { path: string; before?: string; removed: boolean }[];
}

/** A file or HEAD changed after the plan was made. Nothing was done; plan again. */
export class Overtaken extends Error {}

export function journalPaths(brain: Brain): { folder: string; record: string; files: string } {
  const folder = `${brain.stateDir}/${JOURNAL_DIR}/write`;
  return { folder, record: `${folder}/record.json`, files: `${folder}/files` };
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

export function syncFoldersOf(root: string, paths: string[]): Promise<void> {
  const folders = new Set([""]);
  for (const path of paths) for (let at = parentOf(path); at; at = parentOf(at)) folders.add(at);
  return inBatches([...folders], (folder) => syncFolder(`${root}/${folder}`));
}

/**
 * Moves HEAD and the work tree together, or not at all. New content is written aside first, so a full disk stops it
 * early. Once the journal's record is on disk, a crash is finished by the next command. Needs `asWriter`.
 */
export class Transaction implements Disposable {
  readonly #journal: ReturnType<typeof journalPaths>;
  #unfinished = false;

  constructor(private readonly brain: Brain, private readonly changes: FileChange[]) {
    this.#journal = journalPaths(brain);
    Deno.mkdirSync(this.#journal.files, { recursive: true });
  }

  /** The changes that alter the work tree. The others only record what is already there. */
  get #altering(): FileChange[] {
    return this.changes.filter(({ before, after }) => !sameBytes(before, after));
  }

  /** Writes the new contents aside, with the permissions of the files that they replace. */
  stage(): Promise<void> {
    return inBatches(this.changes, async ({ path, after }) => {
      if (!after) return;
      const staged = `${this.#journal.files}/${path}`;
      Deno.mkdirSync(parentOf(staged), { recursive: true });
      await writeDurably(staged, after);
      const info = statOf(`${this.brain.root}/${path}`);
      if (info?.isFile && info.mode && Deno.build.os !== "windows") Deno.chmodSync(staged, info.mode & 0o777);
    });
  }

  /** Stores staged files as blobs. With `filters`, as `git add` would: line endings, LFS, encryption. */
  async storeBlobs(paths: string[], filters: boolean): Promise<Map<string, string>> {
    if (paths.length === 0) return new Map();
    const { root, git } = this.brain;
    const { files } = this.#journal;
    const folders = new Set([""]);
    for (const path of paths) for (let at = parentOf(path); at; at = parentOf(at)) folders.add(at);
    for (const attributes of [...folders].map((folder) => `${folder}/.gitattributes`)) {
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
    const record: JournalRecord = { parent, commit, entries, files };
    await together([
      writeDurably(this.#journal.record, encode(JSON.stringify(record))),
      syncFoldersOf(this.#journal.folder, altering.map(({ path }) => `files/${path}`)),
    ]);
    if (altering.some(({ path, before }) => !sameBytes(fileAt(root, path), before))) throw new Overtaken();
    await moveHead(this.brain, record);

    this.#unfinished = true;
    const savedMeanwhile: string[] = [];
    for (const change of altering.toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)))) {
      if (!await place(this.brain, change, `${this.#journal.files}/${change.path}`)) savedMeanwhile.push(change.path);
    }
    index.install();
    this.brain.markStale(altering.map(({ path }) => path));
    await syncFoldersOf(root, altering.map(({ path }) => path));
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

export function fileAt(root: string, path: string): Uint8Array | undefined {
  return statOf(`${root}/${path}`)?.isFile ? readBytes(`${root}/${path}`) : undefined;
}

/** Moves the branch only if it is still at the parent. */
export async function moveHead({ git }: Brain, { parent, commit }: JournalRecord): Promise<void> {
  try {
    await git.bytes(["update-ref", "-m", "cabecao", "HEAD", commit, parent ?? ""]);
  } catch (error) {
    const head = await git.head();
    if (head !== commit) throw head === parent ? error : new Overtaken();
  }
}
