// Reads the fields that rules name, such as `from.fm.status`, from rows.
import { isMapping } from "../../base/json.ts";
import { propertyOf } from "../../formats/notes/mod.ts";

export type FieldReader = (row: object) => unknown;

/** Splits after `fm.`: what follows is one frontmatter key, whatever dots it holds. */
const FIELD_AND_PROPERTY = /^(.*?)(?:(?<=^fm|\.fm)\.(.*))?$/s;

/** False for a missing value, and for a text, list or mapping with nothing in it. */
export function isPresent(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isPresent);
  if (isMapping(value)) return Object.keys(value).length > 0;
  if (typeof value === "string") return /\S/.test(value);
  return value !== undefined && value !== null;
}

/** The `path` of a field's value, when the value is a note or a file. */
export function pathOf(value: unknown): unknown {
  return isMapping(value) ? value.path : undefined;
}

/** `a.b` is the key of that very name if there is one, and otherwise `b` inside `a`. */
function nestedProperty(value: unknown, name: string): unknown {
  if (!isMapping(value)) return undefined;
  const direct = propertyOf(value, name) ?? propertyOf(value, name.normalize("NFD"));
  if (direct !== undefined && direct !== null) return direct;
  const dot = name.indexOf(".");
  if (dot < 0) return undefined;
  return nestedProperty(propertyOf(value, name.slice(0, dot)), name.slice(dot + 1));
}

/** The steps to a field, and the frontmatter key after them, if any. */
function splitField(field: string): { steps: string[]; property?: string } {
  const [, steps, property] = FIELD_AND_PROPERTY.exec(field.normalize())!;
  return { steps: steps.split("."), property };
}

/** The field must have been checked against its kind of row. */
export function fieldReader(field: string): FieldReader {
  const { steps, property } = splitField(field);
  return (row) => {
    let value: unknown = row;
    for (const step of steps) value = (value as Record<string, unknown> | undefined)?.[step];
    return property === undefined ? value : nestedProperty(value, property);
  };
}

/** Sets a field where `fieldReader` will look for it. Objects on the way are copied, because other rows share them. */
export function setField(row: Record<string, unknown>, field: string, value: unknown): void {
  const { steps, property } = splitField(field);
  const key = property ?? steps.pop()!;
  let parent = row;
  for (const step of steps) {
    const copy: Record<string, unknown> = Object.assign(Object.create(null), parent[step]);
    parent[step] = copy;
    parent = copy;
  }
  parent[key] = value;
}
