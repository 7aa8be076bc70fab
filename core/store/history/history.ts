import type { DatabaseSync, SQLInputValue } from "node:sqlite";
import { deleteDatabase, isCorruption, openDatabase } from "../../base/database.ts";
import { statOf } from "../../base/files.ts";
import type { Git } from "../../base/git/git.ts";
import { withFileLock } from "../../base/lock.ts";
import { type LoggedChange, type LoggedCommit, readLog } from "./log.ts";
import { USER_CLIENTS } from "./trailers.ts";

export type { LoggedChange };

export interface Entry extends LoggedCommit {
  /** Greater for a descendant than for its ancestors. */
  seq: number;
}

export interface EntryFilter {
  session?: string;
  /** Only commits with a `Cabecao-Op`. */
  operations?: boolean;
  byAgents?: boolean;
  /** Only those with a `Cabecao-Approved`. */
  approved?: boolean;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS tip (id TEXT);
  CREATE TABLE IF NOT EXISTS commits (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE, time INTEGER, op TEXT, session TEXT, client TEXT, approved TEXT, entry TEXT);
  CREATE TABLE IF NOT EXISTS changes (seq INTEGER, path TEXT, "from" TEXT, before TEXT, after TEXT);
  CREATE TABLE IF NOT EXISTS reverts (seq INTEGER, op TEXT);
  CREATE INDEX IF NOT EXISTS commits_time ON commits (time, seq);
  CREATE INDEX IF NOT EXISTS commits_op ON commits (op);
  CREATE INDEX IF NOT EXISTS commits_session ON commits (session, time, seq);
  CREATE INDEX IF NOT EXISTS changes_seq ON changes (seq);
  CREATE INDEX IF NOT EXISTS changes_path ON changes (path, seq);
  CREATE INDEX IF NOT EXISTS changes_from ON changes ("from", seq) WHERE "from" IS NOT NULL;
  CREATE INDEX IF NOT EXISTS reverts_op ON reverts (op);
`;
const PAGE = 50;

export function byAgent({ client }: LoggedCommit): boolean {
  return client !== undefined && !USER_CLIENTS.includes(client);
}

/** `agent:<client>`, or `user` for the CLI, edits by hand and plain git. */
export function actorOf(entry: LoggedCommit): string {
  return byAgent(entry) ? `agent:${entry.client}` : "user";
}

/** The operation log. Git's trailers are the truth; this disposable copy makes a look-up cost the same at any age. */
export class History {
  #database?: DatabaseSync;

  constructor(private readonly brain: { root: string; stateDir: string; git: Git }) {}

  async refresh(): Promise<void> {
    const path = `${this.brain.stateDir}/history.db`;
    const catchUp = async (): Promise<void> => {
      if (!statOf(path)) this.close();
      await this.#catchUp(this.#database ??= openDatabase(path, SCHEMA));
    };
    const catchUpOrRebuild = (): Promise<void> =>
      catchUp().catch((error) => {
        if (!isCorruption(error)) throw error;
        this.close();
        deleteDatabase(path);
        return catchUp();
      });
    await withFileLock(`${this.brain.stateDir}/historian`, catchUpOrRebuild, 600_000);
  }

  async #catchUp(database: DatabaseSync): Promise<void> {
    const { git } = this.brain;
    const head = await git.head();
    const tip = database.prepare("SELECT id FROM tip").get()?.id as string | undefined;
    if (head === tip) return;
    // Commits that a reset, a rebase or a squash left behind. Undefined when git no longer knows the old tip.
    const gone = tip && head && await git.maybe(["rev-list", tip, `^${head}`, "--"]);
    const commits = head ? await readLog(git, gone === undefined ? [head] : [head, `^${tip}`]) : [];
    database.exec("BEGIN IMMEDIATE");
    try {
      const among = "WHERE seq IN (SELECT seq FROM commits WHERE id IN (SELECT value FROM json_each(?)))";
      for (const table of ["changes", "reverts", "commits"]) {
        if (gone === undefined) database.exec(`DELETE FROM ${table}`);
        else if (gone) database.prepare(`DELETE FROM ${table} ${among}`).run(JSON.stringify(gone.split("\n")));
      }
      const addCommit = database.prepare("INSERT INTO commits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)");
      const addChange = database.prepare("INSERT INTO changes VALUES (?, ?, ?, ?, ?)");
      const addRevert = database.prepare("INSERT INTO reverts VALUES (?, ?)");
      for (const { changes, ...entry } of commits) {
        const optional = [entry.op, entry.session, entry.client, entry.approved].map((value) => value ?? null);
        const seq = addCommit.run(entry.commit, entry.time, ...optional, JSON.stringify(entry)).lastInsertRowid;
        for (const { path, from = null, before = null, after = null } of changes) {
          addChange.run(seq, path, from, before, after);
        }
        for (const op of entry.reverts) addRevert.run(seq, op);
      }
      database.exec("DELETE FROM tip");
      if (head) database.prepare("INSERT INTO tip VALUES (?)").run(head);
      database.exec("COMMIT");
    } catch (error) {
      if (database.isTransaction) database.exec("ROLLBACK");
      throw error;
    }
  }

  #entries(clause: string, ...values: SQLInputValue[]): Entry[] {
    return this.#database!.prepare(`SELECT seq, entry FROM commits ${clause}`).all(...values)
      .map(({ seq, entry }) => ({ ...JSON.parse(String(entry)), seq }));
  }

  #changes(clause: string, ...values: SQLInputValue[]): (LoggedChange & { seq: number })[] {
    return this.#database!.prepare(`SELECT * FROM changes ${clause}`).all(...values).map((row) => {
      const [from, before, after] = [row.from, row.before, row.after].map((value) => value?.toString());
      return { seq: Number(row.seq), path: String(row.path), from, before, after };
    });
  }

  /** Newest first, read a page at a time. */
  *entries({ session, operations, byAgents, approved }: EntryFilter = {}): Generator<Entry> {
    const conditions = [
      "(time, seq) < (?, ?)",
      session !== undefined && "session = ?",
      operations && "+op IS NOT NULL",
      approved && "approved IS NOT NULL",
      byAgents && `client NOT IN ('${USER_CLIENTS.join("', '")}')`,
    ].filter(Boolean).join(" AND ");
    for (let last = { time: Number.MAX_SAFE_INTEGER, seq: 0 };;) {
      const values = [last.time, last.seq, ...session === undefined ? [] : [session]];
      const page = this.#entries(`WHERE ${conditions} ORDER BY time DESC, seq DESC LIMIT ${PAGE}`, ...values);
      yield* page;
      if (page.length < PAGE) return;
      last = page[PAGE - 1];
    }
  }

  /** By operation id, or by commit id or its start. */
  find(reference: string): Entry | undefined {
    const [operation] = this.#entries(
      "WHERE op IN (?, ?) ORDER BY +seq DESC LIMIT 1",
      reference,
      reference.toUpperCase(),
    );
    if (operation || !/^[0-9a-f]{6,64}$/i.test(reference)) return operation;
    const start = reference.toLowerCase();
    const commits = this.#entries("WHERE id >= ? AND id < ? LIMIT 2", start, `${start}g`);
    return commits.length === 1 ? commits[0] : undefined;
  }

  changesOf({ seq }: Entry): LoggedChange[] {
    return this.#changes("WHERE seq = ?", seq).map(({ seq: _seq, ...change }) => change);
  }

  /** True when an undo took it back, and that undo was not itself undone. */
  isUndone({ op, seq }: Entry): boolean {
    if (op === undefined) return false;
    return this.#entries("WHERE seq IN (SELECT seq FROM reverts WHERE op = ? AND seq > ?)", op, seq)
      .some((undo) => !this.isUndone(undo));
  }

  /** Edits under a name that another machine had just given up, newest first. The merge took them to the new name. */
  #editsBehind({ from, seq }: LoggedChange & { seq: number }): (LoggedChange & { seq: number })[] {
    if (from === undefined || statOf(`${this.brain.root}/${from}`)) return [];
    const later = this.#changes("WHERE path = ? AND seq > ? ORDER BY seq DESC", from, seq);
    return later.every((change) => change.before && change.after && change.from === undefined) ? later : [];
  }

  /** Every change to a file, newest first, back through its renames. */
  *changesTo(path: string): Generator<{ entry: Entry; change: LoggedChange }> {
    for (let before = Number.MAX_SAFE_INTEGER;;) {
      const [found] = this.#changes("WHERE path = ? AND seq < ? ORDER BY seq DESC LIMIT 1", path, before);
      if (!found) return;
      for (const { seq, ...change } of [...this.#editsBehind(found), found]) {
        yield { entry: this.#entries("WHERE seq = ?", seq)[0], change };
      }
      [path, before] = [found.from ?? path, found.seq];
    }
  }

  /** Where the file that had this path after `entry` is now. */
  pathNow(path: string, { seq }: Entry): string {
    const [missed] = this.#changes(`WHERE "from" = ? AND seq < ? ORDER BY seq DESC LIMIT 1`, path, seq);
    if (missed && this.#editsBehind(missed).some((edit) => edit.seq === seq)) [path, seq] = [missed.path, missed.seq];
    for (;;) {
      const [rename] = this.#changes(`WHERE "from" = ? AND seq > ? ORDER BY seq LIMIT 1`, path, seq);
      if (!rename) return path;
      [path, seq] = [rename.path, rename.seq];
    }
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
  }
}
