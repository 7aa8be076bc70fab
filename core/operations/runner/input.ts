// An operation's input as the outside sees it: one JSON Schema, and one reader for whatever clients really send.
import * as z from "zod";
import { parseJson } from "../../base/json.ts";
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
  additionalProperties?: boolean;
  required?: string[];
}

export interface InputSchema extends FieldSchema {
  type: "object";
  properties: Record<string, FieldSchema>;
}

const QUERY_FIELDS = ["query", "task", "question"];
/** Judged by the check for paths, which has its own codes. */
const PATH_FIELDS = ["path", "from", "to"];
const SESSION_HANDLE = z.string().regex(/^[\w.:-]{1,80}$/, "must be a handle from recall").optional();
/** What every write takes besides its own fields. */
const COMMON_FIELDS = {
  session_handle: SESSION_HANDLE,
  confirm_token: z.string().optional(),
  dry_run: z.boolean().optional(),
};
const COMMON_INPUT = z.object(COMMON_FIELDS);

const MAX_QUOTED_FIELD_LENGTH = 24;
const MAX_QUOTED_PATH_LENGTH = 60;

export interface CommonInput {
  session_handle?: string;
  confirm_token?: string;
  dry_run?: boolean;
}

/** Only the keywords that every client accepts. Every object has `properties`, and every array `items`. */
function portableSchema(full: FieldSchema): FieldSchema {
  const schema: FieldSchema = { type: full.type ?? "string" };
  if (full.description) schema.description = full.description;
  if (full.enum) schema.enum = full.enum;
  const hasUsefulDefault = full.default !== undefined && full.default !== false && typeof full.default !== "object";
  if (hasUsefulDefault) schema.default = full.default;
  if (full.type === "array") schema.items = portableSchema(full.items ?? {});
  if (full.type === "object") {
    const fields = Object.entries(full.properties ?? {});
    schema.properties = Object.fromEntries(fields.map(([name, field]) => [name, portableSchema(field)]));
    // Some clients take an object with no listed properties as one that must stay empty.
    if (!full.properties) schema.additionalProperties = true;
  }
  if (full.required?.length) schema.required = full.required;
  return schema;
}

const schemas = new WeakMap<Operation, InputSchema>();

export function inputSchema(operation: Operation): InputSchema {
  return schemas.getOrInsertComputed(operation, () => {
    const input = operation.effect === "write" ? operation.input.safeExtend(COMMON_FIELDS) : operation.input;
    // Zod's type allows for all of JSON Schema. The operations' inputs use only what `FieldSchema` has.
    const full = z.toJSONSchema(input, { io: "input", unrepresentable: "any" }) as FieldSchema;
    const schema = portableSchema(full);
    return { ...schema, type: "object", properties: schema.properties ?? {} };
  });
}

function malformedCall(operation: Operation, message: string): Problem {
  const fields = Object.keys(operation.input.shape).join(", ") || "no arguments";
  return new MalformedCall("invalid_argument", message, `Correct the call. ${operation.name} takes ${fields}.`);
}

function coerceToList(value: string): unknown {
  const text = value.trim();
  // Two opening brackets start a wikilink.
  const mayBeJson = /^[[{"](?!\[)/.test(text);
  if (!mayBeJson) return [text];
  const parsed = parseJson(text);
  if (parsed !== undefined) return typeof parsed === "string" ? [parsed] : parsed;
  // A sentence may start with a quotation or a ticked box. Only what starts as a list of strings was meant as JSON.
  const meantAsJson = /^\[\s*["']/.test(text);
  return meantAsJson ? value : [text];
}

/** Text that does not convert is left as it is, for validation to refuse. */
function coerceText(value: string, type: string | undefined): unknown {
  const text = value.trim();
  switch (type) {
    case "boolean":
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : value;
    case "integer":
    case "number":
      return Number.isNaN(Number(text)) ? value : Number(text);
    case "array":
      return coerceToList(value);
    case "object": {
      const parsed = parseJson(text);
      return parsed === undefined ? value : parsed;
    }
    default:
      return value;
  }
}

/** Some clients send every value as text, and lists and objects as JSON inside it. Others send numbers for text. */
function coerce(value: unknown, { type, items }: FieldSchema): unknown {
  if (typeof value === "string") return coerceText(value, type);
  if (typeof value === "number" && type === "string") return String(value);
  if (Array.isArray(value) && items) return value.map((item) => typeof item === "number" ? coerce(item, items) : item);
  return value;
}

/** False when any string in the value, or any key, holds a NUL or half a surrogate pair. */
function isText(value: unknown): boolean {
  if (typeof value === "string") return !value.includes("\0") && value.isWellFormed();
  if (typeof value !== "object" || value === null) return true;
  return Object.entries(value).flat().every(isText);
}

/** Counts a surrogate pair as one character, and only when that could matter. */
function isLongerThan(text: string, limit: number): boolean {
  if (text.length <= limit) return false;
  return text.length > 2 * limit || text.replace(/[\udc00-\udfff]/g, "").length > limit;
}

function refuseOversized(field: string, value: unknown, depth = 0): void {
  const limit = QUERY_FIELDS.includes(field) ? LIMITS.queryCharacters : LIMITS.writeCharacters;
  if (typeof value === "string" && isLongerThan(value, limit)) {
    const message = `${field} is over ${limit.toLocaleString("en")} characters.`;
    throw new Problem("too_large", message, "Shorten or split it.");
  }
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.frontmatterDepth) {
    throw new Problem("too_large", `${field} is nested over ${LIMITS.frontmatterDepth} levels deep.`, "Flatten it.");
  }
  for (const inner of Object.values(value)) refuseOversized(field, inner, depth + 1);
  if (depth > 0) return;
  // Many small parts can be too large together.
  const json = JSON.stringify(value);
  if (json.length > LIMITS.writeCharacters) refuseOversized(field, json);
}

function readField(operation: Operation, field: string, sent: unknown, schema: FieldSchema): unknown {
  refuseOversized(field, sent);
  const value = coerce(sent, schema);
  if (value !== sent) refuseOversized(field, value);
  if (operation.effect === "write" && !PATH_FIELDS.includes(field) && !isText(value)) {
    throw malformedCall(operation, `${field} is not text: it holds a NUL or half a character.`);
  }
  return value;
}

function validate<Schema extends z.ZodObject>(
  operation: Operation,
  schema: Schema,
  values: Record<string, unknown>,
): z.output<Schema> {
  const result = schema.safeParse(values);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  if (path.length === 0) throw malformedCall(operation, message);
  const name = path.join(".").slice(0, MAX_QUOTED_PATH_LENGTH);
  const isMissing = path.length === 1 && values[String(path[0])] === undefined;
  throw malformedCall(operation, isMissing ? `${name} is required.` : `${name}: ${message}.`);
}

/** An unknown field is refused: a misspelt `dry_run` must not become a real write. Those in `ignorable` are dropped. */
export function readInput(
  operation: Operation,
  sent: Record<string, unknown>,
  ignorable: string[] = [],
): { input: Record<string, unknown>; common: CommonInput; ignored: boolean } {
  const { properties, required = [] } = inputSchema(operation);
  const own: Record<string, unknown> = {};
  const common: Record<string, unknown> = {};
  let ignored = false;
  for (const [field, raw] of Object.entries(sent)) {
    // Clients send null or "" for an optional argument that they mean to leave out.
    if (raw === null || raw === undefined) continue;
    if (raw === "" && !required.includes(field) && field !== operation.content) continue;

    const isKnown = Object.hasOwn(properties, field) || field === "session_handle";
    if (!isKnown && ignorable.includes(field)) {
      ignored = true;
      continue;
    }
    if (!isKnown) throw malformedCall(operation, `There is no argument "${field.slice(0, MAX_QUOTED_FIELD_LENGTH)}".`);

    const value = readField(operation, field, raw, properties[field] ?? {});
    if (value === null) continue;
    if (Object.hasOwn(COMMON_FIELDS, field)) common[field] = value;
    if (Object.hasOwn(operation.input.shape, field)) own[field] = value;
  }
  return {
    input: validate(operation, operation.input, own),
    common: validate(operation, COMMON_INPUT, common),
    ignored,
  };
}
