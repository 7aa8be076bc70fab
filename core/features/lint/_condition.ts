// Compiles a rule's `where` or `assert` into a function that tests rows.
import { addDays } from "../../base/dates.ts";
import { isMapping } from "../../base/json.ts";
import { normalizeText } from "../../base/text.ts";
import { type Day, foldName, parseDay, stringsOf } from "../../formats/notes/mod.ts";
import { globMatcher } from "../../formats/paths/glob.ts";
import { compilePattern, patternFault } from "../../formats/rules/pattern.ts";
import { fieldReader, isPresent } from "./_fields.ts";

export type RowTest = (row: object) => boolean;
type ValueTest = (value: unknown) => boolean;
/** A test, or the message that says why none could be made. */
type TestOrError = ValueTest | string;
type Comparison = (a: string | number, b: string | number) => boolean;
/** The keys and indexes that lead to a value in the rule file. */
export type KeyPath = (string | number)[];

export interface CompileContext {
  today: Day;
  /** Called for every field that the condition names, so that it can be checked. */
  onField(field: string, at: KeyPath): void;
  onError(message: string, at: KeyPath): void;
}

const RELATIVE_DAY = /^today(?: *([-+]) *(\d{1,5}) *d)?$/i;
const NUMBER = /^-?\d+(?:\.\d+)?$/;
const COMPARISONS: Record<string, Comparison> = {
  lt: (a, b) => a < b,
  lte: (a, b) => a <= b,
  gt: (a, b) => a > b,
  gte: (a, b) => a >= b,
};
export const OPERATORS = ["present", "glob", "matches", ...Object.keys(COMPARISONS)];

function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

/** A field with several values passes when one of them does. A missing field never passes. */
function anyText(test: (text: string) => boolean): ValueTest {
  return (value) => typeof value === "string" ? test(value) : stringsOf(value).some(test);
}

/** Reads a date, `today` or `today-30d`. */
function parseDayOperand(operand: unknown, today: Day): Day | undefined {
  if (typeof operand !== "string") return undefined;
  const relative = RELATIVE_DAY.exec(operand.trim());
  if (!relative) return parseDay(operand);
  const [, sign = "+", days = "0"] = relative;
  return addDays(today, Number(sign + days));
}

function equalsOneOf(operands: unknown[], today: Day): ValueTest {
  const texts = new Set(operands.map((operand) => foldName(String(operand))));
  const days = new Set(operands.map((operand) => parseDayOperand(operand, today)).filter(Boolean));
  const test = anyText((text) => texts.has(foldName(text)) || (days.size > 0 && days.has(parseDay(text))));
  return (value) => typeof value === "boolean" ? texts.has(String(value)) : test(value);
}

function compilePresent(operand: unknown): TestOrError {
  if (typeof operand !== "boolean") return "Use true or false";
  return (value) => isPresent(value) === operand;
}

function compileGlobs(globs: string[]): TestOrError {
  if (globs.some((glob) => /\{.*,.*\}/.test(glob))) return "Globs have no braces. Use a list";
  return anyText(globMatcher(globs));
}

function compilePatterns(sources: string[]): TestOrError {
  const error = sources.map(patternFault).find(Boolean);
  if (error) return error;
  const patterns = sources.map((source) => compilePattern(source.normalize()));
  return anyText((text) => patterns.some((pattern) => pattern.test(normalizeText(text))));
}

function compileComparison(compare: Comparison, operand: unknown, today: Day): TestOrError {
  if (typeof operand === "number" || (typeof operand === "string" && NUMBER.test(operand))) {
    return anyText((text) => text.trim() !== "" && compare(Number(text), Number(operand)));
  }
  const limit = parseDayOperand(operand, today);
  if (limit === undefined) return "Use a number, a date such as 2026-01-31, or a day such as today-30d";
  return anyText((text) => {
    const day = parseDay(text);
    return day !== undefined && compare(day, limit);
  });
}

function compileOperator(operator: string, operand: unknown, today: Day): TestOrError {
  if (operator === "present") return compilePresent(operand);
  if (operator === "glob" || operator === "matches") {
    const sources = asList(operand);
    if (!sources.every((source) => typeof source === "string")) return "Use a text in single quotes, or a list of them";
    return operator === "glob" ? compileGlobs(sources) : compilePatterns(sources);
  }
  if (Object.hasOwn(COMPARISONS, operator)) return compileComparison(COMPARISONS[operator], operand, today);
  return `There is no such operator. Use ${OPERATORS.join(", ")}`;
}

/** `expected` is a value, a list of values, or a mapping of operators to operands. */
function compileValueTests(expected: unknown, at: KeyPath, { today, onError }: CompileContext): ValueTest[] {
  if (!isMapping(expected)) {
    const operands = asList(expected);
    if (operands.every((operand) => typeof operand !== "object")) return [equalsOneOf(operands, today)];
    onError("Give a value or a list of values, with links and tags in quotes, or {present: false}", at);
    return [];
  }
  if (!isPresent(expected)) onError("Give a value, a list or an operator", at);
  const tests: ValueTest[] = [];
  for (const [operator, operand] of Object.entries(expected)) {
    const test = compileOperator(operator, operand, today);
    if (typeof test === "string") onError(test, [...at, operator]);
    else tests.push(test);
  }
  return tests;
}

function compileField(field: string, expected: unknown, at: KeyPath, context: CompileContext): RowTest {
  context.onField(field, at);
  const tests = compileValueTests(expected, at, context);
  const read = fieldReader(field);
  return (row) => {
    const value = read(row);
    return tests.every((test) => test(value));
  };
}

function compileList(conditions: unknown, at: KeyPath, context: CompileContext): RowTest[] {
  if (!Array.isArray(conditions) || conditions.length === 0) {
    context.onError("Give a list of conditions", at);
    return [];
  }
  return conditions.map((condition, index) => compileCondition(condition, [...at, index], context));
}

function compileEntry(key: string, value: unknown, at: KeyPath, context: CompileContext): RowTest {
  switch (key) {
    case "not": {
      const test = compileCondition(value, at, context);
      return (row) => !test(row);
    }
    case "all": {
      const tests = compileList(value, at, context);
      return (row) => tests.every((test) => test(row));
    }
    case "any": {
      const tests = compileList(value, at, context);
      return (row) => tests.some((test) => test(row));
    }
    default:
      return compileField(key, value, at, context);
  }
}

/** Every entry of the condition must hold. Mistakes go to `context.onError`, so that all are found in one pass. */
export function compileCondition(condition: unknown, at: KeyPath, context: CompileContext): RowTest {
  if (!isMapping(condition) || !isPresent(condition)) {
    context.onError("A condition is one or more `field: value` pairs", at);
    return () => false;
  }
  const tests = Object.entries(condition).map(([key, value]) => compileEntry(key, value, [...at, key], context));
  if (tests.length === 1) return tests[0];
  return (row) => tests.every((test) => test(row));
}
