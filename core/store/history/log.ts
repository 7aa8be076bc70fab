import type { Git } from "../../base/git/git.ts";
import { baseName } from "../../formats/notes/mod.ts";
import { ARCHIVE, liesIn } from "../../formats/paths/layout.ts";
import { readMessage } from "./trailers.ts";

/** What one commit did to one file. `before` and `after` are blob ids. */
export interface LoggedChange {
  path: string;
  /** The earlier path, when git sees a rename. */
  from?: string;
  before?: string;
  after?: string;
}

export interface LoggedCommit {
  commit: string;
  /** Seconds since 1970. */
  time: number;
  author: string;
  merge: boolean;
  /** The body's lines for a commit of ours, else the subject. */
  lines: string[];
  op?: string;
  session?: string;
  machine?: string;
  /** The agent, `cli` or `manual`. Absent in a commit made with plain git. */
  client?: string;
  user?: string;
  approved?: string;
  reverts: string[];
}

const FORMAT = ["%H", "%P", "%at", "%an", "%B"];
const blobOf = (id: string): string | undefined => /^0+$/.test(id) ? undefined : id;

/**
 * No operation deletes a note, so a file that is gone was moved, even where git finds the two too unlike. Among several
 * new files, as a consolidation has, it is the one that a line names, or its namesake in the archive.
 */
function withMovesPaired(changes: LoggedChange[], lines: string[]): LoggedChange[] {
  const gone = changes.filter(({ after }) => !after);
  const added = changes.filter(({ before }) => !before);
  const moves = new Set(lines.flatMap((line) => line.match(/^move \w+: (.+)/)?.[1] ?? []));
  const pairs = new Map<LoggedChange, LoggedChange>();
  for (const old of gone) {
    const fresh = gone.length === 1 && added.length === 1
      ? added[0]
      : added.find(({ path }) =>
        moves.has(`${old.path} to ${path}`) || (liesIn(path, ARCHIVE) && baseName(path) === baseName(old.path))
      );
    if (fresh) pairs.getOrInsert(fresh, old);
  }
  const paired = new Set(pairs.values());
  return changes.filter((change) => !paired.has(change)).map((change) => {
    const old = pairs.get(change);
    return old ? { ...change, from: old.path, before: old.before } : change;
  });
}

/** The commits of a range, parents first. A merge lists no changes: they belong to the commits that it joins. */
export async function readLog(git: Git, range: string[]): Promise<(LoggedCommit & { changes: LoggedChange[] })[]> {
  const fields = await git.records([
    ...["log", "--reverse", "--date-order", "--root", "--raw", "-z", "-M", "--no-abbrev", "--no-show-signature"],
    ...["--no-color", "--encoding=UTF-8", `--format=${FORMAT.join("%x00")}`, ...range, "--"],
  ]);
  const commits = [];
  for (let at = 0; at < fields.length;) {
    const [commit, parents, time, author, message] = fields.slice(at, at += FORMAT.length);
    const changes: LoggedChange[] = [];
    while (/^\n?:/.test(fields[at] ?? "")) {
      const [, , before, after, status] = fields[at++].trim().split(" ");
      const from = status.startsWith("R") ? fields[at++] : undefined;
      changes.push({ path: fields[at++], from, before: blobOf(before), after: blobOf(after) });
    }
    const { lines, trailers } = readMessage(message);
    const [op, session, machine, client, user, approved] = ["op", "session", "machine", "client", "user", "approved"]
      .map((name) => trailers[name]?.[0]);
    const facts = { op, session, machine, client, user, approved, reverts: trailers.reverts ?? [] };
    commits.push({
      commit,
      time: Number(time),
      author,
      merge: parents.includes(" "),
      lines,
      ...facts,
      changes: op && client !== "manual" ? withMovesPaired(changes, lines) : changes,
    });
  }
  return commits;
}
