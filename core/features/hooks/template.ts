import { isMapping } from "../../base/json.ts";

type Table = Record<string, unknown>;

/** Replaces each value that is exactly `{{name}}`. What is put in is never read as a template. */
export function fillTemplate(template: Table, values: Table): Table {
  const filled: Table = {};
  for (const [key, value] of Object.entries(template)) {
    const name = typeof value === "string" ? /^\{\{(\w+)\}\}$/.exec(value)?.[1] : undefined;
    if (name) filled[key] = values[name];
    else filled[key] = isMapping(value) ? fillTemplate(value, values) : value;
  }
  return filled;
}
