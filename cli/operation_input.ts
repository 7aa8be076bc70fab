// Builds an operation's input from what a command was given: flags, arguments, JSON, a file or stdin.
import { LIMITS } from "../core/base/limits.ts";
import { Problem } from "../core/base/problem.ts";
import type { Operation } from "../core/operations/runner/define.ts";
import { type FieldSchema, inputSchema } from "../core/operations/runner/input.ts";
import type { Args } from "./args.ts";
import type { Cli } from "./command.ts";
import { HiddenFiles } from "./hidden_files.ts";
import { parseJson } from "../core/base/json.ts";

const SHORT_FLAGS: Record<string, string> = { session_handle: "session", confirm_token: "confirm" };
/** Taken as absent, a script's unset variable here would undo something else, or edit without its guard. */
const NEVER_EMPTY = ["op", "session", "content_hash"];
/** UTF-8 takes up to four bytes for a character. The rest is room for the other fields of `--json-input`. */
const MAX_BYTES = 4 * LIMITS.writeCharacters + 65_536;
const COMPARISON_SIGNS: Record<string, string> = {
  ">=": "gte",
  "<=": "lte",
  ">": "gt",
  "<": "lt",
  "!=": "not",
  "~": "contains",
};
const CONDITION = /^([^={][^=]*?)(>=|<=|!=|[<>~](?!=))(.*)$/s;

type Input = Record<string, unknown>;

/** Every operation takes a session, whether or not its schema lists one. */
export function fieldsOf(properties: Record<string, FieldSchema>): Record<string, FieldSchema> {
  return { session_handle: {}, ...properties };
}

/** An operation's own field keeps its name when a common one would take it, as `session` does in `undo`. */
export function flagOf(field: string, { input }: Operation): string {
  const short = SHORT_FLAGS[field];
  return short && !(short in input.shape) ? short : field.replaceAll("_", "-");
}

export async function readAllText(stream: ReadableStream<Uint8Array<ArrayBuffer>>, what: string): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_BYTES) {
      const limit = LIMITS.writeCharacters.toLocaleString("en");
      throw new Problem("too_large", `${what} is over ${limit} characters.`, "Split it.");
    }
    chunks.push(chunk);
  }
  const bytes = await new Blob(chunks).arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new Problem("invalid_argument", `${what} is not UTF-8 text.`, "Save it as UTF-8, then try again.");
  }
}

async function readFile(name: string, cli: Cli): Promise<string> {
  if (name === "-") return await readAllText(Deno.stdin.readable, "The input");
  const path = cli.paths.file?.[0] ?? name;
  const missing = new Problem("not_found", `There is no file ${name}.`, "Check the path.");
  if (new HiddenFiles(cli).hides(path)) throw missing;
  try {
    const file = await Deno.open(path);
    return await readAllText(file.readable, name);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw missing;
  }
}

function parseObject(text: string, flag: string): Input {
  const value = parseJson(text);
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return { ...value };
  throw new Problem("usage", `--${flag} is not a JSON object.`, `Give one such as '{"key": "value"}'.`);
}

/** A value that reads as JSON keeps its type, unless it is a wikilink or a number that would lose digits, like 1.10. */
function parseValue(text: string): unknown {
  const parsed = parseJson(text);
  if (parsed === undefined || text.startsWith("[[")) return text;
  if (typeof parsed === "number" && String(parsed) !== text) return text;
  return parsed;
}

/** Each is `key=value`, or a whole JSON object. */
function parsePairs(pairs: string[], flag: string): Input {
  const entries = pairs.flatMap((pair): [string, unknown][] => {
    const [, key, value] = pair.match(/^([^={][^=]*)=(.*)$/s) ?? [];
    if (key !== undefined) return [[key, parseValue(value)]];
    if (/^\s*[{[]/.test(pair)) return Object.entries(parseObject(pair, flag));
    throw new Problem("usage", `--${flag} has a name but no value.`, `Write it as --${flag} NAME=VALUE.`);
  });
  return Object.fromEntries(entries);
}

/** `rating>=6` gives `{rating: {gte: 6}}`. All that is said of one key must hold. */
function parseConditions(conditions: string[], flag: string): Input {
  const byKey = new Map<string, unknown[]>();
  for (const condition of conditions) {
    const [, key, sign, text] = condition.match(CONDITION) ?? [];
    const wanted = key === undefined ? parsePairs([condition], flag) : {
      [key]: { [COMPARISON_SIGNS[sign]]: parseValue(text.trim()) },
    };
    for (const [name, value] of Object.entries(wanted)) byKey.getOrInsert(name.trim(), []).push(value);
  }
  return Object.fromEntries([...byKey].map(([key, values]) => [key, values.length === 1 ? values[0] : values]));
}

function valueOf(args: Args, flag: string, { type, items }: FieldSchema): unknown {
  if (type === "boolean") return args.flag(flag);
  if (flag === "where") return parseConditions(args.list(flag), flag);
  if (type === "object") return parsePairs(args.list(flag), flag);
  if (type !== "array") return args.text(flag);
  const list = args.list(flag);
  if (items?.enum) return list.flatMap((item) => item.split(","));
  return list.length === 1 ? list[0] : list;
}

async function jsonInput(args: Args, cli: Cli): Promise<Input> {
  if (!args.has("json-input")) return {};
  const given = args.text("json-input") || "-";
  const text = given === "-" ? await readFile("-", cli) : given;
  return parseObject(text, "json-input");
}

function flagInput(operation: Operation, properties: Record<string, FieldSchema>, args: Args): Input {
  const input: Input = {};
  for (const [field, schema] of Object.entries(fieldsOf(properties))) {
    const flag = flagOf(field, operation);
    if (!args.has(flag)) continue;
    input[field] = valueOf(args, flag, schema);
    if (input[field] === "" && NEVER_EMPTY.includes(field)) {
      throw new Problem("usage", `--${flag} is empty.`, "Give it a value, or leave it out.");
    }
  }
  return input;
}

/** Fills the content field from `--file`, from `-`, or, when it is needed and was not given, from a pipe. */
async function addContent(input: Input, field: string, isNeeded: boolean, args: Args, cli: Cli): Promise<void> {
  const given = input[field];
  const file = args.text("file");
  if (file !== undefined) {
    if (given !== undefined) throw new Problem("usage", `Both --file and ${field} were given.`, "Give one of them.");
    input[field] = await readFile(file, cli);
  } else if (given === "-") {
    input[field] = await readFile("-", cli);
  } else if (given === undefined && isNeeded && !Deno.stdin.isTerminal() && !args.has("json-input")) {
    input[field] = await readFile("-", cli) || undefined;
  }
}

/** The tool's arguments, from the command line, `--json-input`, `--file` and stdin. */
export async function gatherInput(operation: Operation, args: Args, cli: Cli): Promise<Input> {
  const { properties, required = [] } = inputSchema(operation);
  const input = { ...await jsonInput(args, cli), ...flagInput(operation, properties, args) };
  const { content, positional = [] } = operation;
  if (content) {
    const isNeeded = required.includes(content) || positional.every((field) => input[field] === undefined);
    await addContent(input, content, isNeeded, args, cli);
  }
  const name = operation.command ?? operation.name;
  const missing = required.find((field) => input[field] === undefined);
  if (missing) throw new Problem("usage", `${name} needs ${missing}.`, `For example: ${operation.examples[0]}`);
  return input;
}
