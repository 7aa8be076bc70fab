import { DatabaseSync } from "node:sqlite";
import { UNSETTLED } from "./_scan.ts";

/**
 * For whatever keeps data of its own about notes: the JSON of a `[path, stamp]` for each, as of the index's last
 * refresh. A stamp changes when its note does. It is null while the note is too fresh for that to be sure.
 */
export function noteStamps(stateDir: string): string {
  const database = new DatabaseSync(`${stateDir}/index.db`, { readOnly: true, timeout: 1_000 });
  try {
    const sql = "SELECT json_group_array(json_array(path, nullif(stamp, ?))) AS stamps FROM files WHERE kind = 'note'";
    return database.prepare(sql).get(UNSETTLED)!.stamps as string;
  } finally {
    database.close();
  }
}
