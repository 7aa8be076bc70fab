import { isFileSystemError } from "../../base/files.ts";
import { warn } from "../../base/warn.ts";
import { isHidden } from "./_paths.ts";
import { tryStat } from "./file_stats.ts";

const MARKER_WAIT_MS = 500;
const MAX_PENDING_PATHS = 20_000;

interface Marker {
  name: string;
  /** The streams that have yet to report it. */
  waitingFor: Set<Deno.FsWatcher>;
  onArrival(): void;
}

/**
 * Tells a server which paths changed, so that it need not look at every file on every call.
 *
 * Events come late, so `changes` first makes a marker file and waits for that file's event: all earlier ones have then
 * arrived. The root is watched apart from its folders, so that the churn in `.git` and in the index is never seen.
 *
 * The runtime opens each path that it reports, and so stalls on a named pipe. Starting or closing a stream would then
 * block for ever, so neither is done while a marker is overdue.
 */
export class Watcher {
  readonly #root: string;
  readonly #markers: string;
  readonly #topFolders: Set<string>;
  readonly #streams: Deno.FsWatcher[] = [];
  readonly #reads: Promise<void>[] = [];
  #changed = new Set<string>();
  #lostEvents = false;
  #marker?: Marker;

  /** Throws where the system cannot watch. */
  constructor(root: string, stateDir: string) {
    this.#root = Deno.realPathSync(root);
    Deno.mkdirSync(`${stateDir}/watch`, { recursive: true });
    this.#markers = Deno.realPathSync(`${stateDir}/watch`);
    try {
      this.#listen([this.#root], false);
      const entries = [...Deno.readDirSync(root)].filter((entry) => entry.isDirectory && !entry.name.startsWith("."));
      this.#topFolders = new Set(entries.map((entry) => entry.name));
      this.#listen(entries.map((entry) => `${this.#root}/${entry.name}`), true);
    } catch (error) {
      this.#closeStreams();
      throw error;
    }
  }

  /** The paths touched since the last call; `late` when that cannot be told now, `ended` when it never can again. */
  async changes(): Promise<string[] | "late" | "ended"> {
    const outcome = await this.#waitForMarker();
    if (outcome === "late") return outcome;
    const changed = [...this.#changed];
    this.#changed = new Set();
    // A top folder that came or went needs streams of its own, so it takes a new watcher.
    const isComplete = outcome === "ready" && !this.#lostEvents && !changed.some((path) => this.#isTopFolder(path));
    if (isComplete) return changed;
    await this.#closeStreams();
    return "ended";
  }

  async close(): Promise<void> {
    const outcome = await this.#waitForMarker();
    if (outcome !== "late") await this.#closeStreams();
  }

  /** Until a stream's last read has ended, the runtime takes its paths as watched, even ones deleted and made anew. */
  async #closeStreams(): Promise<void> {
    for (const stream of this.#streams.splice(0)) stream.close();
    await Promise.all(this.#reads);
  }

  #isTopFolder(path: string): boolean {
    if (path.includes("/")) return false;
    return this.#topFolders.has(path) || tryStat(`${this.#root}/${path}`)?.isDirectory === true;
  }

  #waitForMarker(): Promise<"ready" | "late" | "ended"> {
    if (this.#marker?.waitingFor.size) return Promise.resolve("late");
    const name = crypto.randomUUID();
    try {
      Deno.openSync(`${this.#markers}/${name}`, { write: true, createNew: true }).close();
      Deno.removeSync(`${this.#markers}/${name}`);
    } catch (error) {
      // The state folder may be deleted at any time. The next watcher makes it again.
      if (isFileSystemError(error)) return Promise.resolve("ended");
      throw error;
    }
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve("late"), MARKER_WAIT_MS);
      const onArrival = (): void => {
        clearTimeout(timer);
        resolve("ready");
      };
      this.#marker = { name, waitingFor: new Set(this.#streams), onArrival };
    });
  }

  #listen(paths: string[], recursive: boolean): void {
    const stream = Deno.watchFs([this.#markers, ...paths], { recursive });
    this.#streams.push(stream);
    this.#reads.push(this.#readEvents(stream));
  }

  async #readEvents(stream: Deno.FsWatcher): Promise<void> {
    try {
      for await (const event of stream) {
        if (event.flag === "rescan" || this.#changed.size > MAX_PENDING_PATHS) {
          this.#onLostEvents(stream);
          continue;
        }
        for (const path of event.paths) this.#onEvent(path, stream);
      }
    } catch (error) {
      // A folder can go before the system has begun to watch it. Whatever the cause, a full scan follows.
      if (!isFileSystemError(error)) warn("Watching the brain for changes failed", error);
      this.#onLostEvents(stream);
    }
  }

  /** The marker's event may be among those lost, so it is not waited for. */
  #onLostEvents(stream: Deno.FsWatcher): void {
    this.#lostEvents = true;
    this.#stopWaitingFor(stream);
  }

  #stopWaitingFor(stream: Deno.FsWatcher): void {
    const marker = this.#marker;
    if (!marker?.waitingFor.has(stream)) return;
    marker.waitingFor.delete(stream);
    if (marker.waitingFor.size === 0) marker.onArrival();
  }

  #onEvent(absolute: string, stream: Deno.FsWatcher): void {
    if (this.#marker && absolute.endsWith(this.#marker.name)) return this.#stopWaitingFor(stream);
    if (absolute === this.#root || absolute === this.#markers) return this.#onLostEvents(stream);
    if (!absolute.startsWith(this.#root) || absolute.startsWith(this.#markers)) return;
    const relative = absolute.slice(this.#root.length + 1);
    const path = Deno.build.os === "windows" ? relative.replaceAll("\\", "/") : relative;
    if (!isHidden(path)) this.#changed.add(path);
  }
}
