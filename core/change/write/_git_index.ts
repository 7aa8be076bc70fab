import { renameOver } from "../../base/disk.ts";
import { namesIn, parentOf, readText, removeAll, sleep, statOf } from "../../base/files.ts";
import type { Git } from "../../base/git/git.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import type { TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";

/** What our lock file holds. After a crash, that tells it from another program's. */
const LOCK_CONTENT = "cabecao\n";
const LOCK_WAIT_MS = 4_000;
const LOCK_POLL_MS = 25;
/** How long a live git may leave its new lock file empty. */
const EMPTY_LOCK_WAIT_MS = 500;
/** A write takes the lock within this time of starting its journal. */
const MAX_LOCK_DELAY_MS = 30_000;
const DRAFT_PREFIX = "cabecao-index";
export const SHA1_ID_LENGTH = 40;

/** Input for `git update-index -z --index-info`, removals first. */
export function indexInfo(entries: TreeEntry[], idLength = SHA1_ID_LENGTH): string {
  const noObject = "0".repeat(idLength);
  const removals = entries.filter(({ blob }) => !blob).map(({ path }) => `0 ${noObject}\t${path}\0`);
  const updates = entries.filter(({ blob }) => blob).map(({ path, mode, blob }) => `${mode} ${blob}\t${path}\0`);
  return [...removals, ...updates].join("");
}

/**
 * Git's index, held under git's own lock for a whole write, so that a `git commit` cannot come between our commit and
 * our files. Changes are made to a draft, which `install` puts in place.
 */
export class GitIndex implements Disposable {
  readonly #index: string;
  readonly #lock: string;
  readonly #draft: string;
  #held = false;

  constructor(private readonly git: Git) {
    const { own } = gitDirsOf(git.root);
    this.#index = `${own}/index`;
    this.#lock = `${own}/index.lock`;
    // Never the same twice: a git that outlived a killed process may still be writing the last one.
    this.#draft = `${own}/${DRAFT_PREFIX}-${crypto.randomUUID()}`;
  }

  async lock(): Promise<void> {
    const deadline = Date.now() + LOCK_WAIT_MS;
    while (!this.#held && !this.#tryLock()) {
      // Only the brain's one writer gets here, so a lock of ours is a dead process's.
      if (readText(this.#lock) === LOCK_CONTENT) removeAll(this.#lock);
      else if (Date.now() > deadline) throw this.#busy();
      else await sleep(LOCK_POLL_MS);
    }
  }

  #tryLock(): boolean {
    try {
      Deno.writeTextFileSync(this.#lock, LOCK_CONTENT, { createNew: true });
      this.#held = true;
      return true;
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) return false;
      // A full disk leaves the file made but empty.
      if (statOf(this.#lock)?.size === 0) removeAll(this.#lock);
      throw error;
    }
  }

  #busy(): Problem {
    return new Problem(
      "locked",
      `Git's lock file ${this.#lock} is in the way: another git program is running, or one crashed.`,
      "If no git program is running, delete that file. Then try again; nothing was changed.",
    );
  }

  /** Prepares the index with these entries changed and all others, staged ones included, as they are. */
  prepare(entries: TreeEntry[], idLength: number): Promise<void> {
    return this.#draftWith(["-z", "--index-info"], indexInfo(entries, idLength));
  }

  /** Only saves time later, so it gives way to any other program: false when one holds the lock. */
  async prepareRefresh(): Promise<boolean> {
    if (statOf(this.#lock)) return false;
    await this.lock();
    await this.#draftWith(["-q", "--unmerged", "--ignore-submodules", "--refresh"]);
    return true;
  }

  async #draftWith(args: string[], input?: string): Promise<void> {
    const info = statOf(this.#index);
    if (info) {
      Deno.copyFileSync(this.#index, this.#draft);
      // Git compares files with the index's own time to notice edits made within one second.
      if (info.mtime) Deno.utimeSync(this.#draft, info.mtime, info.mtime);
    }
    const env = { GIT_INDEX_FILE: this.#draft };
    await this.git.bytes(["-c", "core.fsync=index", "update-index", ...args], { input, env });
  }

  async install(): Promise<void> {
    if (statOf(this.#draft)) await renameOver(this.#draft, this.#index);
  }

  /** An empty lock made soon after our write began is ours too: the process died before it could fill it. */
  #hasOurEmptyLock(writeBegan: Date): boolean {
    const info = statOf(this.#lock);
    if (info?.size !== 0 || !info.mtime) return false;
    const delay = info.mtime.getTime() - writeBegan.getTime();
    return delay >= 0 && delay < MAX_LOCK_DELAY_MS;
  }

  /** Removes the lock and the drafts of a write that crashed. */
  async clearLeftovers(writeBegan: Date): Promise<void> {
    if (this.#hasOurEmptyLock(writeBegan)) await sleep(EMPTY_LOCK_WAIT_MS);
    if (this.#hasOurEmptyLock(writeBegan) || readText(this.#lock) === LOCK_CONTENT) removeAll(this.#lock);
    const folder = parentOf(this.#index);
    for (const name of namesIn(folder)) {
      if (name.startsWith(DRAFT_PREFIX) || name.startsWith("fast_import_crash_")) removeAll(`${folder}/${name}`);
    }
  }

  [Symbol.dispose](): void {
    if (!this.#held) return;
    removeAll(this.#draft);
    removeAll(this.#lock);
  }
}
