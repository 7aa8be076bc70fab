import { keysLeadingTo, resolutionKey, resolveLink } from "../../formats/notes/mod.ts";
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
export function createResolver(database: Database): Resolver {
  const candidates = new Map<string, string[]>();
  const answers = new Map<string, string | undefined>();
  const byKey = (key: string): string[] => candidates.getOrInsertComputed(key, () => filesByKey(database, key));
  return (link, fromPath) => {
    if (!link.target) return fromPath;
    return answers.getOrInsertComputed(resolutionKey(link, fromPath), () => resolveLink(link, fromPath, byKey));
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
  const resolve = createResolver(database);
  const keys = keysLeadingTo(path);
  return selectLinks(database, `key IN (${keys.map(() => "?").join()}) AND path != ? AND ${condition}`, ...keys, path)
    .filter((link) => resolve(link, link.path) === path);
}

export function countBrokenLinks(database: Database): number {
  const hasFile = "EXISTS (SELECT 1 FROM files WHERE files.key = links.key AND kind != 'other')";
  // A wikilink's bare name finds any file with its key, and no other unless it is a day or is encoded in Logseq's way.
  const isPlain = `syntax = 'wiki' AND target NOT GLOB '*[/<>:"\\|?*,]*'`;
  const withoutFile = database.get<{ count: number }>(
    `SELECT total(uses) AS count FROM (SELECT key, count(*) AS uses FROM links WHERE ${isPlain} GROUP BY key) AS links
      WHERE NOT ${hasFile}`,
  )!;
  const resolve = createResolver(database);
  const unresolved = selectLinks(database, `NOT (${isPlain})`).filter((link) => !resolve(link, link.path));
  return withoutFile.count + unresolved.length;
}
