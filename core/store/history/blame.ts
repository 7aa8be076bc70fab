import { decode, parentOf, statOf } from "../../base/files.ts";
import { filtersOn } from "../../base/git/filters.ts";
import { type Git, gitProblem } from "../../base/git/git.ts";
import { Problem } from "../../base/problem.ts";
import { conflictOf } from "../../formats/notes/mod.ts";
import { authorsOfFiltered } from "./blame_filtered.ts";
import { actorOf, type Entry, type History } from "./history.ts";

export interface BlamedLine {
  line: number;
  text: string;
  actor: string;
  /** Null for a line that is not committed yet. */
  commit: string | null;
  op: string | null;
  time: string | null;
}

interface AuthoredLine {
  text: string;
  entry?: Entry;
  /** The file's path in that commit. */
  path: string;
}

const MAX_TRACE_DEPTH = 8;
/** A list of commits to ignore would give an agent's lines to someone else, and a missing one makes git fail. */
const BLAME = ["blame", "--line-porcelain", "--no-textconv", "--no-ignore-revs-file"];
const NOT_COMMITTED = /no such path|no such ref: HEAD|bad revision/;

/** One line of `git blame --line-porcelain`: its commit, its file and its text. */
const PORCELAIN_LINE = /(?:^|\n)([0-9a-f]{40,64}) \d+ \d+[^]*?\nfilename ([^\n]*)\n\t([^\n]*)/g;

/** An undo, a merge and the settling of a conflict write nothing of their own. These are where their lines come from. */
function sourcesOf(history: History, entry: Entry, path: string): { path: string; revision: string }[] {
  const { commit, merge, reverts } = entry;
  if (merge) return [{ path: conflictOf(path) ?? path, revision: `${commit}^1` }, { path, revision: `${commit}^2` }];
  const [oldestUndone] = reverts.flatMap((op) => history.find(op) ?? []).sort((a, b) => a.seq - b.seq);
  if (oldestUndone) return [{ path, revision: `${oldestUndone.commit}^` }];
  const removedCopies = history.changesOf(entry).filter((change) => !change.after && conflictOf(change.path) === path);
  return removedCopies.map((copy) => ({ path: copy.path, revision: `${commit}^` }));
}

function parseBlame(report: string, history: History, path: string): AuthoredLine[] {
  const entries = new Map<string, Entry | undefined>();
  return [...report.matchAll(PORCELAIN_LINE)].map(([, commit, file, text]) => ({
    text: text.replace(/\r$/, ""),
    entry: entries.getOrInsertComputed(commit, () => history.find(commit)),
    // Git quotes and escapes an unusual name.
    path: file.startsWith('"') ? path : file,
  }));
}

function cannotTell(path: string, why: string, nextStep: string): Problem {
  return new Problem("git_failed", `Who wrote ${path} cannot be told: ${why}`, nextStep);
}

function requireOwnFile({ root }: Git, path: string): void {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    if (!statOf(`${root}/${folder}/.git`)) continue;
    throw cannotTell(path, `${folder} is a git repository of its own.`, "Run `git blame` there.");
  }
}

/** With no `revision`, the file on disk. Undefined when git does not have the file. */
async function authorsAt(
  git: Git,
  history: History,
  path: string,
  revision?: string,
  depth: number = 0,
): Promise<AuthoredLine[] | undefined> {
  const revisions = revision === undefined ? [] : [revision];
  const { code, stdout, stderr } = await git.attempt([...BLAME, ...revisions, "--", path]);
  if (code !== 0 && NOT_COMMITTED.test(stderr)) return undefined;
  if (code !== 0) throw cannotTell(path, gitProblem(BLAME, stderr).message, "Run `git fsck` in the brain.");
  const lines = parseBlame(decode(stdout), history, path);
  if (depth >= MAX_TRACE_DEPTH) return lines;
  for (const [entry, itsLines] of Map.groupBy(lines, (line) => line.entry)) {
    if (!entry) continue;
    for (const source of sourcesOf(history, entry, itsLines[0].path)) {
      const earlier = await authorsAt(git, history, source.path, source.revision, depth + 1);
      const authorByText = new Map(earlier?.map((line) => [line.text, line.entry]));
      for (const line of itsLines) {
        if (line.entry === entry) line.entry = authorByText.get(line.text) ?? entry;
      }
    }
  }
  return lines;
}

function uncommittedLines(path: string, text: string): AuthoredLine[] {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return lines.map((line) => ({ text: line, path }));
}

async function isOrWasFiltered(git: Git, history: History, path: string): Promise<boolean> {
  const earlierPaths = history.changesTo(path).map(({ change }) => change.path);
  const filters = await filtersOn(git, [path, ...earlierPaths]);
  return filters.size > 0;
}

/** Who wrote each line of a note as it is on disk. `text` serves for a note that git does not have yet. */
export async function blame(git: Git, history: History, path: string, text: string): Promise<BlamedLine[]> {
  requireOwnFile(git, path);
  const lines = await isOrWasFiltered(git, history, path)
    ? await authorsOfFiltered(git, history, path, text)
    : await authorsAt(git, history, path) ?? uncommittedLines(path, text);
  return lines.map(({ text, entry }, at) => ({
    line: at + 1,
    text,
    actor: entry ? actorOf(entry) : "user",
    commit: entry?.commit ?? null,
    op: entry?.op ?? null,
    time: entry ? new Date(entry.time * 1000).toISOString() : null,
  }));
}
