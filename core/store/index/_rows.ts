// Reads rows of `notes`, and turns a filter into SQL.
import { foldName, parseNote, today, validityOn } from "../../formats/notes/mod.ts";
import type { Day, Note } from "../../formats/notes/types.ts";
import { ARCHIVE, isInFolder } from "../../formats/paths/layout.ts";
import type { Database } from "./_database.ts";
import { sqlBoolean } from "./_note_rows.ts";
import { rangeUnder } from "./_paths.ts";
import { type Condition, ofNote, propertyTest } from "./_properties.ts";
import type { NoteFilter, NoteRow, NoteSummary } from "./types.ts";

/** Selects a note as one JSON array, for `toRow`. */
export const PACKED_ROW = `json_array(
  notes.path, notes.id, notes.type, notes.title, notes.scope, notes.origin, notes.trust, notes.editedBy,
  notes.approvedBy, notes.created, notes.updated, notes.validFrom, notes.validUntil, notes.supersededBy,
  notes.managed, notes.influenced, notes.private, notes.archived, notes.modifiedMs, notes.pinned, notes.confirmed,
  notes.day
)`;

export type PackedRow = [
  path: string,
  id: string | null,
  type: string | null,
  title: string,
  scope: string | null,
  origin: string,
  trust: NoteRow["trust"],
  editedBy: string | null,
  approvedBy: string | null,
  created: Day | null,
  updated: Day | null,
  validFrom: Day | null,
  validUntil: Day | null,
  supersededBy: string | null,
  managed: number,
  influenced: number,
  isPrivate: number,
  archived: number,
  modifiedMs: number,
  pinned: number,
  confirmed: Day | null,
  day: Day | null,
];

export function toRow(packed: PackedRow): NoteRow {
  return {
    path: packed[0],
    id: packed[1] ?? undefined,
    type: packed[2] ?? undefined,
    title: packed[3],
    scope: packed[4] ?? undefined,
    origin: packed[5],
    trust: packed[6],
    editedBy: packed[7] ?? undefined,
    approvedBy: packed[8] ?? undefined,
    created: packed[9] ?? undefined,
    updated: packed[10] ?? undefined,
    validFrom: packed[11] ?? undefined,
    validUntil: packed[12] ?? undefined,
    supersededBy: packed[13] ?? undefined,
    managed: packed[14] === 1,
    influenced: packed[15] === 1,
    private: packed[16] === 1,
    archived: packed[17] === 1,
    modifiedMs: packed[18],
    pinned: packed[19] === 1,
    confirmed: packed[20] ?? undefined,
    day: packed[21] ?? undefined,
  };
}

/** `clauses` is what follows `FROM notes`. */
export function selectRows(database: Database, clauses: string, ...values: (string | number)[]): NoteRow[] {
  const sql =
    `SELECT '[' || coalesce(group_concat(packed), '') || ']' FROM (SELECT ${PACKED_ROW} AS packed FROM notes ${clauses})`;
  return database.json<PackedRow[]>(sql, ...values).map(toRow);
}

/** A note without its body. */
export function headAt(database: Database, path: string): Note {
  const sql = "SELECT head FROM notes JOIN texts USING (n) WHERE path = ?";
  return parseNote(path, database.get<{ head: string }>(sql, path)?.head ?? "");
}

/** The last day on which someone said that the note holds: by writing it, or by confirming it. */
export function dateOf(
  note: Pick<NoteRow, "updated" | "created" | "confirmed" | "validFrom" | "day" | "modifiedMs">,
): Day {
  const { updated, created, confirmed, validFrom, day, modifiedMs } = note;
  const written = updated ?? created ?? day;
  if (written && confirmed) return written > confirmed ? written : confirmed;
  return written ?? confirmed ?? validFrom ?? today(new Date(modifiedMs));
}

export function summarize(row: NoteRow, day: Day): NoteSummary {
  return {
    id: row.id ?? null,
    path: row.path,
    type: row.type ?? null,
    title: row.title,
    scope: row.scope ?? null,
    date: dateOf(row),
    validity: validityOn(row, day),
    trust: row.trust,
    origin: row.origin,
    edited_by: row.editedBy ?? null,
  };
}

export type { Condition };

/**
 * A filter as a condition on `notes`. The user's text is only ever a bound value. `use` is whether all the notes that
 * pass are wanted, or a few notes are to be tested.
 */
export function conditionFor(database: Database, filter: NoteFilter, use: "all" | "each note" = "all"): Condition {
  const parts = ["1"];
  const values: Condition["values"] = [];
  const add = (sql: string, ...bound: Condition["values"]): void => {
    parts.push(sql);
    values.push(...bound);
  };
  const folder = folderPrefix(database, filter.folder ?? "");
  if (folder) add("notes.path >= ? AND notes.path < ?", ...rangeUnder(folder));
  if (!filter.includeArchived && !isInFolder(folder, ARCHIVE)) add("NOT archived");
  if (filter.scope) {
    const scopes = ["global", filter.scope, ...filter.otherScopes ?? []];
    add(`(scope IS NULL OR scope COLLATE NOCASE IN (${scopes.map(() => "?").join()}))`, ...scopes);
  }
  if (filter.types?.length === 1) add("type = ?", filter.types[0]);
  else if (filter.types?.length) add("type IN (SELECT value FROM json_each(?))", JSON.stringify(filter.types));
  const tags = new Set(filter.tags?.map(tagKey));
  for (const tag of tags) {
    // The tag itself or one nested under it, as one range of the index.
    const [firstNested, pastNested] = rangeUnder(`${tag}/`);
    const tagged = "SELECT n FROM labels WHERE kind = 'tag' AND value >= ? AND value < ? AND (value = ? OR value >= ?)";
    add(`notes.n IN (${tagged})`, tag, pastNested, tag, firstNested);
  }
  if (filter.currentOn) {
    add("coalesce(validFrom <= ?, 1) AND coalesce(validUntil > ?, 1)", filter.currentOn, filter.currentOn);
  }
  if (filter.trusted) add("trust != 'low'");
  if (filter.since) add("changed >= ?", filter.since);
  if (filter.openTasks !== undefined) add("(openTasks > 0) = ?", sqlBoolean(filter.openTasks));
  for (const test of filter.where?.map(propertyTest) ?? []) {
    const not = test.isNegated ? "NOT" : "";
    if (use === "all") add(`notes.n ${not} IN (SELECT n FROM properties WHERE ${test.sql})`, ...test.values);
    else add(`${not} EXISTS (SELECT 1 FROM properties WHERE ${ofNote("notes.n", test)})`, ...test.values);
  }
  return { sql: parts.join(" AND "), values };
}

/** A typed tag as the index has it. */
export function tagKey(tag: string): string {
  return foldName(tag.trim().replace(/^#/, ""));
}

/** The folder as the disk spells it, with a final slash; empty for the root. */
function folderPrefix(database: Database, folder: string): string {
  const parts = folder.split("/").filter((part) => part && part !== ".");
  if (parts.length === 0) return "";
  const prefix = `${parts.join("/")}/`;
  if (database.get("SELECT 1 FROM files WHERE folder >= ? AND folder < ?", ...rangeUnder(prefix))) return prefix;
  const match = allFolders(database).find((candidate) => foldName(candidate).startsWith(foldName(prefix)));
  return match ? `${match.split("/", parts.length).join("/")}/` : prefix;
}

/** Each folder that holds a file, with a final slash. */
export function allFolders(database: Database): string[] {
  // Steps from each folder to the next, so that no file is visited.
  return database.json(`
    WITH RECURSIVE steps (step) AS (
      SELECT '' UNION ALL SELECT (SELECT min(folder) FROM files WHERE folder > step) FROM steps WHERE step IS NOT NULL
    ) SELECT json_group_array(step) FROM steps WHERE step IS NOT NULL`);
}
