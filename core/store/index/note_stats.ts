import { DatabaseSync } from "node:sqlite";
import { UNKNOWN_STATS } from "./file_stats.ts";

/**
 * For whatever keeps data of its own about notes: the JSON of a `[path, statHash]` for each, as of the index's last
 * refresh. The hash changes when its note does. It is null while the note is too fresh for that to be sure.
 */
export function noteStatHashes(stateDir: string): string {
  const database = new DatabaseSync(`${stateDir}/index.db`, { readOnly: true, timeout: 1_000 });
  try {
    const sql = "SELECT json_group_array(json_array(path, nullif(stamp, ?))) AS pairs FROM files WHERE kind = 'note'";
    return String(database.prepare(sql).get(UNKNOWN_STATS)?.pairs);
  } finally {
    database.close();
  }
}
