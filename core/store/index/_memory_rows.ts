// Memories have word counts of their own, so that they are ranked among themselves and at a cost that does not grow
// with the rest of the vault.
import { hashOf } from "../../base/hash.ts";
import { propertyOf, stringsOf } from "../../formats/notes/mod.ts";
import { statementsOf } from "../../formats/notes/statements.ts";
import type { Note } from "../../formats/notes/types.ts";
import { isMemory, kindOf } from "../../formats/paths/layout.ts";
import type { Row } from "./_note_rows.ts";
import { memoryTerms } from "./terms.ts";

/** A longer memory is ranked by its start. Search still finds the rest. */
const MAX_RANKED_LENGTH = 4_000;
const MAX_FILE_PATTERNS = 50;

/** The same for texts that make the same statements in the same order. */
export function textHashOf(body: string): string {
  const statements = statementsOf(body.slice(0, MAX_RANKED_LENGTH)).join("\n");
  return hashOf(statements + body.slice(MAX_RANKED_LENGTH).trimEnd());
}

/** The body's terms, and those that only its title, its names or its `when` have. */
function termsOf(note: Note): string[] {
  const inBody = memoryTerms(note.body.slice(0, MAX_RANKED_LENGTH));
  const described = ["title", "when", "subject", "object"].flatMap((key) =>
    stringsOf(propertyOf(note.frontmatter, key))
  );
  // A file name that cabecao made repeats the title, cut short.
  const names = note.managed ? [] : [note.title];
  const labels = [...names, ...described, ...note.aliases, ...note.tags].join("\n").slice(0, MAX_RANKED_LENGTH);
  return [...inBody, ...new Set(memoryTerms(labels)).difference(new Set(inBody))];
}

export function memoryRowsOf(note: Note, n: number): Record<"memories" | "memory_terms", Row[]> {
  if (!isMemory(note)) return { memories: [], memory_terms: [] };
  const terms = termsOf(note);
  const byTerm = Map.groupBy(terms, (term) => term);
  const values = (key: string): string[] => stringsOf(propertyOf(note.frontmatter, key));
  const files = values("files").slice(0, MAX_FILE_PATTERNS);
  const confirmations = Math.max(0, parseInt(values("confirmations")[0]) || 0);
  const memory = [
    n,
    kindOf(note) ?? null,
    terms.length,
    JSON.stringify([...byTerm.keys()]),
    textHashOf(note.body),
    confirmations,
    files.length > 0 ? JSON.stringify(files) : null,
    values("branch")[0] ?? null,
  ];
  return {
    memories: [memory],
    memory_terms: [...byTerm].map(([term, uses]) => [term, n, uses.length, terms.length]),
  };
}
