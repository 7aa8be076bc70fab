import { isFileSystemError } from "../../base/files.ts";
import { warn } from "../../base/warn.ts";
import { remedyFor } from "./_damage.ts";
import { Database } from "./_database.ts";
import { tryStat } from "./file_stats.ts";

/** The connection to an index's file: it follows a replaced file, deletes a damaged one, or does without. */
export class IndexFile {
  /** Set when the file cannot be used, and from then on the index lives in memory. */
  inMemory = false;
  #database?: Database;
  #inode?: number | null;

  constructor(readonly path: string, private readonly onClose: () => void) {}

  /** The open connection, if any, with no look at the disk. */
  get database(): Database | undefined {
    return this.#database;
  }

  open(): Database {
    if (this.inMemory) {
      this.#database ??= new Database(":memory:");
      return this.#database;
    }
    const stats = tryStat(this.path);
    if (this.#database && stats?.ino === this.#inode) return this.#database;
    this.close();
    try {
      if (stats && !stats.isFile) Deno.removeSync(this.path, { recursive: true });
      this.#database = new Database(this.path);
    } catch (error) {
      if (remedyFor(error)) throw error;
      // A brain that cannot be written to is expected, and can still be searched.
      if (!isFileSystemError(error)) warn("The index could not be opened, so it is kept in memory", error);
      this.inMemory = true;
      return this.open();
    }
    this.#inode = tryStat(this.path)?.ino;
    return this.#database;
  }

  /** Applies the error's remedy, or throws it when it has none. */
  recover(error: unknown): void {
    const remedy = remedyFor(error, this.#database);
    if (!remedy) throw error;
    if (remedy === "wait") return;
    const wasReplaced = this.#database && tryStat(this.path)?.ino !== this.#inode;
    this.close();
    if (wasReplaced || this.inMemory) return;
    if (remedy === "memory") this.inMemory = true;
    else this.#deleteFiles();
  }

  #deleteFiles(): void {
    try {
      for (const file of [`${this.path}-wal`, `${this.path}-shm`, this.path]) {
        if (tryStat(file)) Deno.removeSync(file);
      }
    } catch (error) {
      // Another process is making the same repair.
      if (error instanceof Deno.errors.NotFound) return;
      // The damaged file cannot be replaced: the brain is read-only, or Windows has it open elsewhere.
      if (!isFileSystemError(error)) throw error;
      this.inMemory = true;
    }
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
    this.onClose();
  }
}
