import { foldName, linkKey } from "../../formats/notes/mod.ts";
import type { Fact } from "../../formats/notes/types.ts";
import type { Database } from "./_database.ts";
import { comparable, entityKey, nameIn } from "./_extract.ts";
import { resolver } from "./_links.ts";
import { type PackedRow, ROW, selectRows, toRow } from "./_rows.ts";
import type { FactRow, NoteRow } from "./types.ts";

export function notesNamed(database: Database, name: string): NoteRow[] {
  const rows = selectRows(
    database,
    "WHERE n IN (SELECT n FROM labels WHERE kind = 'name' AND value = ?) ORDER BY archived, length(path), path",
    foldName(name.trim()),
  );
  // A file's own name outranks another note's title or alias.
  const byFileName = (row: NoteRow): number => +(!row.archived && linkKey(row.path) === linkKey(name.trim()));
  return rows.sort((a, b) => byFileName(b) - byFileName(a));
}

/** The note that a fact's subject or object stands for: by link, else by title or alias. */
export function entityPath(database: Database, value: string, fromPath: string): string | undefined {
  const target = nameIn(value);
  if (!target) return undefined;
  return resolver(database)({ target, syntax: "wiki" }, fromPath) ?? notesNamed(database, target)[0]?.path;
}

/** The facts that match every part given, outside the archive. Two names of one note are the same subject or object. */
export function selectFacts(database: Database, wanted: Partial<Fact>): FactRow[] {
  const identities = new Map<string, string>();
  const identity = (value: string, fromPath: string): string => {
    const question = `${value}\0${fromPath.slice(0, fromPath.lastIndexOf("/") + 1)}`;
    if (!identities.has(question)) identities.set(question, entityPath(database, value, fromPath) ?? comparable(value));
    return identities.get(question)!;
  };
  const sides = (["subject", "object"] as const).filter((side) => wanted[side] !== undefined);
  const rows = database.json<[string, string, string, PackedRow][]>(
    `SELECT json_group_array(json_array(subject, predicate, object, ${ROW})) FROM facts CROSS JOIN notes USING (n)
    WHERE NOT archived ${sides.map((side) => `AND ${side}Key IN (SELECT value FROM json_each(?))`).join(" ")}`,
    ...sides.map((side) => JSON.stringify(keysOf(database, wanted[side]!))),
  );
  return rows
    .filter(([, predicate]) => wanted.predicate === undefined || snakeCase(predicate) === snakeCase(wanted.predicate))
    .map(([subject, predicate, object, packed]) => ({ row: toRow(packed), fact: { subject, predicate, object } }))
    .filter(({ row, fact }) => sides.every((side) => identity(fact[side], row.path) === identity(wanted[side]!, "")))
    .sort((a, b) => a.row.path < b.row.path ? -1 : 1);
}

function keysOf(database: Database, value: string): string[] {
  const names = database.json<string[]>(
    "SELECT json_group_array(value) FROM notes JOIN labels USING (n) WHERE path = ? AND kind = 'name'",
    entityPath(database, value, "") ?? "",
  );
  return [value, ...names].map(entityKey);
}

function snakeCase(predicate: string): string {
  return foldName(predicate.trim()).replace(/[\s-]+/g, "_");
}
