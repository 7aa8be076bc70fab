// An operation's input as the outside sees it: one JSON Schema, and one reader for whatever clients really send.
import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { MalformedCall, Problem } from "../../base/problem.ts";
import type { Operation } from "./define.ts";

export interface FieldSchema {
  type?: string;
  description?: string;
  enum?: string[];
  default?: unknown;
  items?: FieldSchema;
  properties?: Record<string, FieldSchema>;
  required?: string[];
}

export interface InputSchema extends FieldSchema {
  type: "object";
  properties: Record<string, FieldSchema>;
}

const QUERY_FIELDS = ["query", "task", "question"];
/** Judged by the check for paths, which has its own codes. */
const PATH_FIELDS = ["path", "from", "to"];
const SESSION = z.string().regex(/^[\w.:-]{1,80}$/, "must be a handle from recall").optional();
const COMMON = { session_handle: SESSION, confirm_token: z.string().optional(), dry_run: z.boolean().optional() };

export interface CommonInput {
  session_handle?: string;
  confirm_token?: string;
  dry_run?: boolean;
}

/** Only the keywords that every client accepts. Every object has `properties`, and every array `items`. */
function plain(
  { type, description, enum: choices, default: fallback, items, properties, required }: FieldSchema,
): FieldSchema {
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, plain(field)]);
  return {
    type: type ?? "string",
    ...description && { description },
    ...choices && { enum: choices },
    ...fallback !== undefined && typeof fallback !== "object" && fallback !== false && { default: fallback },
    ...type === "array" && { items: plain(items ?? {}) },
    ...type === "object" && { properties: Object.fromEntries(fields) },
    // Some clients take an object with no listed properties as one that must stay empty.
    ...type === "object" && !properties && { additionalProperties: true },
    ...required?.length && { required },
  };
}

const schemas = new WeakMap<Operation, InputSchema>();

export function inputSchema(operation: Operation): InputSchema {
  if (!schemas.has(operation)) {
    const input = operation.effect === "write" ? operation.input.safeExtend(COMMON) : operation.input;
    schemas.set(
      operation,
      plain(z.toJSONSchema(input, { io: "input", unrepresentable: "any" }) as FieldSchema) as InputSchema,
    );
  }
  return schemas.get(operation)!;
}

function invalid(operation: Operation, message: string): Problem {
  const fields = Object.keys(operation.input.shape).join(", ") || "no arguments";
  return new MalformedCall("invalid_argument", message, `Correct the call. ${operation.name} takes ${fields}.`);
}

/** Some clients send every value as text, and lists and objects as JSON inside it. */
function decoded(value: unknown, { type, items }: FieldSchema): unknown {
  if (Array.isArray(value) && items) return value.map((item) => typeof item === "number" ? decoded(item, items) : item);
  if (typeof value !== "string") return type === "string" && typeof value === "number" ? String(value) : value;
  const text = value.trim();
  if (type === "boolean") return { true: true, false: false }[text.toLowerCase()] ?? value;
  if (type === "integer" || type === "number") return Number.isNaN(Number(text)) ? value : Number(text);
  if (type === "array" && !/^[[{"](?!\[)/.test(text)) return [text];
  // A sentence may start with a quotation or a ticked box. Only what starts as a list of strings was meant as JSON.
  const asSent = type === "array" && !/^\[\s*["']/.test(text) ? [text] : value;
  if (type !== "array" && type !== "object") return value;
  try {
    const parsed: unknown = JSON.parse(text);
    return type === "array" && typeof parsed === "string" ? [parsed] : parsed;
  } catch {
    return asSent;
  }
}

function isText(value: unknown): boolean {
  if (typeof value === "string") return !value.includes("\0") && value.isWellFormed();
  return typeof value !== "object" || value === null || Object.entries(value).flat().every(isText);
}

function refuseOversized(field: string, value: unknown, depth = 0): void {
  const limit = QUERY_FIELDS.includes(field) ? LIMITS.queryCharacters : LIMITS.writeCharacters;
  const tooLong = typeof value === "string" && value.length > limit &&
    (value.length > 2 * limit || value.replace(/[\udc00-\udfff]/g, "").length > limit);
  if (tooLong) {
    throw new Problem(
      "too_large",
      `${field} is over ${limit.toLocaleString("en")} characters.`,
      "Shorten or split it.",
    );
  }
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.frontmatterDepth) {
    throw new Problem("too_large", `${field} is nested over ${LIMITS.frontmatterDepth} levels deep.`, "Flatten it.");
  }
  for (const inner of Object.values(value)) refuseOversized(field, inner, depth + 1);
  if (depth === 0 && JSON.stringify(value).length > LIMITS.writeCharacters) {
    refuseOversized(field, JSON.stringify(value));
  }
}

/** An unknown field is refused: a misspelt `dry_run` must not become a real write. Those in `ignorable` are dropped. */
export function readInput(
  operation: Operation,
  sent: Record<string, unknown>,
  ignorable: string[] = [],
): { input: Record<string, unknown>; common: CommonInput; ignored: boolean } {
  const { properties, required = [] } = inputSchema(operation);
  const [own, common]: Record<string, unknown>[] = [{}, {}];
  let ignored = false;
  for (const [field, raw] of Object.entries(sent)) {
    if (raw === null || raw === undefined) continue;
    if (raw === "" && !required.includes(field) && field !== operation.content) continue;
    if (!Object.hasOwn(properties, field) && field !== "session_handle") {
      if (!ignorable.includes(field)) throw invalid(operation, `There is no argument "${field.slice(0, 24)}".`);
      ignored = true;
      continue;
    }
    refuseOversized(field, raw);
    const value = decoded(raw, properties[field] ?? {});
    if (value !== raw) refuseOversized(field, value);
    if (operation.effect === "write" && !PATH_FIELDS.includes(field) && !isText(value)) {
      throw invalid(operation, `${field} is not text: it holds a NUL or half a character.`);
    }
    if (value === null) continue;
    if (Object.hasOwn(COMMON, field)) common[field] = value;
    if (Object.hasOwn(operation.input.shape, field)) own[field] = value;
  }
  const parse = <Schema extends z.ZodObject>(schema: Schema, values: Record<string, unknown>): z.output<Schema> => {
    const result = schema.safeParse(values);
    if (result.success) return result.data;
    const [{ path, message }] = result.error.issues;
    if (path.length === 0) throw invalid(operation, message);
    const missing = path.length === 1 && values[String(path[0])] === undefined;
    throw invalid(operation, `${path.join(".").slice(0, 60)}${missing ? " is required" : `: ${message}`}.`);
  };
  return { input: parse(operation.input, own), common: parse(z.object(COMMON), common), ignored };
}
