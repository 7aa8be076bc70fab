import { linkKey, resolveLink } from "../../formats/notes/mod.ts";
import type { Link } from "../../formats/notes/types.ts";
import type { Database } from "./_database.ts";

/** Links are stored as written and resolved when asked for, so that a new file never makes other notes' rows stale. */
export interface StoredLink extends Pick<Link, "target" | "syntax" | "line" | "property"> {
  /** The note that holds the link. */
  path: string;
}

export function filesByKey(database: Database, key: string): string[] {
  return database.json<string[]>("SELECT json_group_array(path) FROM files WHERE key = ? AND kind != 'other'", key)
    .sort();
}

export type Resolver = (link: Pick<Link, "target" | "syntax">, fromPath: string) => string | undefined;

/** Remembers what it looked up, so it must not outlive a change to the index. */
export function resolver(database: Database): Resolver {
  const candidates = new Map<string, string[]>();
  const answers = new Map<string, string | undefined>();
  const byKey = (key: string): string[] => {
    if (!candidates.has(key)) candidates.set(key, filesByKey(database, key));
    return candidates.get(key)!;
  };
  return (link, fromPath) => {
    if (!link.target) return fromPath;
    const question = `${link.syntax}\0${link.target}\0${fromPath.slice(0, fromPath.lastIndexOf("/") + 1)}`;
    if (!answers.has(question)) answers.set(question, resolveLink(link, fromPath, byKey));
    return answers.get(question);
  };
}

/** `condition` is on `links` and `notes`. */
export function selectLinks(database: Database, condition: string, ...values: string[]): StoredLink[] {
  const rows = database.json<[string, string, Link["syntax"], number, string | null][]>(
    `SELECT json_group_array(json_array(path, target, syntax, line, property))
      FROM (SELECT path, target, syntax, line, property FROM links JOIN notes USING (n) WHERE ${condition})`,
    ...values,
  );
  return rows.map(([path, target, syntax, line, property]) => ({
    path,
    target,
    syntax,
    line,
    property: property ?? undefined,
  }));
}

/** The links from other notes that resolve to `path`. */
export function linksTo(database: Database, path: string, condition = "1"): StoredLink[] {
  const resolve = resolver(database);
  return selectLinks(database, `key = ? AND path != ? AND ${condition}`, linkKey(path), path)
    .filter((link) => resolve(link, link.path) === path);
}

export function countBrokenLinks(database: Database): number {
  const hasFile = "EXISTS (SELECT 1 FROM files WHERE files.key = links.key AND kind != 'other')";
  const { missing } = database.get<{ missing: number }>(
    `SELECT total(uses) AS missing FROM (SELECT key, count(*) AS uses FROM links GROUP BY key) AS links WHERE NOT ${hasFile}`,
  )!;
  // A bare name finds any file with its key; only a link with folders can still miss.
  const resolve = resolver(database);
  return missing +
    selectLinks(database, `instr(target, '/') AND ${hasFile}`).filter((link) => !resolve(link, link.path)).length;
}
