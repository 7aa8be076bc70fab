import { type Day, foldName, type Frontmatter, parseDay, propertyOf, stringsOf } from "../../formats/notes/mod.ts";
import { globTest } from "../../formats/paths/glob.ts";
import { compilePattern, patternFault } from "../../formats/rules/pattern.ts";

export type Test = (row: object) => boolean;
type ValueTest = (value: unknown) => boolean;
type Place = (string | number)[];

export interface Compilation {
  today: Day;
  /** Told of every field that is named, so that it can be checked. */
  onField(field: string, at: Place): void;
  onFault(message: string, at: Place): void;
}

function isMapping(value: unknown): value is Frontmatter {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function nestedProperty(value: unknown, name: string): unknown {
  if (!isMapping(value)) return undefined;
  const dot = name.indexOf(".");
  const whole = propertyOf(value, name) ?? propertyOf(value, name.normalize("NFD"));
  return whole ?? (dot < 0 ? undefined : nestedProperty(propertyOf(value, name.slice(0, dot)), name.slice(dot + 1)));
}

/** The steps to a field, and the frontmatter key after them, which may itself hold dots. */
export function splitField(field: string): { steps: string[]; property?: string } {
  const [, own, property] = /^(.*?)(?:(?<=^fm|\.fm)\.(.*))?$/s.exec(field.normalize())!;
  return { steps: own.split("."), property };
}

/** Reads `from.fm.status` and the like. The field must have been checked against its kind of row. */
export function fieldReader(field: string): (row: object) => unknown {
  const { steps, property } = splitField(field);
  return (row) => {
    let value: unknown = row;
    for (const step of steps) value = (value as Frontmatter | undefined)?.[step];
    return property === undefined ? value : nestedProperty(value, property);
  };
}

export function isPresent(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isPresent);
  if (isMapping(value)) return Object.keys(value).length > 0;
  return value !== undefined && value !== null && (typeof value !== "string" || /\S/.test(value));
}

/** A field with several values passes when one does, and a missing field never. */
function anyText(test: (text: string) => boolean): ValueTest {
  return (value) => typeof value === "string" ? test(value) : stringsOf(value).some(test);
}

function dayOperand(operand: unknown, today: Day): Day | undefined {
  if (typeof operand !== "string") return undefined;
  const relative = /^today(?: *([-+]) *(\d{1,5}) *d)?$/i.exec(operand.trim());
  if (!relative) return parseDay(operand);
  const days = Number(`${relative[1] ?? ""}${relative[2] ?? 0}`);
  return new Date(Date.parse(today) + days * 86_400_000).toISOString().slice(0, 10);
}

function equalsOneOf(operands: unknown[], today: Day): ValueTest {
  const texts = new Set(operands.map((operand) => foldName(String(operand))));
  const days = new Set(operands.map((operand) => dayOperand(operand, today)).filter(Boolean));
  const test = anyText((text) => texts.has(foldName(text)) || (days.size > 0 && days.has(parseDay(text))));
  return (value) => typeof value === "boolean" ? texts.has(String(value)) : test(value);
}

const ORDERS: Record<string, (a: string | number, b: string | number) => boolean> = {
  lt: (a, b) => a < b,
  lte: (a, b) => a <= b,
  gt: (a, b) => a > b,
  gte: (a, b) => a >= b,
};
export const OPERATORS = ["present", "glob", "matches", ...Object.keys(ORDERS)];

/** A test, or what is wrong with the operator or its operand. */
function operatorTest(operator: string, operand: unknown, today: Day): ValueTest | string {
  if (operator === "present") {
    return typeof operand === "boolean" ? (value) => isPresent(value) === operand : "Use true or false";
  }
  if (operator === "glob" || operator === "matches") {
    const sources = [operand].flat();
    if (!sources.every((source) => typeof source === "string")) return "Use a text in single quotes, or a list of them";
    if (operator === "glob") {
      return sources.some((glob) => /\{.*,.*\}/.test(glob))
        ? "Globs have no braces. Use a list"
        : anyText(globTest(sources));
    }
    const fault = sources.map(patternFault).find(Boolean);
    if (fault) return fault;
    const patterns = sources.map((source) => compilePattern(source.normalize()));
    return anyText((text) => patterns.some((pattern) => pattern.test(text.normalize())));
  }
  if (!Object.hasOwn(ORDERS, operator)) return `There is no such operator. Use ${OPERATORS.join(", ")}`;
  const holds = ORDERS[operator];
  if (typeof operand === "number" || (typeof operand === "string" && /^-?\d+(?:\.\d+)?$/.test(operand))) {
    return anyText((text) => text.trim() !== "" && holds(Number(text), Number(operand)));
  }
  const day = dayOperand(operand, today);
  if (day === undefined) return "Use a number, a date such as 2026-01-31, or a day such as today-30d";
  return anyText((text) => {
    const found = parseDay(text);
    return found !== undefined && holds(found, day);
  });
}

function fieldTest(field: string, wanted: unknown, at: Place, compilation: Compilation): Test {
  const { today, onField, onFault } = compilation;
  onField(field, at);
  const tests: ValueTest[] = [];
  if (isMapping(wanted)) {
    if (!isPresent(wanted)) onFault("Give a value, a list or an operator", at);
    for (const [operator, operand] of Object.entries(wanted)) {
      const test = operatorTest(operator, operand, today);
      if (typeof test === "string") onFault(test, [...at, operator]);
      else tests.push(test);
    }
  } else {
    const operands = [wanted].flat();
    if (operands.some((operand) => typeof operand === "object")) {
      onFault("Give a value or a list of values, with links and tags in quotes, or {present: false}", at);
    } else tests.push(equalsOneOf(operands, today));
  }
  const read = fieldReader(field);
  return (row) => {
    const value = read(row);
    return tests.every((test) => test(value));
  };
}

export function compileCondition(condition: unknown, at: Place, compilation: Compilation): Test {
  if (!isMapping(condition) || !isPresent(condition)) {
    compilation.onFault("A condition is one or more `field: value` pairs", at);
    return () => false;
  }
  const tests = Object.entries(condition).map(([key, value]): Test => {
    if (key === "not") {
      const inner = compileCondition(value, [...at, key], compilation);
      return (row) => !inner(row);
    }
    if (key !== "all" && key !== "any") return fieldTest(key, value, [...at, key], compilation);
    const parts = Array.isArray(value)
      ? value.map((part, n) => compileCondition(part, [...at, key, n], compilation))
      : [];
    if (parts.length === 0) compilation.onFault("Give a list of conditions", [...at, key]);
    return key === "all" ? (row) => parts.every((part) => part(row)) : (row) => parts.some((part) => part(row));
  });
  return tests.length === 1 ? tests[0] : (row) => tests.every((test) => test(row));
}
