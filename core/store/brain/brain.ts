import { readText, statOf } from "../../base/files.ts";
import { Git } from "../../base/git/git.ts";
import type { Host } from "../../base/host.ts";
import { lockQueue, withFileLock } from "../../base/lock.ts";
import { Problem } from "../../base/problem.ts";
import type { ThreadService } from "../../base/thread.ts";
import { type BrainConfig, generatedPaths, parseConfig } from "../../formats/config/brain_config.ts";
import { readHiddenList } from "../../formats/config/hidden_list.ts";
import { type Day, today } from "../../formats/notes/mod.ts";
import { CONFIG_FILE, STATE_DIR } from "../../formats/paths/layout.ts";
import type { Gate } from "../../formats/providers/consent.ts";
import { Hiding, NO_HIDING } from "../hiding/hiding.ts";
import type { History } from "../history/history.ts";
import type { FolderListing } from "../index/directory_scan.ts";
import { NoteIndex } from "../index/mod.ts";
import { locate, type Located } from "./paths.ts";
import { stateDirOf } from "./state_dir.ts";

export type BrainHost = Host<{ thread: ThreadService; llm: Gate }>;

export interface BrainOptions {
  /** True in servers, which watch the folder rather than walk it for each call. */
  watch?: boolean;
  onProgress?(done: number, total: number): void;
  /** A directory scan that another thread is making, which spares the first refresh its own. */
  directoryScan?: Promise<FolderListing[]>;
  now?(): Date;
  /** Whose view this is. An agent's unless it is said to be the user's. */
  reader?: Reader;
}

export type Reader = "user" | "agent";

/**
 * One brain on this machine, as the user or an agent sees it. In an agent's, the index, the history and `locate` know
 * no hidden file. Opening it costs nothing: the index and the history load when first asked for.
 */
export class Brain {
  #config?: { text: string; parsed: BrainConfig };
  #hiding?: { config: BrainConfig; hiding: Hiding };
  #otherView?: Brain;
  #index?: { scope: string; index: NoteIndex };
  #history?: History;
  #pendingScan?: Promise<FolderListing[]>;
  #speculating = false;

  /** `root` is a real path, with no symbolic link in it. */
  constructor(
    readonly root: string,
    readonly host: BrainHost,
    private readonly options: BrainOptions = {},
    readonly git: Git = new Git(root, host),
  ) {
    this.#pendingScan = options.directoryScan;
  }

  /** Read afresh each time, so that a server follows edits to it. */
  get config(): BrainConfig {
    const path = `${this.root}/${CONFIG_FILE}`;
    const text = statOf(path)?.isFile ? readText(path) : undefined;
    if (text === undefined) {
      throw new Problem("not_a_brain", `${this.root} has no ${CONFIG_FILE}.`, "Run `cabecao init --dir` on it.");
    }
    if (this.#config?.text !== text) this.#config = { text, parsed: parseConfig(text) };
    return this.#config.parsed;
  }

  get reader(): Reader {
    return this.options.reader ?? "agent";
  }

  /** The same brain as someone else sees it. Code that an agent calls takes the user's view only to write silently. */
  seenBy(reader: Reader): Brain {
    if (reader === this.reader) return this;
    if (!this.#otherView) {
      // One watcher is enough for a server, which seldom needs the other view.
      const { now, onProgress } = this.options;
      this.#otherView = new Brain(this.root, this.host, { now, onProgress, reader }, this.git);
      this.#otherView.#otherView = this;
    }
    return this.#otherView;
  }

  /** What this view leaves out. Throws when the list is not valid, so that an agent then reads nothing. */
  get hiding(): Hiding {
    if (this.reader === "user") return NO_HIDING;
    const { config } = this;
    if (this.#hiding?.config !== config) {
      const hiding = new Hiding(this.root, readHiddenList(config), [CONFIG_FILE, ...generatedPaths(config)]);
      this.#hiding = { config, hiding };
    }
    return this.#hiding.hiding;
  }

  /** The check for every path that a caller names. A hidden file or folder is missing. */
  locate(requested: string): Located {
    const { hiding } = this;
    return locate(this.root, requested, (path) => hiding.hides(path));
  }

  /** This machine's own folder in the brain, made again whenever it is found deleted. */
  get stateDir(): string {
    return stateDirOf(this.root);
  }

  /** Who starts a second thread for a large job. A server does without, since one adds 30 MiB to its memory. */
  get threads(): ThreadService | undefined {
    return this.isServed ? undefined : this.host.launcher.thread;
  }

  /** True in a server, which outlives each call. */
  get isServed(): boolean {
    return this.options.watch ?? false;
  }

  now(): Date {
    return this.options.now?.() ?? new Date();
  }

  today(): Day {
    return today(this.now());
  }

  /** The index, as fresh as the disk. */
  async index(): Promise<NoteIndex> {
    const index = this.#openIndex();
    if (this.#speculating) return index;
    const scan = this.#pendingScan;
    this.#pendingScan = undefined;
    await index.refresh(await scan);
    return index;
  }

  /** For a hook, which has no time to look at every file, and refreshes the part that it reads. */
  indexAsItStands(): NoteIndex {
    return this.#openIndex();
  }

  /**
   * Runs work that only reads. While the directory scan is still under way, it runs on the index as it stands, and that
   * result holds if the index then proves to have been fresh. Otherwise it runs again.
   */
  async reading<Result extends object>(work: () => Promise<Result>): Promise<Result> {
    if (!this.#pendingScan) return await work();
    const index = this.#openIndex();
    const revision = index.revision();
    if (!revision) return await work();

    this.#speculating = true;
    const [early] = await Promise.allSettled([work()]);
    this.#speculating = false;
    // A failure may come from stale rows. If it does not, the second run throws it again.
    if (early.status === "fulfilled") {
      const refreshed = await this.index();
      if (refreshed.revision() === revision) return early.value;
    }
    return await work();
  }

  /** Opens it again when the configuration has changed which files are notes, or are hidden. */
  #openIndex(): NoteIndex {
    const { config, root, stateDir, threads, hiding } = this;
    const { watch = false, onProgress } = this.options;
    const generated = [...generatedPaths(config), ...config.scaffold];
    const scope = { noteDirs: config.noteDirs, generated, hiding: hiding.isEmpty ? undefined : hiding };
    const scopeKey = JSON.stringify([scope.noteDirs, generated, hiding.signature]);
    if (this.#index?.scope !== scopeKey) {
      this.#index?.index.close();
      this.#index = { scope: scopeKey, index: new NoteIndex({ root, stateDir, scope, watch, onProgress, threads }) };
    }
    return this.#index.index;
  }

  /** The commits and their trailers, as fresh as HEAD. Needs a profile that may run git. */
  async history(): Promise<History> {
    const { History } = await import("../history/history.ts");
    const { hiding } = this;
    const concealment = hiding.isEmpty ? undefined : { hiding, files: (await this.index()).filesByVisibility() };
    this.#history ??= new History(this);
    await this.#history.refresh(concealment);
    return this.#history;
  }

  markStale(paths: string[]): void {
    for (const view of this.#views()) view.#index?.index.markStale(paths);
  }

  /** Runs `work` as the brain's only writer among all processes. Not re-entrant. */
  withWriteLock<Value>(work: () => Promise<Value>): Promise<Value> {
    return withFileLock(`${this.stateDir}/writer`, work);
  }

  /** Returns once the writes that this process has begun are over. */
  settled(): Promise<unknown> {
    return lockQueue(`${this.root}/${STATE_DIR}/writer`);
  }

  close(): void {
    for (const view of this.#views()) {
      view.#index?.index.close();
      view.#history?.close();
      view.#index = undefined;
      view.#history = undefined;
    }
  }

  #views(): Brain[] {
    return this.#otherView ? [this, this.#otherView] : [this];
  }
}
