import { isFileSystemError, readText, statOf } from "../../base/files.ts";
import { Git } from "../../base/git/git.ts";
import type { Host } from "../../base/host.ts";
import { lockQueue, withFileLock } from "../../base/lock.ts";
import { Problem } from "../../base/problem.ts";
import type { ThreadService } from "../../base/thread.ts";
import { type BrainConfig, generatedPaths, parseConfig } from "../../formats/config/brain_config.ts";
import { type Day, today } from "../../formats/notes/mod.ts";
import { CONFIG_FILE, STATE_DIR } from "../../formats/paths/layout.ts";
import type { Gate } from "../../formats/providers/consent.ts";
import type { History } from "../history/history.ts";
import type { FolderListing } from "../index/directory_scan.ts";
import type { NoteIndex } from "../index/mod.ts";

export type BrainHost = Host<{ thread: ThreadService; llm: Gate }>;

export interface BrainOptions {
  /** True in servers, which watch the folder rather than walk it for each call. */
  watch?: boolean;
  onProgress?(done: number, total: number): void;
  /** A directory scan that another thread is making, which spares the first refresh its own. */
  directoryScan?: Promise<FolderListing[]>;
  now?(): Date;
}

/** One brain on this machine. Opening it costs nothing: the index and the history load when first asked for. */
export class Brain {
  readonly git: Git;
  #config?: { text: string; parsed: BrainConfig };
  #index?: { scope: string; index: NoteIndex };
  #history?: History;
  #pendingScan?: Promise<FolderListing[]>;
  #speculating = false;

  /** `root` is a real path, with no symbolic link in it. */
  constructor(readonly root: string, readonly host: BrainHost, private readonly options: BrainOptions = {}) {
    this.git = new Git(root, host);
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

  /** This machine's own folder in the brain, made again whenever it is found deleted. */
  get stateDir(): string {
    const folder = `${this.root}/${STATE_DIR}`;
    if (statOf(folder)?.isSymlink) {
      throw new Problem("unsafe_path", `${STATE_DIR} is a symbolic link.`, "Delete the link; no note is lost.");
    }
    if (!statOf(`${folder}/.gitignore`)?.size) {
      try {
        Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
        Deno.writeTextFileSync(`${folder}/.gitignore`, "*\n");
      } catch (error) {
        // A read-only brain can still be read. A write fails later, and names the cause.
        if (!isFileSystemError(error)) throw error;
      }
    }
    return folder;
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
    const index = await this.#openIndex();
    if (this.#speculating) return index;
    const scan = this.#pendingScan;
    this.#pendingScan = undefined;
    await index.refresh(await scan);
    return index;
  }

  /**
   * Runs work that only reads. While the directory scan is still under way, it runs on the index as it stands, and that
   * result holds if the index then proves to have been fresh. Otherwise it runs again.
   */
  async reading<Result extends object>(work: () => Promise<Result>): Promise<Result> {
    if (!this.#pendingScan) return await work();
    const index = await this.#openIndex();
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

  /** Opens it again when the configuration has changed which files are notes. */
  async #openIndex(): Promise<NoteIndex> {
    const { NoteIndex } = await import("../index/mod.ts");
    const { config, root, stateDir, threads } = this;
    const { watch = false, onProgress } = this.options;
    const scope = { noteDirs: config.noteDirs, generated: [...generatedPaths(config), ...config.scaffold] };
    const scopeKey = JSON.stringify(scope);
    if (this.#index?.scope !== scopeKey) {
      this.#index?.index.close();
      this.#index = { scope: scopeKey, index: new NoteIndex({ root, stateDir, scope, watch, onProgress, threads }) };
    }
    return this.#index.index;
  }

  /** The commits and their trailers, as fresh as HEAD. Needs a profile that may run git. */
  async history(): Promise<History> {
    const { History } = await import("../history/history.ts");
    this.#history ??= new History(this);
    await this.#history.refresh();
    return this.#history;
  }

  markStale(paths: string[]): void {
    this.#index?.index.markStale(paths);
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
    this.#index?.index.close();
    this.#history?.close();
    this.#index = undefined;
    this.#history = undefined;
  }
}
