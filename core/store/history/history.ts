import type { DatabaseSync, SQLInputValue, SQLOutputValue } from "node:sqlite";
import { deleteDatabase, isCorruption, isSqliteError, openDatabase, prepared } from "../../base/database.ts";
import { statOf } from "../../base/files.ts";
import type { Git } from "../../base/git/git.ts";
import { withFileLock } from "../../base/lock.ts";
import { Problem } from "../../base/problem.ts";
import type { ConcealedHistory, Concealment } from "./concealed.ts";
import { type CommitWithChanges, type LoggedChange, type LoggedCommit, readLog, shallowCommits } from "./log.ts";
import { USER_CLIENTS } from "./trailers.ts";

export type { LoggedChange };

export interface Entry extends LoggedCommit {
  /** Greater for a descendant than for its ancestors. */
  seq: number;
}

/** A change, with the place of its commit. */
type StoredChange = LoggedChange & Pick<Entry, "seq">;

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
const PAGE_SIZE = 50;
/** The first reading of a long history takes minutes. */
const LOCK_WAIT_MS = 600_000;
const COMMIT_TABLES = ["changes", "reverts", "commits"];

export function byAgent({ client }: LoggedCommit): boolean {
  return client !== undefined && !USER_CLIENTS.includes(client);
}

/** `agent:<client>`, or `user` for the CLI, edits by hand and plain git. `unknown` where a shallow clone ends. */
export function actorOf(entry: LoggedCommit): string {
  if (entry.cutOff) return "unknown";
  return byAgent(entry) ? `agent:${entry.client}` : "user";
}

/** With no `ids`, deletes all. */
function deleteCommits(database: DatabaseSync, ids: string[] | undefined): void {
  const among = "WHERE seq IN (SELECT seq FROM main.commits WHERE id IN (SELECT value FROM json_each(?)))";
  for (const table of COMMIT_TABLES) {
    if (!ids) database.exec(`DELETE FROM main.${table}`);
    else if (ids.length > 0) database.prepare(`DELETE FROM main.${table} ${among}`).run(JSON.stringify(ids));
  }
}

function insertCommits(database: DatabaseSync, commits: CommitWithChanges[]): void {
  const addCommit = database.prepare("INSERT INTO main.commits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)");
  const addChange = database.prepare("INSERT INTO main.changes VALUES (?, ?, ?, ?, ?)");
  const addRevert = database.prepare("INSERT INTO reverts VALUES (?, ?)");
  for (const { changes, ...entry } of commits) {
    const { commit, time, op = null, session = null, client = null, approved = null } = entry;
    const seq = addCommit.run(commit, time, op, session, client, approved, JSON.stringify(entry)).lastInsertRowid;
    for (const { path, from = null, before = null, after = null } of changes) {
      addChange.run(seq, path, from, before, after);
    }
    for (const reverted of entry.reverts) addRevert.run(seq, reverted);
  }
}

/** The commits that a reset, a rebase or a squash left behind. Undefined when git no longer knows the old tip. */
async function abandonedCommits(git: Git, tip: string, head: string): Promise<string[] | undefined> {
  const ids = await git.maybe(["rev-list", tip, `^${head}`, "--"]);
  return ids?.split("\n").filter(Boolean);
}

/** The operation log. Git's trailers are the truth; this disposable copy makes a look-up cost the same at any age. */
export class History {
  #database?: DatabaseSync;
  /** Set while anything is hidden from this history's reader. */
  #concealed?: ConcealedHistory;
  #mustConceal = false;

  constructor(private readonly brain: { root: string; stateDir: string; git: Git }) {}

  async refresh(concealment?: Concealment): Promise<void> {
    const path = `${this.brain.stateDir}/history.db`;
    await withFileLock(
      `${this.brain.stateDir}/historian`,
      () => this.#catchUpOrRebuild(path, concealment),
      LOCK_WAIT_MS,
    );
  }

  async #catchUpOrRebuild(path: string, concealment?: Concealment): Promise<void> {
    try {
      await this.#catchUp(path, concealment);
    } catch (error) {
      if (!isSqliteError(error)) throw error;
      // A file that was emptied under this connection gets its tables from the next. A fault of ours is thrown again.
      this.close();
      if (isCorruption(error)) deleteDatabase(path);
      await this.#catchUp(path, concealment);
    }
  }

  async #catchUp(path: string, concealment?: Concealment): Promise<void> {
    const showsAllAgain = this.#concealed && !concealment;
    if (!statOf(path) || showsAllAgain) this.close();
    this.#mustConceal = concealment !== undefined;
    this.#database ??= openDatabase(path, SCHEMA);
    const database = this.#database;
    await this.#readNewCommits(database);
    if (!concealment) return;
    const { conceal } = await import("./concealed.ts");
    this.#concealed = await conceal(database, this.brain.git, concealment);
  }

  async #readNewCommits(database: DatabaseSync): Promise<void> {
    const { git } = this.brain;
    const head = await git.head();
    // A clone that was deepened, or cut shorter, has another history under the same tip.
    const shallowEnds = shallowCommits(git);
    const [lastTip, ...lastEnds] = database.prepare("SELECT id FROM tip").get()?.id?.toString().split(" ") ?? [];
    const tip = lastEnds.join() === shallowEnds.join() ? lastTip : undefined;
    if (head === tip) return;
    // When these cannot be told, the whole log is read again.
    const abandoned = tip && head ? await abandonedCommits(git, tip, head) : undefined;
    const alreadyRead = abandoned ? [`^${tip}`] : [];
    const commits = head ? await readLog(git, [head, ...alreadyRead]) : [];
    database.exec("BEGIN IMMEDIATE");
    try {
      deleteCommits(database, abandoned);
      insertCommits(database, commits);
      database.exec("DELETE FROM tip");
      if (head) database.prepare("INSERT INTO tip VALUES (?)").run([head, ...shallowEnds].join(" "));
      database.exec("COMMIT");
    } catch (error) {
      if (database.isTransaction) database.exec("ROLLBACK");
      throw error;
    }
  }

  #select(sql: string, values: SQLInputValue[]): Record<string, SQLOutputValue>[] {
    if (!this.#database) throw new Error("The history was read before its first refresh.");
    // Another call in a server may be opening the database again.
    if (this.#mustConceal && !this.#concealed) {
      throw new Problem("conflict", "The history is being read.", "Try again.");
    }
    try {
      return prepared(this.#database, sql).all(...values);
    } catch (error) {
      throw isCorruption(error) ? this.#discard() : error;
    }
  }

  /** For damage that a query meets. Reading the log again takes a refresh, which only the next call can make. */
  #discard(): Problem {
    this.close();
    deleteDatabase(`${this.brain.stateDir}/history.db`);
    return new Problem(
      "io_failed",
      ".cabecao/history.db was damaged. It is only a copy, and has been removed.",
      "Try again.",
    );
  }

  #parseEntry(seq: number, json: string): Entry {
    try {
      return { ...JSON.parse(json), seq };
    } catch (error) {
      throw error instanceof SyntaxError ? this.#discard() : error;
    }
  }

  #entries(clause: string, ...values: SQLInputValue[]): Entry[] {
    const rows = this.#select(`SELECT seq, entry FROM commits ${clause}`, values);
    const entries = rows.map(({ seq, entry }) => this.#parseEntry(Number(seq), String(entry)));
    const concealed = this.#concealed;
    if (!concealed) return entries;
    return entries.map((entry) => ({ ...entry, lines: concealed.linesOf(entry, () => this.changesOf(entry)) }));
  }

  #changes(clause: string, ...values: SQLInputValue[]): StoredChange[] {
    return this.#select(`SELECT * FROM changes ${clause}`, values).map((row) => ({
      seq: Number(row.seq),
      path: String(row.path),
      from: row.from?.toString(),
      before: row.before?.toString(),
      after: row.after?.toString(),
    }));
  }

  /** Whether a hidden file has or had this path. */
  hides(path: string): boolean {
    return this.#concealed?.hides(path) ?? false;
  }

  /** Whether the operation changed any hidden file. */
  touchesHidden(op: string): boolean {
    return this.#concealed?.operations.has(op) ?? false;
  }

  /** Whether the commit also changed hidden files, which `changesOf` leaves out. */
  isPartlyHidden({ seq }: Entry): boolean {
    return this.#concealed?.partlyHidden.has(seq) ?? false;
  }

  /** Newest first, read a page at a time. */
  *entries({ session, operations, byAgents, approved }: EntryFilter = {}): Generator<Entry> {
    const conditions = ["(time, seq) < (?, ?)"];
    const values: string[] = [];
    if (session !== undefined) {
      conditions.push("session = ?");
      values.push(session);
    }
    // The plus keeps SQLite on the index by time.
    if (operations) conditions.push("+op IS NOT NULL");
    if (approved) conditions.push("approved IS NOT NULL");
    if (byAgents) conditions.push(`client NOT IN ('${USER_CLIENTS.join("', '")}')`);
    const clause = `WHERE ${conditions.join(" AND ")} ORDER BY time DESC, seq DESC LIMIT ${PAGE_SIZE}`;

    let last = { time: Number.MAX_SAFE_INTEGER, seq: 0 };
    while (true) {
      const page = this.#entries(clause, last.time, last.seq, ...values);
      yield* page;
      if (page.length < PAGE_SIZE) return;
      last = page[PAGE_SIZE - 1];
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
    // Every id with this start sorts before the start and a `g`, the letter after the last hexadecimal digit.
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
  #editsUnderOldName({ from, seq }: StoredChange): StoredChange[] {
    if (from === undefined || statOf(`${this.brain.root}/${from}`)) return [];
    const later = this.#changes("WHERE path = ? AND seq > ? ORDER BY seq DESC", from, seq);
    const areAllEdits = later.every((change) => change.before && change.after && change.from === undefined);
    return areAllEdits ? later : [];
  }

  /** Every change to a file, newest first, back through its renames. */
  *changesTo(path: string): Generator<{ entry: Entry; change: LoggedChange }> {
    let pathThen = path;
    let beforeSeq = Number.MAX_SAFE_INTEGER;
    while (true) {
      const [found] = this.#changes("WHERE path = ? AND seq < ? ORDER BY seq DESC LIMIT 1", pathThen, beforeSeq);
      if (!found) return;
      for (const { seq, ...change } of [...this.#editsUnderOldName(found), found]) {
        const [entry] = this.#entries("WHERE seq = ?", seq);
        yield { entry, change };
      }
      pathThen = found.from ?? pathThen;
      beforeSeq = found.seq;
    }
  }

  /** Where the file that had this path after `entry` is now. */
  pathNow(path: string, { seq }: Entry): string {
    let latest = { path, seq };
    // Another machine may have renamed the file before this edit reached it.
    const [earlierRename] = this.#changes(`WHERE "from" = ? AND seq < ? ORDER BY seq DESC LIMIT 1`, path, seq);
    if (earlierRename && this.#editsUnderOldName(earlierRename).some((edit) => edit.seq === seq)) {
      latest = earlierRename;
    }
    while (true) {
      const [rename] = this.#changes(`WHERE "from" = ? AND seq > ? ORDER BY seq LIMIT 1`, latest.path, latest.seq);
      if (!rename) return latest.path;
      latest = rename;
    }
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
    this.#concealed = undefined;
  }
}
