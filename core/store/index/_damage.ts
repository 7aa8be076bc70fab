// Tells damage to the index from a fault in the program, which no rebuild would mend.
import { isCorruption, isSqliteError } from "../../base/database.ts";
import type { Database } from "./_database.ts";

/** SQLite has no checksums, so damage within a page shows only as a missing row or as broken JSON. */
const SIGNS_OF_DAMAGE = [
  "SELECT 1 FROM pragma_integrity_check WHERE integrity_check != 'ok'",
  "SELECT 1 WHERE (SELECT count(*) FROM meta) != 1",
  "SELECT 1 FROM notes WHERE n NOT IN (SELECT n FROM texts) OR path NOT IN (SELECT path FROM files)",
  "SELECT 1 FROM texts WHERE n NOT IN (SELECT n FROM notes) OR typeof(body) != 'text'",
  "SELECT 1 FROM texts WHERE NOT json_valid(headings)",
  "SELECT 1 FROM memories WHERE n NOT IN (SELECT n FROM notes) OR NOT json_valid(terms) OR NOT json_valid(files)",
];

function showsDamage(database: Database): boolean {
  try {
    return SIGNS_OF_DAMAGE.some((sql) => database.get(sql) !== undefined);
  } catch (error) {
    // These queries are sound, so it is the file that lacks a table or cannot be read.
    if (isSqliteError(error)) return true;
    throw error;
  }
}

/**
 * What to do about an error: wait for another process, do without the disk, start again, or nothing. An error that a
 * fault of ours could also cause counts as damage only when `database` is then found damaged.
 */
export function remedyFor(error: unknown, database?: Database): "wait" | "memory" | "rebuild" | undefined {
  if (isSqliteError(error)) {
    // Deno passes on SQLite's fixed message for each result code, but not the code.
    if (/is locked|locking protocol/.test(error.message)) return "wait";
    if (/readonly|unable to open|disk is full|permission denied/.test(error.message)) return "memory";
    if (isCorruption(error) || /I\/O error/.test(error.message)) return "rebuild";
  }
  const mayBeDamage = isSqliteError(error) || error instanceof TypeError || error instanceof SyntaxError;
  return mayBeDamage && database && showsDamage(database) ? "rebuild" : undefined;
}
