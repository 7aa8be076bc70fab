// Works out which changes in the history belong to hidden files, under any name that those have had.
import type { DatabaseSync } from "node:sqlite";
import { readPlainBlobs } from "../../base/git/filters.ts";
import type { Git } from "../../base/git/git.ts";
import { baseName, foldName } from "../../formats/notes/mod.ts";
import type { Hiding } from "../hiding/hiding.ts";

/** Every file on the disk now, by whether an agent may see it. */
export interface FilesNow {
  visible: string[];
  hidden: string[];
}

export interface HiddenChanges {
  /** The row ids of the hidden changes. */
  rows: number[];
  /** The last commit that was looked at. */
  lastSeq: number;
  /** The folded paths that hidden files have or had, and that no visible one has now. */
  names: Set<string>;
}

type ChangeRow = [
  row: number,
  seq: number,
  path: string,
  from: string | null,
  before: string | null,
  after: string | null,
];

/** What a blob says never changes, so each is read once for each list. */
const VERDICTS =
  "CREATE TABLE IF NOT EXISTS main.verdicts (list TEXT, blob TEXT, hidden INTEGER, PRIMARY KEY (list, blob))";
const BLOBS_PER_READ = 2_000;

function selectJson<Value>(database: DatabaseSync, sql: string, ...values: string[]): Value {
  return JSON.parse(String(database.prepare(`SELECT (${sql}) AS json`).get(...values)?.json));
}

function saveVerdicts(database: DatabaseSync, list: string, verdicts: [string, boolean][]): void {
  database.prepare("DELETE FROM main.verdicts WHERE list != ?").run(list);
  database.prepare("INSERT OR REPLACE INTO main.verdicts SELECT ?, value ->> 0, value ->> 1 FROM json_each(?)")
    .run(list, JSON.stringify(verdicts));
}

/** The versions that are hidden for what they hold, such as a tag. */
async function hiddenBlobs(database: DatabaseSync, git: Git, hiding: Hiding, rows: ChangeRow[]): Promise<Set<string>> {
  database.exec(VERDICTS);
  const stored = "SELECT json_group_array(json_array(blob, hidden)) FROM main.verdicts WHERE list = ?";
  const verdicts = new Map(selectJson<[string, number][]>(database, stored, hiding.signature));

  const unread = new Map<string, string>();
  for (const [, , path, , before, after] of rows) {
    const blobs = [before, after].filter((blob) => blob !== null).filter((blob) => !verdicts.has(blob));
    if (blobs.length === 0 || !hiding.dependsOnContent(path) || hiding.hidesPath(path)) continue;
    for (const blob of blobs) unread.set(blob, path);
  }
  const versions = [...unread].map(([blob, path]) => ({ blob, path }));
  for (let first = 0; first < versions.length; first += BLOBS_PER_READ) {
    const batch = versions.slice(first, first + BLOBS_PER_READ);
    const contents = await readPlainBlobs(git, batch);
    const judged = batch.map(({ blob, path }): [string, boolean] => {
      const bytes = contents.get(blob);
      return [blob, !bytes || hiding.hidesContent(path, bytes)];
    });
    saveVerdicts(database, hiding.signature, judged);
    for (const [blob, hidden] of judged) verdicts.set(blob, Number(hidden));
  }
  return new Set(verdicts.keys().filter((blob) => verdicts.get(blob) === 1));
}

/**
 * A change is hidden when its file is hidden now, or was on either side of the change. A file that is gone counts as it
 * last was. The walk goes from the newest change back, so that a rename passes the verdict to the earlier name.
 */
export async function findHiddenChanges(
  database: DatabaseSync,
  git: Git,
  hiding: Hiding,
  files: FilesNow,
): Promise<HiddenChanges> {
  const rows = selectJson<ChangeRow[]>(
    database,
    `SELECT json_group_array(json_array(rowid, seq, path, "from", before, after)) FROM main.changes`,
  ).sort((a, b) => b[1] - a[1]);
  const lastSeq = selectJson<number>(database, "SELECT coalesce(max(seq), 0) FROM main.commits");
  const blobs = await hiddenBlobs(database, git, hiding, rows);

  const visibleNow = new Set(files.visible.map(foldName));
  const hiddenPaths = new Set(files.hidden.map(foldName));
  const hiddenFileNames = new Set(hiddenPaths.values().map(baseName));
  const listed = new Map<string, boolean>();
  const isListed = (path: string): boolean => listed.getOrInsertComputed(path, () => hiding.hidesPath(path));
  const met = new Set<string>();
  const hiddenRows = new Set<number>();

  for (const [row, , spelled, from, before, after] of rows) {
    const path = foldName(spelled);
    const isHiddenVersion = blobs.has(before ?? "") || blobs.has(after ?? "");
    // Git sees no rename that is uncommitted, or that came with a rewrite, so such a file may be a hidden one now.
    const isMissing = !met.has(path) && !visibleNow.has(path) && after !== null && !path.startsWith(".");
    const wasRemoved = after === null && (isHiddenVersion || hiddenFileNames.has(baseName(path)));
    if (isMissing || wasRemoved || isListed(path)) hiddenPaths.add(path);
    met.add(path);
    if (from !== null) {
      met.add(foldName(from));
      if (hiddenPaths.has(path) || isListed(from)) hiddenPaths.add(foldName(from));
    }
    if (isHiddenVersion || hiddenPaths.has(path) || (from !== null && isListed(from))) hiddenRows.add(row);
  }
  return { rows: [...hiddenRows], lastSeq, names: hiddenPaths.difference(visibleNow) };
}
