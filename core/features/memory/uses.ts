// How often each note has been given to an agent. It is kept on this machine alone, and never committed.
import type { DatabaseSync } from "node:sqlite";
import { withDatabase } from "../../base/database.ts";
import type { Day } from "../../base/dates.ts";
import { warn } from "../../base/warn.ts";
import type { Brain } from "../../store/brain/brain.ts";

/** The counts are not worth a journal on disk: a damaged file is started again. */
const SCHEMA = `PRAGMA journal_mode = MEMORY;
  CREATE TABLE IF NOT EXISTS uses (note TEXT PRIMARY KEY, count INTEGER, last TEXT) WITHOUT ROWID`;

interface Identified {
  id?: string | null;
  path: string;
}

export interface Use {
  count: number;
  last: Day;
}

/** An id outlasts a move. */
function keyOf({ id, path }: Identified): string {
  return id ?? path;
}

function withUses<Value>(brain: Brain, work: (database: DatabaseSync) => Value): Value {
  return withDatabase(`${brain.stateDir}/uses.db`, SCHEMA, work);
}

export function recordUses(brain: Brain, notes: Identified[]): void {
  if (notes.length === 0) return;
  const sql = `INSERT INTO uses SELECT DISTINCT value, 1, ? FROM json_each(?) WHERE true
    ON CONFLICT DO UPDATE SET count = count + 1, last = excluded.last`;
  try {
    withUses(brain, (database) => database.prepare(sql).run(brain.today(), JSON.stringify(notes.map(keyOf))));
  } catch (error) {
    // A brain that cannot be written to can still be recalled from.
    warn("This recall could not be counted", error);
  }
}

/** Gives a look-up, which has nothing for a note that was never recalled. */
export function readUses(brain: Brain): (note: Identified) => Use | undefined {
  const rows = withUses(brain, (database) => database.prepare("SELECT * FROM uses").all());
  const uses = new Map(rows.map(({ note, count, last }) => [note, { count: Number(count), last: String(last) }]));
  return (note) => uses.get(keyOf(note));
}
