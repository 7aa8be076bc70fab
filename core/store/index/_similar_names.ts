// Finds the names that are closest to one that no note has, for "did you mean".
import MiniSearch from "minisearch";
import { baseName } from "../../formats/notes/mod.ts";
import type { Database } from "./_database.ts";
import { isPair, words } from "./words.ts";

const MAX_CANDIDATES = 2_000;
const MAX_NAME_WORDS = 8;
const MIN_LENGTH_TO_HALVE = 4;
const MIN_LENGTH_FOR_TWO_TYPOS = 5;

/** Paths, closest first. */
export function pathsWithSimilarNames(database: Database, name: string): string[] {
  const wanted = tokenize(baseName(name)).slice(0, MAX_NAME_WORDS);
  const candidates = database.all<{ id: number; path: string; name: string }>(
    `SELECT row_number() OVER () AS id, path, name FROM (
      SELECT n, labels.value AS name, total(length(piece.value)) AS shared FROM labels, json_each(?) AS piece
      WHERE kind = 'name' AND instr(labels.value, piece.value) GROUP BY n, name
      ORDER BY shared DESC, length(name) LIMIT ${MAX_CANDIDATES}
    ) JOIN notes USING (n) WHERE NOT archived`,
    JSON.stringify(wanted.flatMap(halvesOf)),
  );
  const names = new MiniSearch({ fields: ["name"], storeFields: ["path"], tokenize });
  names.addAll(candidates);
  const matches = names.search(wanted.join(" "), { prefix: true, fuzzy: allowedTypos });
  return [...new Set<string>(matches.map((match) => match.path))];
}

function tokenize(text: string): string[] {
  return words(text).filter((word) => !isPair(word));
}

/** A word with one typo keeps its start or its end, which is enough to leave most of a large brain unread. */
function halvesOf(word: string): string[] {
  if (word.length < MIN_LENGTH_TO_HALVE) return [word];
  const half = Math.floor(word.length / 2);
  return [word.slice(0, half), word.slice(-half)];
}

function allowedTypos(word: string): number {
  return word.length < MIN_LENGTH_FOR_TWO_TYPOS ? 1 : 2;
}
