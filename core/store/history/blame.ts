import type { Git } from "../../base/git/git.ts";
import { conflictOf } from "../../formats/notes/mod.ts";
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

interface Authored {
  text: string;
  entry?: Entry;
  /** The file's path in that commit. */
  path: string;
}

const MOST_STEPS = 8;

/** An undo, a merge and the settling of a conflict write nothing of their own. These are where their lines come from. */
function sourcesOf(history: History, entry: Entry, path: string): [path: string, revision: string][] {
  const { commit, merge, reverts } = entry;
  if (merge) return [[conflictOf(path) ?? path, `${commit}^1`], [path, `${commit}^2`]];
  const [oldest] = reverts.flatMap((op) => history.find(op) ?? []).sort((a, b) => a.seq - b.seq);
  if (oldest) return [[path, `${oldest.commit}^`]];
  return history.changesOf(entry).filter((change) => !change.after && conflictOf(change.path) === path)
    .map((copy) => [copy.path, `${commit}^`]);
}

async function authorsAt(
  git: Git,
  history: History,
  path: string,
  revision: string[],
  depth = 0,
): Promise<Authored[] | undefined> {
  const report = await git.maybe(["blame", "--line-porcelain", "--no-textconv", ...revision, "--", path]);
  if (report === undefined) return undefined;
  const entries = new Map<string, Entry | undefined>();
  const lines = [...report.matchAll(/(?:^|\n)([0-9a-f]{40,64}) \d+ \d+[^]*?\nfilename ([^\n]*)\n\t([^\n]*)/g)]
    .map(([, commit, file, text]): Authored => ({
      text: text.replace(/\r$/, ""),
      entry: entries.getOrInsertComputed(commit, () => history.find(commit)),
      path: file.startsWith('"') ? path : file,
    }));
  for (const [carrier, carried] of Map.groupBy(lines, ({ entry }) => entry)) {
    if (!carrier || depth >= MOST_STEPS) continue;
    for (const [file, revision] of sourcesOf(history, carrier, carried[0].path)) {
      const earlier = await authorsAt(git, history, file, [revision], depth + 1);
      const byText = new Map(earlier?.map(({ text, entry }) => [text, entry]));
      for (const line of carried) if (line.entry === carrier) line.entry = byText.get(line.text) ?? carrier;
    }
  }
  return lines;
}

/** Who wrote each line of a note as it is on disk. `text` serves for a note that git does not have yet. */
export async function blame(git: Git, history: History, path: string, text: string): Promise<BlamedLine[]> {
  const uncommitted = (): Authored[] => text.replace(/\r?\n$/, "").split(/\r?\n/).map((text) => ({ text, path }));
  const lines = await authorsAt(git, history, path, []) ?? uncommitted();
  return lines.map(({ text, entry }, at) => ({
    line: at + 1,
    text,
    actor: entry ? actorOf(entry) : "user",
    commit: entry?.commit ?? null,
    op: entry?.op ?? null,
    time: entry ? new Date(entry.time * 1000).toISOString() : null,
  }));
}
