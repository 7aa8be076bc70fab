import { LIMITS } from "../core/base/limits.ts";
import { Problem } from "../core/base/problem.ts";
import type { Operation } from "../core/operations/runner/define.ts";
import { type FieldSchema, inputSchema } from "../core/operations/runner/input.ts";
import type { Args } from "./args.ts";
import type { Cli } from "./command.ts";

const SHORT_FLAGS: Record<string, string> = { session_handle: "session", confirm_token: "confirm" };
/** Taken as absent, a script's unset variable here would undo something else, or edit without its guard. */
const NEVER_EMPTY = ["op", "session", "content_hash"];
const MAX_BYTES = 4 * LIMITS.writeCharacters + 65_536;

/** An operation's own field keeps its name when a common one would take it, as `session` does in `undo`. */
export function flagOf(field: string, { input }: Operation): string {
  const short = SHORT_FLAGS[field];
  return short && !(short in input.shape) ? short : field.replaceAll("_", "-");
}

export async function readAllText(stream: ReadableStream<Uint8Array>, what: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > MAX_BYTES) {
      throw new Problem(
        "too_large",
        `${what} is over ${LIMITS.writeCharacters.toLocaleString("en")} characters.`,
        "Split it.",
      );
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await new Blob(chunks as BlobPart[]).arrayBuffer());
  } catch {
    throw new Problem("invalid_argument", `${what} is not UTF-8 text.`, "Save it as UTF-8, then try again.");
  }
}

async function readFile(name: string, { paths }: Cli): Promise<string> {
  if (name === "-") return await readAllText(Deno.stdin.readable, "The input");
  try {
    return await readAllText((await Deno.open(paths.file?.[0] ?? name)).readable, name);
  } catch (error) {
    throw error instanceof Deno.errors.NotFound
      ? new Problem("not_found", `There is no file ${name}.`, "Check the path.")
      : error;
  }
}

function jsonObject(text: string, flag: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return { ...value };
  } catch {
    // Reported below.
  }
  throw new Problem("usage", `--${flag} is not a JSON object.`, `Give one such as '{"key": "value"}'.`);
}

/** `key=value`, where a value that reads as JSON keeps its type, or a whole JSON object. */
function pairs(given: string[], flag: string): Record<string, unknown> {
  return Object.fromEntries(given.flatMap((pair): [string, unknown][] => {
    const [, key, value] = pair.match(/^([^={][^=]*)=(.*)$/s) ?? [];
    if (key === undefined) return Object.entries(jsonObject(pair, flag));
    try {
      const parsed: unknown = JSON.parse(value);
      const exact = typeof parsed !== "number" || String(parsed) === value;
      return [[key, exact && !value.startsWith("[[") ? parsed : value]];
    } catch {
      return [[key, value]];
    }
  }));
}

function valueOf(args: Args, flag: string, { type, items }: FieldSchema): unknown {
  if (type === "boolean") return args.flag(flag);
  if (type === "object") return pairs(args.list(flag), flag);
  if (type !== "array") return args.text(flag);
  const list = args.list(flag);
  if (items?.enum) return list.flatMap((item) => item.split(","));
  return list.length === 1 ? list[0] : list;
}

/** The tool's arguments, from the command line, `--json-input`, `--file` and stdin. */
export async function gatherInput(operation: Operation, args: Args, cli: Cli): Promise<Record<string, unknown>> {
  const { properties, required = [] } = inputSchema(operation);
  const inline = args.text("json-input") || "-";
  const input = !args.has("json-input")
    ? {}
    : jsonObject(inline === "-" ? await readFile("-", cli) : inline, "json-input");
  for (const [field, schema] of Object.entries({ session_handle: {}, ...properties })) {
    const flag = flagOf(field, operation);
    if (!args.has(flag)) continue;
    input[field] = valueOf(args, flag, schema);
    if (input[field] === "" && NEVER_EMPTY.includes(field)) {
      throw new Problem("usage", `--${flag} is empty.`, "Give it a value, or leave it out.");
    }
  }
  const { content, positional = [] } = operation;
  const name = operation.command ?? operation.name;
  if (content) {
    const file = args.text("file") ?? (input[content] === "-" ? "-" : undefined);
    if (args.has("file") && input[content] !== undefined) {
      throw new Problem("usage", `Both --file and ${content} were given.`, "Give one of them.");
    }
    const needed = required.includes(content) || positional.every((field) => input[field] === undefined);
    if (file !== undefined) input[content] = await readFile(file, cli);
    else if (input[content] === undefined && needed && !Deno.stdin.isTerminal() && !args.has("json-input")) {
      input[content] = await readFile("-", cli) || undefined;
    }
  }
  const missing = required.find((field) => input[field] === undefined);
  if (missing) throw new Problem("usage", `${name} needs ${missing}.`, `For example: ${operation.examples[0]}`);
  return input;
}
