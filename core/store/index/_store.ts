import { Problem } from "../../base/problem.ts";
import type { ThreadService } from "../../base/thread.ts";
import { warn } from "../../base/warn.ts";
import { remedyFor } from "./_damage.ts";
import type { Database } from "./_database.ts";
import { fillIndex } from "./_fill.ts";
import { IndexFile } from "./_index_file.ts";
import { isCanonicalPath, PathUpdater } from "./_path_updater.ts";
import { isHidden, isNotePath } from "./_paths.ts";
import { FolderCheck, staleNotes } from "./_quick_look.ts";
import { addConflictCopies, addIndexedPathsUnder, findStalePaths, type StalePaths } from "./_stale_paths.ts";
import { Watcher } from "./_watcher.ts";
import { WordCounter } from "./_word_counter.ts";
import type { FolderListing } from "./directory_scan.ts";
import { tryStat } from "./file_stats.ts";
import type { IndexOptions } from "./types.ts";

/** How long one transaction keeps other processes, and this one's event loop, waiting. */
const TRANSACTION_MS = 700;
/**
 * Each commit rewrites most pages of the tables' indexes, so a larger job gets longer transactions and a larger cache:
 * the scale of both grows by one for so many files. Its writing then grows with the brain, and not with its square.
 */
const FILES_PER_SCALE_STEP = 12_500;
const MAX_SCALE = 8;
/** Below this, starting a second thread costs more than it saves. */
const MIN_NOTES_FOR_TWO_THREADS = 1_500;
const LOCK_WAIT_MS = 120_000;
/** A watcher misses some changes, such as those made from another machine on a network drive. */
const RESCAN_MS = 60_000;
/** Where a scan is slow, the pause until the next is this many times its length. */
const RESCAN_PAUSE_FACTOR = 200;
const MAX_WATCH_FAILURES = 3;
const MAX_REPAIRS = 3;
const AT_LEISURE = { waitMs: LOCK_WAIT_MS, transactionMs: TRANSACTION_MS };
/** A hook may be ended at any moment. What it has committed by then is less for the next one to do. */
const IN_A_HURRY = { waitMs: 0, transactionMs: 100 };

/** Work that stops wherever its caller may pause, or must wait for a promise. */
type Steps = Generator<Promise<void> | void>;

function scaleFor(fileCount: number): number {
  return Math.min(MAX_SCALE, Math.ceil(fileCount / FILES_PER_SCALE_STEP));
}

/** Lets the event loop run at each pause. */
async function runWithPauses(steps: Steps): Promise<void> {
  for (const promise of steps) {
    if (promise) await promise;
    else await new Promise((resume) => setTimeout(resume));
  }
}

/** For steps of which none is a promise. */
function runAtOnce(steps: Steps): void {
  while (!steps.next().done) continue;
}

/** Keeps the index in step with the disk, past locks and damage. */
export class IndexStore {
  startedEmpty = false;
  readonly #options: IndexOptions;
  readonly #file: IndexFile;
  readonly #scope: string;
  #generation?: string;
  #watcher?: Watcher;
  #watchFailures = 0;
  /** When every file must be looked at again; zero for now. */
  #rescanAt = 0;
  /** What the watcher and this process's own writes have reported since the last refresh. */
  #reportedPaths = new Set<string>();
  #listings?: FolderListing[];
  readonly #newFolders = new Set<string>();
  #lastRefresh: Promise<void> = Promise.resolve();
  #queuedRefresh?: Promise<void>;

  constructor(options: IndexOptions) {
    this.#options = options;
    const { noteDirs, generated, hiding } = options.scope;
    const path = `${options.stateDir}/${hiding ? "index-visible.db" : "index.db"}`;
    this.#file = new IndexFile(path, () => this.#generation = undefined);
    this.#scope = JSON.stringify([noteDirs, generated]) + (hiding?.signature ?? "");
  }

  /** A call made during a refresh waits for the next one, which all such calls share. */
  refresh(listings?: FolderListing[]): Promise<void> {
    this.#listings = listings;
    if (this.#queuedRefresh) return this.#queuedRefresh;
    this.#lastRefresh = this.#lastRefreshEnded().then(async () => {
      this.#queuedRefresh = undefined;
      await this.#collectChanges();
      await runWithPauses(this.#catchUp(this.#options.threads));
    });
    this.#queuedRefresh = this.#lastRefresh;
    return this.#queuedRefresh;
  }

  async refreshFolders(folders: string[], skipped: string): Promise<void> {
    const { root, stateDir } = this.#options;
    await this.#unlessLocked((database, generation) => {
      const check = new FolderCheck(database, root, stateDir, generation);
      for (const folder of folders) check.look(folder, skipped);
      runAtOnce(this.#updateRows(database, check.stalePaths, IN_A_HURRY));
      if (!this.#file.inMemory) check.save();
    });
  }

  async refreshNotes(paths: string[]): Promise<{ stale: string[]; updated: boolean }> {
    const stalePaths = this.read((database) => staleNotes(database, this.#options.root, paths));
    const updated = await this.#unlessLocked((database) =>
      runAtOnce(this.#updateRows(database, stalePaths, IN_A_HURRY))
    );
    return { stale: [...stalePaths.keys()], updated };
  }

  isFree(): Promise<boolean> {
    return this.#unlessLocked((database) => database.transaction("IMMEDIATE", () => {}));
  }

  async rebuild(): Promise<void> {
    await this.#lastRefreshEnded();
    await runWithPauses(this.#withRecovery(() => this.#reset()));
    await this.refresh();
  }

  revision(): string | undefined {
    try {
      return this.#file.open().revision(this.#scope);
    } catch (error) {
      // The next refresh meets the same lock or damage, and applies the remedy.
      if (remedyFor(error, this.#file.database)) return undefined;
      throw error;
    }
  }

  markStale(paths: string[]): void {
    for (const path of paths) {
      if (!isHidden(path)) this.#reportedPaths.add(path);
    }
  }

  /** Runs queries on one snapshot. When they find damage, or tables that another process emptied, it repairs and retries. */
  read<Result>(query: (database: Database) => Result): Result {
    let repaired = false;
    while (true) {
      try {
        const database = this.#file.database ?? this.#file.open();
        const answer = database.transaction("DEFERRED", () => {
          return this.#wasEmptied(database) ? undefined : { result: query(database) };
        });
        if (answer) return answer.result;
      } catch (error) {
        if (repaired) throw error;
        this.#file.recover(error);
        repaired = true;
      }
      runAtOnce(this.#catchUp());
    }
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#file.close();
  }

  /** Never rejects: a refresh that failed has told its own callers. */
  #lastRefreshEnded(): Promise<unknown> {
    return Promise.allSettled([this.#lastRefresh]);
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
    if (this.#options.watch && this.#watchFailures < MAX_WATCH_FAILURES) this.#startWatcher();
  }

  #startWatcher(): void {
    try {
      this.#watcher = new Watcher(this.#options.root, this.#options.stateDir);
    } catch (error) {
      // A folder can go while the watcher starts, so the next refreshes try again.
      this.#watchFailures++;
      if (this.#watchFailures === MAX_WATCH_FAILURES) {
        warn("The brain cannot be watched, so every call scans it for changes", error);
      }
    }
  }

  /** Without `threads`, no step is a promise. */
  #catchUp(threads?: ThreadService): Steps {
    return this.#withRecovery(() => this.#synchronize(threads));
  }

  /** Repeats the work until it gets past other processes' locks and any damage. */
  *#withRecovery(work: () => Steps | void): Steps {
    const deadline = Date.now() + LOCK_WAIT_MS;
    let repairs = 0;
    while (true) {
      try {
        const steps = work();
        if (steps) yield* steps;
        return;
      } catch (error) {
        if (remedyFor(error) === "wait") {
          if (Date.now() > deadline) throw lockedProblem();
        } else {
          repairs++;
          if (repairs > MAX_REPAIRS) throw error;
        }
        this.#file.recover(error);
        // New files fail too, so the disk is at fault: a nearly full one gives no more than "disk I/O error".
        if (repairs === MAX_REPAIRS) this.#file.inMemory = true;
        yield;
      }
    }
  }

  /** Gets past damage, but does not wait for another process. Gives whether the work was done. */
  async #unlessLocked(work: (database: Database, generation: string) => void): Promise<boolean> {
    let isDone = false;
    await runWithPauses(this.#withRecovery(() => {
      try {
        const database = this.#file.open();
        work(database, database.ensureSchema(this.#scope));
        isDone = true;
      } catch (error) {
        if (remedyFor(error) !== "wait") throw error;
      }
    }));
    return isDone;
  }

  #reset(): void {
    this.#file.open().reset(this.#scope);
  }

  *#synchronize(threads?: ThreadService): Steps {
    const database = this.#file.open();
    const generation = database.ensureSchema(this.#scope);
    const needsFullScan = generation !== this.#generation || Date.now() >= this.#rescanAt;
    const reportedPaths = this.#reportedPaths;
    const listings = this.#listings;
    this.#reportedPaths = new Set();
    this.#listings = undefined;
    // Should anything below throw, the next attempt looks at every file.
    this.#generation = undefined;
    this.startedEmpty = needsFullScan && !database.get("SELECT 1 FROM files");

    const stalePaths: StalePaths = new Map();
    if (needsFullScan) {
      yield* this.#scanEverything(database, stalePaths, listings);
    } else {
      for (const path of reportedPaths) yield* this.#scanReportedPath(database, path, stalePaths);
    }
    const anyChanged = stalePaths.size > 0;
    if (anyChanged && this.#options.scope.hiding) addConflictCopies(database, stalePaths);
    if (this.startedEmpty && threads && !this.#file.inMemory) yield this.#fill(stalePaths, generation, threads);
    yield* this.#updateRows(database, stalePaths);
    if (needsFullScan) database.addLateIndexes();
    this.#generation = generation;

    const emptiedMeanwhile = anyChanged && database.ensureSchema(this.#scope) !== generation;
    if (emptiedMeanwhile) yield* this.#synchronize();
  }

  *#scanEverything(database: Database, stalePaths: StalePaths, listings?: FolderListing[]): Generator<void> {
    const started = Date.now();
    yield* findStalePaths(database, this.#options.root, "", stalePaths, listings);
    const elapsedMs = Date.now() - started;
    this.#rescanAt = Date.now() + Math.max(RESCAN_MS, elapsedMs * RESCAN_PAUSE_FACTOR);
  }

  /** The path may be a file or a folder, and may be gone. */
  *#scanReportedPath(database: Database, path: string, stalePaths: StalePaths): Generator<void> {
    const { root } = this.#options;
    if (!stalePaths.has(path)) stalePaths.set(path, false);
    const isFolder = tryStat(`${root}/${path}`)?.isDirectory && isCanonicalPath(root, path);
    if (!isFolder) return addIndexedPathsUnder(database, `${path}/`, stalePaths);
    const sizeBefore = stalePaths.size;
    yield* findStalePaths(database, root, `${path}/`, stalePaths);
    // The system starts to watch a new folder a moment after it reports it, so look there once more next time.
    const isSecondLook = this.#newFolders.delete(path);
    if (isSecondLook && stalePaths.size === sizeBefore) return;
    this.#newFolders.add(path);
    this.#reportedPaths.add(path);
  }

  /** Fills an empty index on two threads, and takes the notes that it indexes out of `stalePaths`. */
  async #fill(stalePaths: StalePaths, generation: string, threads: ThreadService): Promise<void> {
    const notes = [...stalePaths.keys()].filter((path) => isNotePath(path, this.#options.scope)).sort();
    if (notes.length < MIN_NOTES_FOR_TWO_THREADS) return;
    const scale = scaleFor(notes.length);
    const settings = { file: this.#file.path, generation, transactionMs: TRANSACTION_MS * scale, cacheScale: scale };
    const indexed = await fillIndex(notes, settings, threads, this.#options);
    for (const path of indexed) stalePaths.delete(path);
  }

  *#updateRows(database: Database, stalePaths: StalePaths, { waitMs, transactionMs } = AT_LEISURE): Generator<void> {
    const { root, scope, onProgress } = this.#options;
    const paths = [...stalePaths.keys()].sort();
    const scale = scaleFor(paths.length);
    if (scale > 1) database.scaleCache(scale);
    let counter = new WordCounter();

    /** Updates paths from `first` on until the transaction's time is up, and gives the place of the next. */
    const updateSome = (first: number): number => {
      const updater = new PathUpdater(database, root, scope, counter);
      const until = performance.now() + transactionMs * scale;
      let next = first;
      do {
        updater.update(paths[next], stalePaths.get(paths[next]) === true);
        next++;
      } while (next < paths.length && performance.now() < until);
      updater.finish();
      return next;
    };

    let deadline = Date.now() + waitMs;
    let done = 0;
    while (done < paths.length) {
      try {
        done = database.transaction("IMMEDIATE", () => updateSome(done));
        deadline = Date.now() + waitMs;
        onProgress?.(done, paths.length);
      } catch (error) {
        if (remedyFor(error) !== "wait" || Date.now() > deadline) throw error;
        // The old counter takes the words of the undone transaction as stored.
        counter = new WordCounter();
      }
      if (done < paths.length) yield;
    }
  }
}

function lockedProblem(): Problem {
  return new Problem(
    "locked",
    "Another process has held the search index for two minutes.",
    "End the cabecao process that is stuck, or delete .cabecao/index*.db, then try again.",
  );
}
