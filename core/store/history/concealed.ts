// Makes one connection to the history forget hidden files. Temporary views take the names of the tables, so every query
// on that connection goes through them.
import type { DatabaseSync } from "node:sqlite";
import type { Git } from "../../base/git/git.ts";
import { plural } from "../../base/style.ts";
import { foldName } from "../../formats/notes/mod.ts";
import type { Hiding } from "../hiding/hiding.ts";
import { mentionsFile } from "../hiding/mentions.ts";
import { type FilesNow, findHiddenChanges } from "./hidden_changes.ts";
import type { LoggedChange } from "./log.ts";

export interface Concealment {
  hiding: Hiding;
  files: FilesNow;
}

export interface ConcealedHistory {
  /** The commits that changed both hidden and visible files. */
  partlyHidden: Set<number>;
  /** The operations that changed any hidden file. */
  operations: Set<string>;
  hides(path: string): boolean;
  /** A commit's message, without what it says of hidden files. */
  linesOf(commit: { seq: number; lines: string[] }, visibleChanges: () => LoggedChange[]): string[];
}

/** A commit that another process adds later has not been looked at, so it stays out until the next refresh. */
const VIEWS = `
  CREATE TEMP TABLE IF NOT EXISTS hidden_changes (row INTEGER PRIMARY KEY);
  CREATE TEMP TABLE IF NOT EXISTS hidden_commits (seq INTEGER PRIMARY KEY);
  CREATE TEMP TABLE IF NOT EXISTS examined (last INTEGER);
  CREATE TEMP VIEW IF NOT EXISTS changes AS SELECT * FROM main.changes
    WHERE rowid NOT IN hidden_changes AND +seq <= (SELECT last FROM examined);
  CREATE TEMP VIEW IF NOT EXISTS commits AS SELECT * FROM main.commits
    WHERE seq NOT IN hidden_commits AND +seq <= (SELECT last FROM examined);
  DELETE FROM hidden_changes;
  DELETE FROM hidden_commits;
  DELETE FROM examined;
`;
const TOUCHING_HIDDEN = "SELECT DISTINCT seq FROM main.changes WHERE rowid IN hidden_changes";

/** A line may give a title or a reason, so of a partly hidden commit only those stay that hold a visible path alone. */
function linesAbout(lines: string[], changes: LoggedChange[]): string[] {
  const subjects = new Set(
    changes.flatMap(({ path, from }) => from ? [`${from} to ${path}`, `${path} to ${from}`] : path),
  );
  // An undo's line joins those of what it takes back.
  const isAboutVisible = (part: string): boolean => subjects.has(part.replace(/^(undo )*\w+ /, ""));
  const kept = lines.filter((line) => line.split("; ").every(isAboutVisible));
  return kept.length > 0 ? kept : [`change ${plural(changes.length, "file")}`];
}

export async function conceal(
  database: DatabaseSync,
  git: Git,
  { hiding, files }: Concealment,
): Promise<ConcealedHistory> {
  const { rows, lastSeq, names } = await findHiddenChanges(database, git, hiding, files);
  database.exec(VIEWS);
  database.prepare("INSERT INTO examined VALUES (?)").run(lastSeq);
  database.prepare("INSERT INTO hidden_changes SELECT value FROM json_each(?)").run(JSON.stringify(rows));
  database.exec(`INSERT INTO hidden_commits SELECT seq FROM (${TOUCHING_HIDDEN}) AS touching
    WHERE NOT EXISTS (SELECT 1 FROM temp.changes WHERE changes.seq = touching.seq)`);
  const mixed = database.prepare(`${TOUCHING_HIDDEN} AND seq NOT IN hidden_commits`).all();
  const partlyHidden = new Set(mixed.map(({ seq }) => Number(seq)));
  const ops = database.prepare(`SELECT op FROM main.commits WHERE seq IN (${TOUCHING_HIDDEN})`).all();

  const hides = (path: string): boolean => names.has(foldName(path)) || hiding.hidesPath(path);
  return {
    partlyHidden,
    operations: new Set(ops.map(({ op }) => String(op))),
    hides,
    linesOf({ seq, lines }, visibleChanges): string[] {
      const saysTooMuch = partlyHidden.has(seq) || lines.some((line) => mentionsFile(line, hides));
      return saysTooMuch ? linesAbout(lines, visibleChanges()) : lines;
    },
  };
}
