// Reads commits, their trailers and their changes from `git log`.
import { readText } from "../../base/files.ts";
import type { Git } from "../../base/git/git.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import { baseName, folderOf } from "../../formats/notes/names.ts";
import { ARCHIVE, isInFolder } from "../../formats/paths/layout.ts";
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
  /** A shallow clone ends here, so the commit seems to add every file, and who wrote those is not known. */
  cutOff?: true;
}

export interface CommitWithChanges extends LoggedCommit {
  changes: LoggedChange[];
}

/** Id, parents, author's time, author's name and message. */
const FORMAT = ["%H", "%P", "%at", "%an", "%B"];

const LOG_OPTIONS = [
  "--reverse",
  "--date-order",
  "--root",
  "--raw",
  "-z",
  "-M",
  "--no-abbrev",
  "--no-show-signature",
  "--no-color",
  "--encoding=UTF-8",
  `--format=${FORMAT.join("%x00")}`,
];

/** Git gives zeros for the side on which a file is absent. */
function blobOf(id: string): string | undefined {
  return /^0+$/.test(id) ? undefined : id;
}

/** The folder that all the paths lie in, with its final slash. */
function sharedFolder(paths: string[]): string {
  let folder = folderOf(paths[0]);
  while (!paths.every((path) => path.startsWith(folder))) folder = folderOf(folder.slice(0, -1));
  return folder;
}

/** Pairs the files of a folder that moved by their names. Git goes by content, and mixes up files that are alike. */
function withFolderPaired(changes: LoggedChange[]): LoggedChange[] | undefined {
  const gone = new Map(changes.filter(({ from, after }) => from || !after).map((old) => [old.from ?? old.path, old]));
  const added = new Set(changes.filter(({ from, before }) => from || !before));
  if (gone.size < 2 || gone.size !== added.size) return undefined;
  const oldFolder = sharedFolder([...gone.keys()]);
  const newFolder = sharedFolder([...added].map(({ path }) => path));
  const originOf = ({ path }: LoggedChange): string => oldFolder + path.slice(newFolder.length);
  if (!added.values().every((change) => gone.has(originOf(change)))) return undefined;
  return changes.filter(({ after }) => after).map((change) => {
    if (!added.has(change)) return change;
    const from = originOf(change);
    return { ...change, from, before: gone.get(from)!.before };
  });
}

/**
 * No operation deletes a note, so a file that is gone was moved, even where git finds the two too unlike. Among several
 * new files, as a consolidation has, it is the one that a line names, or its namesake in the archive.
 */
function withMovesPaired(changes: LoggedChange[], lines: string[]): LoggedChange[] {
  const gone = changes.filter(({ after }) => !after);
  const added = changes.filter(({ before }) => !before);
  const namedMoves = new Set(lines.flatMap((line) => line.match(/^move \w+: (.+)/)?.[1] ?? []));
  const destinationOf = (old: LoggedChange): LoggedChange | undefined => {
    if (gone.length === 1 && added.length === 1) return added[0];
    return added.find(({ path }) => {
      const isArchivedNamesake = isInFolder(path, ARCHIVE) && baseName(path) === baseName(old.path);
      return isArchivedNamesake || namedMoves.has(`${old.path} to ${path}`);
    });
  };
  const originOf = new Map<LoggedChange, LoggedChange>();
  for (const old of gone) {
    const destination = destinationOf(old);
    if (destination) originOf.getOrInsert(destination, old);
  }
  const origins = new Set(originOf.values());
  return changes.filter((change) => !origins.has(change)).map((change) => {
    const old = originOf.get(change);
    return old ? { ...change, from: old.path, before: old.before } : change;
  });
}

function toCommit([commit, parents, time, author, message]: string[], changes: LoggedChange[]): CommitWithChanges {
  const { lines, trailers } = readMessage(message);
  const op = trailers.op?.[0];
  const client = trailers.client?.[0];
  const isOperation = op && client !== "manual";
  return {
    commit,
    time: Number(time),
    author,
    merge: parents.includes(" "),
    lines,
    op,
    session: trailers.session?.[0],
    machine: trailers.machine?.[0],
    client,
    user: trailers.user?.[0],
    approved: trailers.approved?.[0],
    reverts: trailers.reverts ?? [],
    changes: isOperation ? withFolderPaired(changes) ?? withMovesPaired(changes, lines) : changes,
  };
}

/** The commits whose parents a shallow clone lacks. */
export function shallowCommits({ root }: Git): string[] {
  return readText(`${gitDirsOf(root).common}/shallow`)?.match(/\w+/g) ?? [];
}

/** It is no operation any more: undoing it would delete every note. */
function asCutOff({ commit, time, author, changes }: CommitWithChanges): CommitWithChanges {
  const lines = ["the history of this shallow clone starts here"];
  return { commit, time, author, changes, lines, merge: false, reverts: [], cutOff: true };
}

/** The commits of a range, parents first. A merge lists no changes: they belong to the commits that it joins. */
export async function readLog(git: Git, range: string[]): Promise<CommitWithChanges[]> {
  const fields = await git.records(["log", ...LOG_OPTIONS, ...range, "--"]);
  const commits: CommitWithChanges[] = [];
  const shallowEnds = new Set(shallowCommits(git));
  let at = 0;
  const nextField = (): string => fields[at++];
  while (at < fields.length) {
    const header = FORMAT.map(nextField);
    const changes: LoggedChange[] = [];
    // A change is `:<mode> <mode> <blob> <blob> <status>`, then the old path of a rename, then the path.
    while (/^\n?:/.test(fields[at] ?? "")) {
      const [, , before, after, status] = nextField().trim().split(" ");
      const from = status.startsWith("R") ? nextField() : undefined;
      const path = nextField();
      changes.push({ path, from, before: blobOf(before), after: blobOf(after) });
    }
    const commit = toCommit(header, changes);
    commits.push(shallowEnds.has(commit.commit) ? asCutOff(commit) : commit);
  }
  return commits;
}
