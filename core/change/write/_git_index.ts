import { namesIn, parentOf, readText, removeAll, sleep, statOf } from "../../base/files.ts";
import type { Git } from "../../base/git/git.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import type { TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";

const OUR_MARK = "cabecao\n";
const WAIT_MS = 4_000;
const DRAFT = "cabecao-index";

/** Input for `git update-index -z --index-info`, removals first. */
export function indexInfo(entries: TreeEntry[], idLength = 40): string {
  return entries.toSorted((a, b) => Number(Boolean(a.blob)) - Number(Boolean(b.blob)))
    .map(({ path, mode, blob }) => `${blob ? `${mode} ${blob}` : `0 ${"0".repeat(idLength)}`}\t${path}\0`).join("");
}

/**
 * Git's index, held under git's own lock for a whole write, so that a `git commit` cannot come between our commit and
 * our files. The lock carries our mark: after a crash, that tells it from another program's.
 */
export class GitIndex implements Disposable {
  readonly #index: string;
  readonly #lock: string;
  readonly #draft: string;
  #held = false;

  constructor(private readonly git: Git) {
    const { own } = gitDirsOf(git.root);
    [this.#index, this.#lock] = [`${own}/index`, `${own}/index.lock`];
    // Never the same twice: a git that outlived a killed process may still be writing the last one.
    this.#draft = `${own}/${DRAFT}-${crypto.randomUUID()}`;
  }

  async lock(): Promise<void> {
    for (const deadline = Date.now() + WAIT_MS; !this.#held;) {
      try {
        Deno.writeTextFileSync(this.#lock, OUR_MARK, { createNew: true });
        this.#held = true;
      } catch (error) {
        if (!(error instanceof Deno.errors.AlreadyExists)) {
          // A full disk leaves the file made but empty.
          if (statOf(this.#lock)?.size === 0) removeAll(this.#lock);
          throw error;
        }
        // Only the brain's one writer gets here, so a lock with our mark is a dead process's.
        if (readText(this.#lock) === OUR_MARK) removeAll(this.#lock);
        else if (Date.now() > deadline) throw this.#busy();
        else await sleep(25);
      }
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
      Deno.utimeSync(this.#draft, info.mtime!, info.mtime!);
    }
    const env = { GIT_INDEX_FILE: this.#draft };
    await this.git.bytes(["-c", "core.fsync=index", "update-index", ...args], { input, env });
  }

  install(): void {
    if (statOf(this.#draft)) Deno.renameSync(this.#draft, this.#index);
  }

  /** After a crash of ours. An empty lock made since `since` is ours too: the process died before it wrote its mark. */
  async clearLeftovers(since: Date): Promise<void> {
    const isOurs = (): boolean => {
      const info = statOf(this.#lock);
      return info?.size === 0 && info.mtime! >= since && info.mtime!.getTime() - since.getTime() < 30_000;
    };
    if (isOurs()) await sleep(500);
    if (isOurs() || readText(this.#lock) === OUR_MARK) removeAll(this.#lock);
    const folder = parentOf(this.#index);
    for (const name of namesIn(folder)) {
      if (name.startsWith(DRAFT) || name.startsWith("fast_import_crash_")) removeAll(`${folder}/${name}`);
    }
  }

  [Symbol.dispose](): void {
    if (!this.#held) return;
    removeAll(this.#draft);
    removeAll(this.#lock);
  }
}
