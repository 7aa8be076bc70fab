import { today } from "../../formats/notes/mod.ts";
import { maySupersede, startOf } from "../../formats/paths/supersession.ts";
import type { Database } from "./_database.ts";
import { createResolver, linksTo, selectLinks } from "./_links.ts";
import { selectRows } from "./_rows.ts";
import type { NoteRow } from "./types.ts";

/** Spelled as in the `supersessions` index, which SQLite uses only then. */
const SUPERSESSION = "property IN ('supersedes', 'superseded_by')";

/** Works out again who supersedes the notes that have, or point at, one of these link keys. */
export function updateSupersessions(database: Database, keys: Set<string>): void {
  const anySupersession = `SELECT EXISTS (SELECT 1 FROM links INDEXED BY supersessions WHERE ${SUPERSESSION})
    OR EXISTS (SELECT 1 FROM notes WHERE supersededBy IS NOT NULL)`;
  if (!database.json<number>(anySupersession)) return;
  const affected = database.json<string[]>(
    `WITH touched (key) AS (SELECT value FROM json_each(?))
    SELECT json_group_array(path) FROM (
      SELECT notes.path FROM touched CROSS JOIN files USING (key) CROSS JOIN notes ON notes.path = files.path
      WHERE supersededBy IS NOT NULL
        OR EXISTS (SELECT 1 FROM links WHERE links.key = touched.key AND ${SUPERSESSION})
        OR EXISTS (SELECT 1 FROM links WHERE links.n = notes.n AND property = 'superseded_by')
      UNION
      SELECT path FROM touched CROSS JOIN links USING (key) CROSS JOIN notes USING (n)
      WHERE ${SUPERSESSION} AND property = 'superseded_by')`,
    JSON.stringify([...keys]),
  );
  for (const path of affected) {
    const successors = successorsOf(database, path).map((row): [start: string, path: string] => {
      const start = startOf(row) ?? today(new Date(row.modifiedMs));
      return [start, row.path];
    });
    // The one that starts first ends the note. Pairs sort by their day, then by their path.
    const [start, successor] = successors.sort()[0] ?? [null, null];
    database.run(
      "UPDATE notes SET supersededBy = ?2, validUntil = coalesce(min(ownUntil, ?1), ownUntil, ?1) WHERE path = ?3",
      start,
      successor,
      path,
    );
  }
}

/** The notes that it names as its successors or that claim to be, where they may. */
function successorsOf(database: Database, path: string): NoteRow[] {
  const rowsAt = (wanted?: string): NoteRow[] => wanted ? selectRows(database, "WHERE path = ?", wanted) : [];
  const [old] = rowsAt(path);
  const resolve = createResolver(database);
  const named = selectLinks(database, "path = ? AND property = 'superseded_by'", path)
    .flatMap((link) => rowsAt(resolve(link, path)));
  const claiming = linksTo(database, path, `${SUPERSESSION} AND property = 'supersedes'`)
    .flatMap((link) => rowsAt(link.path));
  return [
    ...named.filter((row) => maySupersede(row, old, "old")),
    ...claiming.filter((row) => maySupersede(row, old, "successor")),
  ];
}
