import { applyEdits, modify } from "jsonc-parser";
import { deepEqual } from "./_yaml_editor.ts";
import type { Frontmatter } from "./types.ts";

/** Changes the properties that differ. New ones follow the indentation of the first. */
export function editJson(json: string, ending: string, before: Frontmatter, after: Frontmatter): string {
  const indent = /\n([ \t]+)"/.exec(json)?.[1] ?? "  ";
  const isOneLine = !json.trim().includes("\n");
  const layout = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: ending };
  const formattingOptions = isOneLine ? undefined : layout;
  let edited = json;
  for (const key of Object.keys({ ...before, ...after })) {
    const value = Object.hasOwn(after, key) ? after[key] : undefined;
    if (!deepEqual(before[key], value)) {
      edited = applyEdits(edited, modify(edited, [key], value, { formattingOptions }));
    }
  }
  return edited;
}
