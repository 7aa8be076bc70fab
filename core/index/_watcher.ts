const MARKER_WAIT_MS = 500;
const MOST_PENDING_PATHS = 20_000;

/**
 * Tells a server which paths changed, so that it need not look at every file on every call.
 *
 * Events come late, so `changes` first makes a marker file and waits for that file's event: all earlier ones have then
 * arrived. The root is watched apart from its folders so that the churn in `.git` is never seen.
 */
export class Watcher {
  /** True once a marker's event has failed to come. */
  silent = false;
  readonly #root: string;
  readonly #markers: string;
  readonly #folders: Set<string>;
  readonly #streams: Deno.FsWatcher[] = [];
  #changed = new Set<string>();
  #lost = false;
  #awaited?: { marker: string; streams: Set<Deno.FsWatcher>; arrived: () => void };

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
      this.close();
      throw error;
    }
  }

  /** The paths touched since the last call, or nothing when this watcher can no longer tell and must be replaced. */
  async changes(): Promise<string[] | undefined> {
    if (this.#lost || !await this.#caughtUp() || this.#lost) return undefined;
    const changed = [...this.#changed];
    this.#changed = new Set();
    return changed.some((path) => !path.includes("/") && this.#isTopFolder(path)) ? undefined : changed;
  }

  close(): void {
    this.#lost = true;
    for (const stream of this.#streams.splice(0)) stream.close();
  }

  #isTopFolder(name: string): boolean {
    try {
      return this.#folders.has(name) || Deno.lstatSync(`${this.#root}/${name}`).isDirectory;
    } catch {
      return false;
    }
  }

  #caughtUp(): Promise<boolean> {
    const marker = crypto.randomUUID();
    try {
      Deno.openSync(`${this.#markers}/${marker}`, { write: true, createNew: true }).close();
      Deno.removeSync(`${this.#markers}/${marker}`);
    } catch {
      return Promise.resolve(false);
    }
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.silent = true;
        resolve(false);
      }, MARKER_WAIT_MS);
      const arrived = (): void => {
        clearTimeout(timer);
        resolve(true);
      };
      this.#awaited = { marker, streams: new Set(this.#streams), arrived };
    });
  }

  #listen(paths: string[], recursive: boolean): void {
    const stream = Deno.watchFs([...paths, this.#markers], { recursive });
    this.#streams.push(stream);
    const lose = (): void => {
      this.#lost = true;
      this.#awaited?.arrived();
    };
    (async () => {
      for await (const event of stream) {
        if (event.flag === "rescan" || this.#changed.size > MOST_PENDING_PATHS) return;
        for (const path of event.paths) this.#note(path, stream);
      }
    })().then(() => this.#forget(stream), () => this.#forget(stream)).then(lose);
  }

  /** Leaving the loop has closed the stream already. */
  #forget(stream: Deno.FsWatcher): void {
    if (this.#streams.includes(stream)) this.#streams.splice(this.#streams.indexOf(stream), 1);
  }

  #note(absolute: string, stream: Deno.FsWatcher): void {
    const awaited = this.#awaited;
    if (awaited && absolute.endsWith(awaited.marker)) {
      if (awaited.streams.delete(stream) && awaited.streams.size === 0) awaited.arrived();
    } else if (absolute === this.#root) this.#lost = true;
    else if (absolute.startsWith(this.#root) && !absolute.startsWith(this.#markers)) {
      const relative = absolute.slice(this.#root.length + 1);
      const path = Deno.build.os === "windows" ? relative.replaceAll("\\", "/") : relative;
      if (!/(^|\/)\./.test(path)) this.#changed.add(path);
    }
  }
}
