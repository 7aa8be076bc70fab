import { Problem } from "../../base/problem.ts";
import type { ThreadService } from "../../base/thread.ts";
import { Database, remedyFor } from "./_database.ts";
import { fillIndex } from "./_fill.ts";
import { isNotePath, scan, type Suspects, suspectTree } from "./_scan.ts";
import { Watcher } from "./_watcher.ts";
import { WordCounter } from "./_word_counter.ts";
import { isReachedPlainly, Writer } from "./_writer.ts";
import { type Listing, lstat } from "./survey.ts";
import type { IndexOptions } from "./types.ts";

/** How long one transaction keeps other processes, and this one's event loop, waiting. */
const BATCH_MS = 700;
/**
 * Each commit rewrites most pages of the tables' indexes, so a larger job gets longer transactions and a larger cache:
 * one more share for so many files. Its writing then grows with the brain, and not with its square.
 */
const FILES_IN_A_SHARE = 12_500;
const MOST_SHARES = 8;
/** Below this, starting a second thread costs more than it saves. */
const FEWEST_FOR_TWO_THREADS = 1_500;
const LOCK_WAIT_MS = 120_000;
/** A watcher misses some changes, such as those made from another machine on a network drive. */
const RESCAN_MS = 60_000;
const MOST_WATCH_FAILURES = 3;
const MOST_REPAIRS = 3;

/** Work that stops wherever its caller may pause, or must wait for a promise. */
type Steps = Generator<Promise<void> | void>;

const sharesFor = (files: number): number => Math.min(MOST_SHARES, Math.ceil(files / FILES_IN_A_SHARE));

async function takeInTurns(steps: Steps): Promise<void> {
  for (const step of steps) await (step ?? new Promise((resume) => setTimeout(resume)));
}

/** Keeps the database open, sound and in step with the disk. */
export class Store {
  startedEmpty = false;
  readonly #options: IndexOptions;
  readonly #file: string;
  readonly #scope: string;
  #database?: Database;
  #inMemory = false;
  #inode?: number | null;
  #generation?: string;
  #watcher?: Watcher;
  #watchFailures = 0;
  /** When every file must be looked at again; zero for now. */
  #rescanAt = 0;
  #stale = new Set<string>();
  #surveyed?: Listing[];
  readonly #newFolders = new Set<string>();
  #running: Promise<void> = Promise.resolve();
  #queued?: Promise<void>;

  constructor(options: IndexOptions) {
    this.#options = options;
    this.#file = `${options.stateDir}/index.db`;
    this.#scope = JSON.stringify([options.scope.noteDirs, options.scope.generated]);
  }

  /** A call made during a refresh waits for the next one, which all such calls share. */
  refresh(surveyed?: Listing[]): Promise<void> {
    this.#surveyed = surveyed;
    return this.#queued ??= this.#running = this.#running.catch(() => {}).then(async () => {
      this.#queued = undefined;
      await this.#collectChanges();
      await takeInTurns(this.#catchUp(this.#options.threads));
    });
  }

  async rebuild(): Promise<void> {
    await this.#running.catch(() => {});
    await takeInTurns(this.#persist(() => this.#reset()));
    await this.refresh();
  }

  revision(): string | undefined {
    try {
      return this.#open().revision(this.#scope);
    } catch {
      // The next refresh meets the same fault, and mends it.
      return undefined;
    }
  }

  markStale(paths: string[]): void {
    for (const path of paths) if (!/(^|\/)\./.test(path)) this.#stale.add(path);
  }

  /** Runs queries on one snapshot. Damage that only they come upon, or another process's rebuild, is met on the spot. */
  read<Result>(query: (database: Database) => Result): Result {
    for (let repaired = false;; Array.from(this.#catchUp())) {
      try {
        const database = this.#database ?? this.#open();
        const answer = database.transaction("DEFERRED", () => this.#wasEmptied(database) ? [] : [query(database)]);
        if (answer.length > 0) return answer[0];
      } catch (error) {
        if (repaired) throw error;
        this.#recover(error);
        repaired = true;
      }
    }
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#disconnect();
  }

  #wasEmptied(database: Database): boolean {
    return this.#generation !== undefined && !database.get("SELECT 1 FROM meta WHERE generation = ?", this.#generation);
  }

  async #collectChanges(): Promise<void> {
    const changes = await this.#watcher?.changes() ?? "ended";
    if (Array.isArray(changes)) return this.markStale(changes);
    this.#rescanAt = 0;
    if (changes === "late") return;
    this.#watcher = undefined;
    if (!this.#options.watch || this.#watchFailures >= MOST_WATCH_FAILURES) return;
    try {
      this.#watcher = new Watcher(this.#options.root, this.#options.stateDir);
    } catch {
      this.#watchFailures++;
    }
  }

  /** Without `threads`, no step is a promise. */
  #catchUp(threads?: IndexOptions["threads"]): Steps {
    return this.#persist(() => this.#synchronize(threads));
  }

  /** Repeats the work until it gets past other processes' locks and any damage. */
  *#persist(work: () => Steps | []): Steps {
    const deadline = Date.now() + LOCK_WAIT_MS;
    for (let repairs = 0;;) {
      try {
        return yield* work();
      } catch (error) {
        if (remedyFor(error) !== "wait" && ++repairs > MOST_REPAIRS) throw error;
        if (remedyFor(error) === "wait" && Date.now() > deadline) throw lockedProblem();
        this.#recover(error);
        // New files fail too, so the disk is at fault: a nearly full one gives no more than "disk I/O error".
        if (repairs === MOST_REPAIRS) this.#inMemory = true;
        yield;
      }
    }
  }

  #reset(): [] {
    this.#open().reset(this.#scope);
    return [];
  }

  *#synchronize(threads?: IndexOptions["threads"]): Steps {
    const database = this.#open();
    const generation = database.adopt(this.#scope);
    const [stale, surveyed] = [this.#stale, this.#surveyed];
    const everything = generation !== this.#generation || Date.now() >= this.#rescanAt;
    // Should anything below throw, the next attempt looks at every file.
    this.#generation = this.#surveyed = undefined;
    this.#stale = new Set();
    const suspects: Suspects = new Map();
    this.startedEmpty = everything && !database.get("SELECT 1 FROM files");
    if (everything) {
      const started = Date.now();
      yield* scan(database, this.#options.root, "", suspects, surveyed);
      this.#rescanAt = Date.now() + Math.max(RESCAN_MS, (Date.now() - started) * 200);
    } else for (const path of stale) yield* this.#examine(database, path, suspects);
    const changed = suspects.size > 0;
    if (this.startedEmpty && threads && !this.#inMemory) yield this.#fill(suspects, generation, threads);
    yield* this.#apply(database, suspects);
    if (everything) database.addLateIndexes();
    this.#generation = generation;
    // Another process emptied the tables meanwhile.
    if (changed && database.adopt(this.#scope) !== generation) yield* this.#synchronize();
  }

  *#examine(database: Database, path: string, suspects: Suspects): Generator<void> {
    const { root } = this.#options;
    if (!suspects.has(path)) suspects.set(path, false);
    if (!lstat(`${root}/${path}`)?.isDirectory || !isReachedPlainly(root, path)) {
      return suspectTree(database, `${path}/`, suspects);
    }
    const before = suspects.size;
    yield* scan(database, root, `${path}/`, suspects);
    // The system starts to watch a new folder a moment after it reports it, so look there once more next time.
    if (this.#newFolders.delete(path) && suspects.size === before) return;
    this.#newFolders.add(path);
    this.#stale.add(path);
  }

  /** Takes the notes that it indexes out of `suspects`. */
  async #fill(suspects: Suspects, generation: string, threads: ThreadService): Promise<void> {
    const notes = [...suspects.keys()].filter((path) => isNotePath(path, this.#options.scope)).sort();
    if (notes.length < FEWEST_FOR_TWO_THREADS) return;
    const shares = sharesFor(notes.length);
    const fill = { file: this.#file, generation, batchMs: BATCH_MS * shares, shares };
    for (const path of await fillIndex(notes, fill, threads, this.#options)) suspects.delete(path);
  }

  *#apply(database: Database, suspects: Suspects): Generator<void> {
    const { root, scope, onProgress } = this.#options;
    const paths = [...suspects.keys()].sort();
    let deadline = Date.now() + LOCK_WAIT_MS;
    let counter = new WordCounter();
    const shares = sharesFor(paths.length);
    if (shares > 1) database.scaleCache(shares);
    for (let done = 0; done < paths.length;) {
      try {
        done = database.transaction("IMMEDIATE", () => {
          const writer = new Writer(database, root, scope, counter);
          const until = performance.now() + BATCH_MS * shares;
          let next = done;
          do writer.update(paths[next], suspects.get(paths[next])!); while (
            ++next < paths.length && performance.now() < until
          );
          writer.finish();
          return next;
        });
        deadline = Date.now() + LOCK_WAIT_MS;
        onProgress?.(done, paths.length);
      } catch (error) {
        if (remedyFor(error) !== "wait" || Date.now() > deadline) throw error;
        counter = new WordCounter();
      }
      if (done < paths.length) yield;
    }
  }

  #open(): Database {
    if (this.#inMemory) return this.#database ??= new Database(":memory:");
    const info = lstat(this.#file);
    if (this.#database && info?.ino === this.#inode) return this.#database;
    this.#disconnect();
    try {
      if (info && !info.isFile) Deno.removeSync(this.#file, { recursive: true });
      this.#database = new Database(this.#file);
    } catch (error) {
      if (remedyFor(error)) throw error;
      this.#inMemory = true;
      return this.#open();
    }
    this.#inode = lstat(this.#file)?.ino;
    return this.#database;
  }

  #recover(error: unknown): void {
    const remedy = remedyFor(error);
    if (!remedy) throw error;
    if (remedy === "wait") return;
    const replaced = this.#database && lstat(this.#file)?.ino !== this.#inode;
    this.#disconnect();
    if (replaced || this.#inMemory) return;
    if (remedy === "memory") return void (this.#inMemory = true);
    try {
      for (const file of [`${this.#file}-wal`, `${this.#file}-shm`, this.#file]) if (lstat(file)) Deno.removeSync(file);
    } catch (failure) {
      this.#inMemory = !(failure instanceof Deno.errors.NotFound);
    }
  }

  #disconnect(): void {
    this.#database?.close();
    this.#database = this.#generation = undefined;
  }
}

function lockedProblem(): Problem {
  return new Problem(
    "locked",
    "Another process has held the search index for two minutes.",
    "End the cabecao process that is stuck, or delete .cabecao/index.db, then try again.",
  );
}
