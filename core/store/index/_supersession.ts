import { today } from "../../formats/notes/mod.ts";
import { maySupersede, startOf } from "../../formats/paths/supersession.ts";
import type { Database } from "./_database.ts";
import { linksTo, resolver, selectLinks } from "./_links.ts";
import { selectRows } from "./_rows.ts";
import type { NoteRow } from "./types.ts";

/** Spelled as in the `supersessions` index, which SQLite uses only then. */
const SUPERSESSION = "property IN ('supersedes', 'superseded_by')";

/** Works out again who supersedes the notes that have, or point at, one of these link keys. */
export function settleSupersessions(database: Database, keys: Set<string>): void {
  const anywhere = `SELECT EXISTS (SELECT 1 FROM links INDEXED BY supersessions WHERE ${SUPERSESSION})
    OR EXISTS (SELECT 1 FROM notes WHERE supersededBy IS NOT NULL)`;
  if (!database.json<number>(anywhere)) return;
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
    const [first] = successorsOf(database, path).map((
      row,
    ) => [startOf(row) ?? today(new Date(row.modifiedMs)), row.path]).sort();
    database.run(
      "UPDATE notes SET supersededBy = ?2, validUntil = coalesce(min(ownUntil, ?1), ownUntil, ?1) WHERE path = ?3",
      ...(first ?? [null, null]),
      path,
    );
  }
}

function successorsOf(database: Database, path: string): NoteRow[] {
  const rowsAt = (at: string | undefined): NoteRow[] => at ? selectRows(database, "WHERE path = ?", at) : [];
  const [old] = rowsAt(path);
  const resolve = resolver(database);
  const named = selectLinks(database, "path = ? AND property = 'superseded_by'", path)
    .flatMap((link) => rowsAt(resolve(link, path)));
  const claiming = linksTo(database, path, `${SUPERSESSION} AND property = 'supersedes'`)
    .flatMap((link) => rowsAt(link.path));
  return [
    ...named.filter((row) => maySupersede(row, old, "old")),
    ...claiming.filter((row) => maySupersede(row, old, "successor")),
  ];
}
