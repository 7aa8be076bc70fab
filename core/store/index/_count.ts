// Counts the notes that pass a filter.
import type { Database } from "./_database.ts";
import { type Condition, propertyTest } from "./_properties.ts";
import { conditionFor } from "./_rows.ts";
import type { NoteFilter } from "./types.ts";

export function countNotes(database: Database, filter: NoteFilter): number {
  const { where = [], ...others } = filter;
  const tests = where.map(propertyTest);
  const wanted = tests.filter(({ isNegated }) => !isNegated);
  const isByPropertiesAlone = wanted.length > 0 && Object.values(others).every((value) => value === undefined);
  if (isByPropertiesAlone) return countByProperties(database, wanted, tests.filter(({ isNegated }) => isNegated));
  const { sql, values } = conditionFor(database, filter);
  return database.json(`SELECT count(*) FROM notes WHERE ${sql}`, ...values);
}

/** Half of a brain may pass. SQLite would sort those notes and visit each, which takes four times as long as a tally. */
function countByProperties(database: Database, wanted: Condition[], unwanted: Condition[]): number {
  const holdersOf = ({ sql, values }: Condition): number[] =>
    database.json(`SELECT json_group_array(n) FROM properties WHERE ${sql}`, ...values);
  const testsPassed = new Uint8Array(database.json<number>("SELECT coalesce(max(n), 0) + 1 FROM notes"));
  for (const [earlierTests, test] of wanted.entries()) {
    for (const n of holdersOf(test)) {
      // A note with several such values is met several times.
      if (testsPassed[n] === earlierTests) testsPassed[n]++;
    }
  }
  const archived = database.json<number[]>("SELECT json_group_array(n) FROM notes WHERE archived");
  for (const n of archived.concat(...unwanted.map(holdersOf))) testsPassed[n] = 0;
  return testsPassed.reduce((count, passed) => passed === wanted.length ? count + 1 : count, 0);
}
