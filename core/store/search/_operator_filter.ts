// Works out which notes pass a query's operators.
import type { Day } from "../../base/dates.ts";
import { type NoteFilter, postingNote, type PropertyCondition, type TextReader, words } from "../index/mod.ts";
import { holdsPhrases } from "./_candidates.ts";
import { boundaryOf } from "./day_conditions.ts";
import type { Expression, Field } from "./_operators.ts";
import { plainWords, type Query } from "./_query.ts";
import type { Lexicon } from "./_terms.ts";

/** Less than any word scores. */
const WORDLESS_SCORE = 1e-9;
const COMPARISONS = { ">=": "gte", "<=": "lte", ">": "gt", "<": "lt" } as const;
const TASK_STATES = { "task": undefined, "task-todo": true, "task-done": false } as const;

/** The filter that means the same as an operator on a tag or a property. */
export function filterOf(expression: Expression): NoteFilter | undefined {
  if (expression.kind === "field" && expression.field === "tag") return { tags: [expression.value] };
  if (expression.kind !== "property") return undefined;
  return { where: [propertyCondition(expression.key, expression.value, expression.quoted)] };
}

function propertyCondition(key: string, value: string | undefined, quoted: boolean): PropertyCondition {
  if (value === undefined) return [key, null, "not"];
  if (quoted || /^-?[\d.]+$/.test(value)) return [key, value];
  if (value === "null") return [key, null];
  const comparison = comparisonIn(value);
  return comparison ? [key, value.slice(comparison[0].length), comparison[1]] : [key, value, "contains"];
}

/** With a day in place of each time that it compares with, as in `[due:<today]`. */
export function withDaysIn(expression: Expression, today: Day): Expression {
  if (expression.kind === "not") return { ...expression, item: withDaysIn(expression.item, today) };
  if ("items" in expression) return { ...expression, items: expression.items.map((item) => withDaysIn(item, today)) };
  if (expression.kind !== "property" || expression.quoted) return expression;
  const { value = "" } = expression;
  const [sign, comparison] = comparisonIn(value) ?? [];
  if (!sign || !comparison) return expression;
  return { ...expression, value: sign + boundaryOf(value.slice(sign.length), comparison, today) };
}

function comparisonIn(value: string): [sign: string, "gt" | "gte" | "lt" | "lte"] | undefined {
  return Object.entries(COMPARISONS).find(([sign]) => value.startsWith(sign));
}

/** Leaves a score to the notes that pass, and to no other. */
export function keepPassing(scores: Float32Array, allowed: Uint8Array, query: Query, reader: TextReader): void {
  for (let n = 0; n < scores.length; n++) scores[n] *= allowed[n];
  if (query.needsWords) return;
  // Those that hold no word of the query follow the others, newest first.
  const passing = reader.newestFirst().filter((n) => allowed[n] === 1 && scores[n] === 0);
  for (const [place, n] of passing.entries()) scores[n] = WORDLESS_SCORE / (place + 1);
}

/** A 1 at the number of each note that passes. */
export function notesPassing(expression: Expression, lexicon: Lexicon): Uint8Array {
  const { reader } = lexicon;
  switch (expression.kind) {
    case "not":
      return notesPassing(expression.item, lexicon).map((passes) => 1 - passes);
    case "all":
      return intersection(expression.items.map((item) => notesPassing(item, lexicon)), reader);
    case "any":
      return expression.items.map((item) => notesPassing(item, lexicon))
        .reduce((either, next) => either.map((passes, n) => passes | next[n]));
    case "text":
      return notesWithText(expression.text, expression.quoted, lexicon);
    case "field":
      return marked(notesWithField(expression.field, expression.value, reader), reader);
    case "property":
      return marked(reader.passing({ ...filterOf(expression), includeArchived: true }), reader);
  }
}

function notesWithField(field: Field, value: string, reader: TextReader): number[] {
  if (field === "tag") return reader.passing({ tags: [value], includeArchived: true });
  if (field === "path" || field === "file") return reader.withPathPart(value, field === "file");
  return reader.withTask(value, TASK_STATES[field]);
}

function notesWithText(text: string, quoted: boolean, lexicon: Lexicon): Uint8Array {
  const { reader } = lexicon;
  const holders = words(text).map((word) => {
    const postings = quoted ? reader.postings(word) : lexicon.term(word, true).forms.flatMap((form) => form.postings);
    return marked(postings.map(postingNote), reader);
  });
  if (holders.length === 0) return marked([], reader);
  const holdingAll = intersection(holders, reader);
  const phrase = plainWords(text);
  if (!quoted || phrase.length < 2) return holdingAll;
  return holdingAll.map((holds, n) => holds && holdsPhrases(reader, n, [phrase]) ? 1 : 0);
}

function marked(numbers: number[], reader: TextReader): Uint8Array {
  const marks = new Uint8Array(reader.lastNumber + 1);
  for (const n of numbers) marks[n] = 1;
  return marks;
}

function intersection(sets: Uint8Array[], reader: TextReader): Uint8Array {
  const everyNote: Uint8Array = new Uint8Array(reader.lastNumber + 1).fill(1);
  return sets.reduce((both, next) => both.map((passes, n) => passes & next[n]), everyNote);
}
