import { lstat } from "./survey.ts";

const MARKER_WAIT_MS = 500;
const MOST_PENDING_PATHS = 20_000;

interface Marker {
  name: string;
  /** The streams that have yet to report it. */
  silent: Set<Deno.FsWatcher>;
  arrived(): void;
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
  readonly #folders: Set<string>;
  readonly #streams: Deno.FsWatcher[] = [];
  readonly #reads: Promise<void>[] = [];
  #changed = new Set<string>();
  #incomplete = false;
  #marker?: Marker;

  /** Throws where the system cannot watch. */
  constructor(root: string, stateDir: string) {
    this.#root = Deno.realPathSync(root);
    Deno.mkdirSync(`${stateDir}/watch`, { recursive: true });
    this.#markers = Deno.realPathSync(`${stateDir}/watch`);
    try {
      this.#listen([this.#root], false);
      const entries = [...Deno.readDirSync(root)].filter((entry) => entry.isDirectory && !entry.name.startsWith("."));
      this.#folders = new Set(entries.map((entry) => entry.name));
      this.#listen(entries.map((entry) => `${this.#root}/${entry.name}`), true);
    } catch (error) {
      this.#closeStreams();
      throw error;
    }
  }

  /** The paths touched since the last call; `late` when that cannot be told now, `ended` when it never can again. */
  async changes(): Promise<string[] | "late" | "ended"> {
    const outcome = await this.#catchUp();
    if (outcome === "late") return outcome;
    const changed = [...this.#changed];
    this.#changed = new Set();
    if (outcome === "ready" && !this.#incomplete && !changed.some((path) => this.#isTopFolder(path))) return changed;
    await this.#closeStreams();
    return "ended";
  }

  async close(): Promise<void> {
    if (await this.#catchUp() !== "late") await this.#closeStreams();
  }

  /** Until a stream's last read has ended, the runtime takes its paths as watched, even ones deleted and made anew. */
  async #closeStreams(): Promise<void> {
    for (const stream of this.#streams.splice(0)) stream.close();
    await Promise.all(this.#reads);
  }

  #isTopFolder(path: string): boolean {
    return !path.includes("/") && (this.#folders.has(path) || lstat(`${this.#root}/${path}`)?.isDirectory === true);
  }

  #catchUp(): Promise<"ready" | "late" | "ended"> {
    if (this.#marker?.silent.size) return Promise.resolve("late");
    const name = crypto.randomUUID();
    try {
      Deno.openSync(`${this.#markers}/${name}`, { write: true, createNew: true }).close();
      Deno.removeSync(`${this.#markers}/${name}`);
    } catch {
      return Promise.resolve("ended");
    }
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve("late"), MARKER_WAIT_MS);
      const arrived = (): void => {
        clearTimeout(timer);
        resolve("ready");
      };
      this.#marker = { name, silent: new Set(this.#streams), arrived };
    });
  }

  #listen(paths: string[], recursive: boolean): void {
    const stream = Deno.watchFs([this.#markers, ...paths], { recursive });
    this.#streams.push(stream);
    this.#reads.push(this.#follow(stream).catch(() => this.#giveUp(stream)));
  }

  async #follow(stream: Deno.FsWatcher): Promise<void> {
    for await (const event of stream) {
      if (event.flag === "rescan" || this.#changed.size > MOST_PENDING_PATHS) this.#giveUp(stream);
      else for (const path of event.paths) this.#note(path, stream);
    }
  }

  /** Events were lost, and the marker's may be among them. */
  #giveUp(stream: Deno.FsWatcher): void {
    this.#incomplete = true;
    this.#heardFrom(stream);
  }

  #heardFrom(stream: Deno.FsWatcher): void {
    if (this.#marker?.silent.delete(stream) && this.#marker.silent.size === 0) this.#marker.arrived();
  }

  #note(absolute: string, stream: Deno.FsWatcher): void {
    if (this.#marker && absolute.endsWith(this.#marker.name)) this.#heardFrom(stream);
    else if (absolute === this.#root || absolute === this.#markers) this.#giveUp(stream);
    else if (absolute.startsWith(this.#root) && !absolute.startsWith(this.#markers)) {
      const relative = absolute.slice(this.#root.length + 1);
      const path = Deno.build.os === "windows" ? relative.replaceAll("\\", "/") : relative;
      if (!/(^|\/)\./.test(path)) this.#changed.add(path);
    }
  }
}
