// Finds notes by name, and facts by subject, predicate or object.
import { foldName, linkKey } from "../../formats/notes/mod.ts";
import { folderOf } from "../../formats/notes/names.ts";
import { parseShortRef } from "../../formats/notes/short_ref.ts";
import type { Fact } from "../../formats/notes/types.ts";
import type { Database } from "./_database.ts";
import { comparable, entityKey, nameIn } from "./_extract.ts";
import { createResolver } from "./_links.ts";
import { comparePaths } from "./_paths.ts";
import { PACKED_ROW, type PackedRow, selectRows, toRow } from "./_rows.ts";
import type { FactRow, NoteRow } from "./types.ts";

export function notesNamed(database: Database, name: string): NoteRow[] {
  const rows = selectRows(
    database,
    "WHERE n IN (SELECT n FROM labels WHERE kind = 'name' AND value = ?) ORDER BY archived, length(path), path",
    foldName(name.trim()),
  );
  // A file's own name outranks another note's title or alias.
  const key = linkKey(name.trim());
  const hasFileName = (row: NoteRow): boolean => !row.archived && linkKey(row.path) === key;
  return [...rows.filter(hasFileName), ...rows.filter((row) => !hasFileName(row))];
}

/** By id or short reference. Of several notes with one id, the original comes before its copies. */
export function noteById(database: Database, id: string): NoteRow | undefined {
  const ref = parseShortRef(id);
  const clauses = `WHERE ${ref ? "ref = ?" : "id = ? COLLATE NOCASE"} ORDER BY archived, length(path), path`;
  const rows = selectRows(database, clauses, ref ?? id);
  // A reference that two different notes happen to share names neither.
  const names = new Set(rows.map((row) => row.id ?? row.path));
  return names.size === 1 ? rows[0] : undefined;
}

/** The note that a fact's subject or object stands for: by link, else by title, alias or id. */
export function entityPath(database: Database, value: string, fromPath: string): string | undefined {
  const target = nameIn(value);
  if (!target) return undefined;
  const resolve = createResolver(database);
  return resolve({ target, syntax: "wiki" }, fromPath) ?? notesNamed(database, target)[0]?.path ??
    noteById(database, target)?.path;
}

/** The facts that match every part given, outside the archive. Two names of one note are the same subject or object. */
export function selectFacts(database: Database, wanted: Partial<Fact>): FactRow[] {
  const identities = new Map<string, string>();
  const identityOf = (value: string, fromPath: string): string => {
    const cacheKey = `${value}\0${folderOf(fromPath)}`;
    return identities.getOrInsertComputed(cacheKey, () => entityPath(database, value, fromPath) ?? comparable(value));
  };
  const sides = (["subject", "object"] as const).flatMap((side) => {
    const value = wanted[side];
    return value === undefined ? [] : [{ side, value }];
  });
  const conditions = sides.map(({ side }) => `AND ${side}Key IN (SELECT value FROM json_each(?))`);
  const rows = database.json<[string, string, string, PackedRow][]>(
    `SELECT json_group_array(json_array(subject, predicate, object, ${PACKED_ROW})) FROM facts CROSS JOIN notes USING (n)
    WHERE NOT archived ${conditions.join(" ")}`,
    ...sides.map(({ value }) => JSON.stringify(entityKeysOf(database, value))),
  );
  const matchesSides = ({ row, fact }: FactRow): boolean =>
    sides.every(({ side, value }) => identityOf(fact[side], row.path) === identityOf(value, ""));
  return rows
    .filter(([, predicate]) => wanted.predicate === undefined || snakeCase(predicate) === snakeCase(wanted.predicate))
    .map(([subject, predicate, object, packed]) => ({ row: toRow(packed), fact: { subject, predicate, object } }))
    .filter(matchesSides)
    .sort((a, b) => comparePaths(a.row.path, b.row.path));
}

/** The keys under which facts may name this entity: the value's own, and those of its note's other names. */
function entityKeysOf(database: Database, value: string): string[] {
  const names = database.json<string[]>(
    "SELECT json_group_array(value) FROM notes JOIN labels USING (n) WHERE path = ? AND kind = 'name'",
    entityPath(database, value, "") ?? "",
  );
  return [value, ...names].map(entityKey);
}

function snakeCase(predicate: string): string {
  return foldName(predicate.trim()).replace(/[\s-]+/g, "_");
}
