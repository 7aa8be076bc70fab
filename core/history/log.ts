import type { Git } from "../git/git.ts";
import { readMessage } from "../write/message.ts";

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

/** No operation deletes a note, so one file gone and one new is a move, even where git finds them too unlike. */
function withMovePaired(changes: LoggedChange[]): LoggedChange[] {
  const [gone, added] = [changes.filter(({ after }) => !after), changes.filter(({ before }) => !before)];
  if (gone.length !== 1 || added.length !== 1) return changes;
  const moved = { ...added[0], from: gone[0].path, before: gone[0].before };
  return [moved, ...changes.filter(({ before, after }) => before && after)];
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
      changes: op && client !== "manual" ? withMovePaired(changes) : changes,
    });
  }
  return commits;
}
