// The form of an interface record, and what it means for a later release to keep it.
import { isObject, type Json, listAt, typeOf, valueAt } from "./json.ts";

/**
 * What one command, tool, reply, route or rule format promises, as short statements:
 *
 * - `limit: integer` says that it exists, with this type;
 * - `mode = "append"` says that this value is accepted, or was answered;
 * - `requires path` says that a caller must give it.
 */
export type Contract = string[];
export type Contracts = Record<string, Contract>;
/** Contracts by section, such as `commands`, and then by name. */
export type InterfaceRecord = Record<string, Contracts>;

const REQUIRES = "requires ";

export const requires = (name: string): string => REQUIRES + name;
export const equals = (name: string, value: Json): string => `${name} = ${JSON.stringify(value)}`;
const below = (path: string, key: string): string => path === "" ? key : `${path}.${key}`;

/** The path and type of every field of a reply. The items of a list share one path. */
export function fieldsOf(value: Json, path = ""): Contract {
  const found = path === "" ? [] : [`${path}: ${typeOf(value)}`];
  if (Array.isArray(value)) {
    for (const item of value) found.push(...fieldsOf(item, `${path}[]`));
  } else if (isObject(value)) {
    for (const [key, inner] of Object.entries(value)) found.push(...fieldsOf(inner, below(path, key)));
  }
  return [...new Set(found)];
}

/** What a JSON Schema accepts and requires. */
export function inputsOf(schema: Json, path = ""): Contract {
  if (!isObject(schema)) return [];
  const found = listAt(schema, "enum").map((choice) => equals(path, choice));
  if (found.length === 0 && path !== "") {
    for (const type of [schema.type ?? []].flat()) found.push(`${path}: ${type}`);
  }
  for (const alternative of listAt(schema, "anyOf")) found.push(...inputsOf(alternative, path));
  for (const name of listAt(schema, "required")) found.push(requires(below(path, String(name))));
  found.push(...inputsOf(schema.items, `${path}[]`));
  for (const [name, property] of Object.entries(valueAt(schema, "properties") ?? {})) {
    found.push(...propertyOf(property, below(path, name)));
  }
  return [...new Set(found)];
}

/** A lint condition's field has no type, only operators. One line a field keeps the record readable. */
function propertyOf(schema: Json, path: string): Contract {
  const typed = ["type", "enum", "anyOf"].some((key) => valueAt(schema, key) !== undefined);
  return typed ? inputsOf(schema, path) : [`${path}: any`];
}

function isKept(statement: string, today: Contract): boolean {
  if (today.includes(statement)) return true;
  // Asking for less breaks nobody.
  if (statement.startsWith(REQUIRES)) return true;
  // A null shows that the field exists, but not the type that it has when it is set.
  if (statement.endsWith(": null")) {
    const field = statement.slice(0, -"null".length);
    return today.some((other) => other.startsWith(field));
  }
  return false;
}

/** One line for each thing that went, changed type or became required. Additions are free. */
export function brokenPromises(recorded: InterfaceRecord, today: InterfaceRecord): string[] {
  const broken: string[] = [];
  for (const [section, contracts] of Object.entries(recorded)) {
    for (const [name, before] of Object.entries(contracts)) {
      const now = today[section]?.[name];
      if (!now) {
        broken.push(`${section}, ${name}: is gone`);
        continue;
      }
      const lost = before.filter((statement) => !isKept(statement, now));
      const demanded = now.filter((statement) => isNewDemand(statement, before));
      broken.push(...lost.map((statement) => `${section}, ${name}: lost \`${statement}\``));
      broken.push(...demanded.map((statement) => `${section}, ${name}: now ${statement}`));
    }
  }
  return broken;
}

function isNewDemand(statement: string, before: Contract): boolean {
  if (!statement.startsWith(REQUIRES) || before.includes(statement)) return false;
  // A new, optional object may require keys of its own: no earlier caller sends it.
  const parent = statement.slice(REQUIRES.length).split(".").slice(0, -1).join(".");
  return parent === "" || before.includes(`${parent}: object`);
}
