import { foldName, validityOn } from "../../formats/notes/mod.ts";
import type { Day } from "../../formats/notes/types.ts";
import { ARCHIVE, liesIn } from "../../formats/paths/layout.ts";
import type { Database } from "./_database.ts";
import { comparable } from "./_extract.ts";
import { rangeUnder } from "./_scan.ts";
import type { NoteFilter, NoteRow, NoteSummary } from "./types.ts";

const TEXTS =
  "path id type title scope origin trust editedBy approvedBy created updated validFrom validUntil supersededBy"
    .split(" ");
const FLAGS = ["managed", "influenced", "private", "archived"];

/** Selects a note as one JSON array, for `toRow`. */
export const ROW = `json_array(${[...TEXTS, ...FLAGS, "modifiedMs"].map((name) => `notes.${name}`).join()})`;
export type PackedRow = (string | number | null)[];

export function toRow(packed: PackedRow): NoteRow {
  const row: Record<string, unknown> = {};
  TEXTS.forEach((name, at) => row[name] = packed[at] ?? undefined);
  FLAGS.forEach((name, at) => row[name] = packed[TEXTS.length + at] === 1);
  row.modifiedMs = packed.at(-1);
  return row as unknown as NoteRow;
}

/** `clauses` is what follows `FROM notes`. */
export function selectRows(database: Database, clauses: string, ...values: (string | number)[]): NoteRow[] {
  const sql =
    `SELECT '[' || coalesce(group_concat(packed), '') || ']' FROM (SELECT ${ROW} AS packed FROM notes ${clauses})`;
  return database.json<PackedRow[]>(sql, ...values).map(toRow);
}

export function summarize(row: NoteRow, day: Day): NoteSummary {
  return {
    id: row.id ?? null,
    path: row.path,
    type: row.type ?? null,
    title: row.title,
    scope: row.scope ?? null,
    validity: validityOn(row, day),
    trust: row.trust,
    origin: row.origin,
    edited_by: row.editedBy ?? null,
  };
}

export interface Condition {
  sql: string;
  values: (string | number)[];
}

/** A filter as a condition on `notes`. The user's text is only ever a bound value. */
export function conditionFor(database: Database, filter: NoteFilter): Condition {
  const parts = ["1"];
  const values: Condition["values"] = [];
  const add = (sql: string, ...bound: Condition["values"]): void => {
    parts.push(sql);
    values.push(...bound);
  };
  const folder = folderPrefix(database, filter.folder ?? "");
  if (folder) add("notes.path >= ? AND notes.path < ?", ...rangeUnder(folder));
  if (!filter.includeArchived && !liesIn(folder, ARCHIVE)) add("NOT archived");
  if (filter.scope) add("(scope IS NULL OR scope = 'global' OR scope = ? COLLATE NOCASE)", filter.scope);
  if (filter.types?.length === 1) add("type = ?", filter.types[0]);
  else if (filter.types?.length) add("type IN (SELECT value FROM json_each(?))", JSON.stringify(filter.types));
  for (const tag of new Set(filter.tags?.map((tag) => foldName(tag.trim().replace(/^#/, ""))))) {
    add(
      `notes.n IN (SELECT n FROM labels WHERE kind = 'tag' AND value >= ? AND value < ? AND (value = ? OR value >= ?))`,
      ...[tag, `${tag}0`, tag, `${tag}/`],
    );
  }
  if (filter.currentOn) {
    add("coalesce(validFrom <= ?, 1) AND coalesce(validUntil > ?, 1)", filter.currentOn, filter.currentOn);
  }
  if (filter.since) add("changed >= ?", filter.since);
  if (filter.openTasks !== undefined) add("(openTasks > 0) = ?", +filter.openTasks);
  for (const [key, value] of filter.where ?? []) {
    const held = `EXISTS (SELECT 1 FROM texts, json_each(properties) AS property, json_each(property.value) AS item
      WHERE texts.n = notes.n AND property.key = ?`;
    if (value === null) add(`NOT ${held})`, foldName(key));
    else add(`${held} AND item.value = ?)`, foldName(key), comparable(value));
  }
  return { sql: parts.join(" AND "), values };
}

/** The folder as the disk spells it, with a final slash; empty for the root. */
function folderPrefix(database: Database, folder: string): string {
  const prefix = folder.split("/").filter((part) => part && part !== ".").map((part) => `${part}/`).join("");
  if (!prefix || database.get("SELECT 1 FROM files WHERE folder >= ? AND folder < ?", ...rangeUnder(prefix))) {
    return prefix;
  }
  // Steps from each folder to the next, so that no file is visited.
  const folders = database.json<string[]>(`
    WITH RECURSIVE steps (step) AS (
      SELECT '' UNION ALL SELECT (SELECT min(folder) FROM files WHERE folder > step) FROM steps WHERE step IS NOT NULL
    ) SELECT json_group_array(step) FROM steps WHERE step IS NOT NULL`);
  const match = folders.find((candidate) => foldName(candidate).startsWith(foldName(prefix)));
  return match ? `${match.split("/", prefix.split("/").length - 1).join("/")}/` : prefix;
}
