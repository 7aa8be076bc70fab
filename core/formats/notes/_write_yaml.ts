// Prints values as YAML, with quotes only where they are needed.
import { isMapping } from "../../base/json.ts";

const NEEDS_ESCAPE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\p{Cs}]/u;
const NOT_PLAIN = /^$|^[\s\-?:,[\]{}#&*!|>'"%@`+.~=<]|:\s|[:\s]$|\s#|\[\[/;
/** What this or an older YAML would read as a number, a truth value or nothing. */
const OTHER_TYPE = /^(?:null|true|false|yes|no|on|off|\d[\d_.:]*(?:e[-+]?\d+)?|0[xob][\da-f_]+)$/i;

export function doubleQuoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export interface ScalarStyle {
  /** Inside `[…]` or `{…}`, where commas and brackets need quotes. */
  flow?: boolean;
  /** The first character of the value that this one replaces or joins, whose quotes it follows. */
  like?: string;
}

/** A JSON value as YAML on one line. */
export function inlineYaml(value: unknown, { flow, like }: ScalarStyle = {}): string {
  if (Array.isArray(value)) return `[${value.map((item) => inlineYaml(item, { flow: true })).join(", ")}]`;
  if (isMapping(value)) {
    const pairs = Object.entries(value).map((pair) => pair.map((part) => inlineYaml(part, { flow: true })).join(": "));
    return `{${pairs.join(", ")}}`;
  }
  if (typeof value !== "string") return String(value);
  if (like === '"' || NEEDS_ESCAPE.test(value)) return doubleQuoted(value);
  if (like === "'") return `'${value.replaceAll("'", "''")}'`;
  const plain = !NOT_PLAIN.test(value) && !OTHER_TYPE.test(value) && !(flow && /[,[\]{}]/.test(value));
  return plain ? value : doubleQuoted(value);
}

/** The lines under a key whose value is a list or a mapping with something in it. */
export function nestedLines(value: unknown, indent: string, ending: string): string {
  if (Array.isArray(value)) return value.map((item) => `${indent}  - ${inlineYaml(item)}${ending}`).join("");
  if (!isMapping(value)) return "";
  return Object.entries(value).map(([key, inner]) => pairYaml(key, inner, `${indent}  `, ending)).join("");
}

/** A key and its value as whole lines, with lists laid out as Obsidian writes them. */
export function pairYaml(key: string, value: unknown, indent: string, ending: string): string {
  const nested = nestedLines(value, indent, ending);
  const inline = nested || value === null ? "" : ` ${inlineYaml(value)}`;
  return `${indent}${inlineYaml(key)}:${inline}${ending}${nested}`;
}
