// Parses a user's rule file, and places each mistake in it on a line.
import { isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import type * as z from "zod";
import { errorMessage } from "../../base/problem.ts";
import type { RuleError, RuleFile } from "./files.ts";

const MAX_DEPTH = 40;
const MAX_VALUES = 20_000;
const MAX_ALIASES = 100;
const MAX_ERRORS_OF_A_KIND = 5;
/** What copying from a page leaves behind, and the parser's own errors would not name. */
const PASTING_MISTAKES = [
  { pattern: /^```/m, message: "This is a Markdown code fence. Keep only the lines inside it." },
  {
    pattern: /^(?: *(?:\w+:|-))?\u00a0/m,
    message: "This line has a no-break space. Retype it as an ordinary space.",
  },
];

export function parseRule(file: RuleFile): { data: Record<string, unknown> } | { error: RuleError } {
  const fail = (offset: number, message: string): { error: RuleError } => ({ error: errorOn(file, offset, message) });
  for (const { pattern, message } of PASTING_MISTAKES) {
    const at = yamlOf(file).search(pattern);
    if (at >= 0) return fail(at, message);
  }
  try {
    const document = parseDocument(yamlOf(file), { prettyErrors: false, logLevel: "error" });
    const [fault] = [...document.errors, ...document.warnings];
    if (fault?.code === "MULTIPLE_DOCS") return fail(fault.pos[0], "A file holds one rule. Remove this `---`.");
    if (fault?.code === "BAD_DQ_ESCAPE") return fail(fault.pos[0], `${fault.message}. Put patterns in single quotes.`);
    if (fault) return fail(fault.pos[0], `Invalid YAML: ${fault.message}.`);
    if (!isMap(document.contents)) return fail(0, "A rule is a list of `key: value` lines, and this file has none.");
    const data = document.toJS({ maxAliasCount: MAX_ALIASES });
    return isWithinLimits(data) ? { data } : fail(0, "The rule nests too deeply, or its aliases expand too far.");
  } catch (error) {
    return fail(0, `Invalid YAML: ${errorMessage(error)}.`);
  }
}

/** YAML counts a lone carriage return as a line break, which the parser does not. */
function yamlOf(file: RuleFile): string {
  return file.text.replace(/\r\n?/g, "\n");
}

/** Also false for an alias that contains itself. */
function isWithinLimits(data: unknown): boolean {
  let values = 0;
  function fits(value: unknown, depth: number): boolean {
    values++;
    if (values >= MAX_VALUES || depth >= MAX_DEPTH) return false;
    if (typeof value !== "object" || value === null) return true;
    return Object.values(value).every((item) => fits(item, depth + 1));
  }
  return fits(data, 0);
}

function errorOn(file: RuleFile, offset: number, message: string): RuleError {
  const line = yamlOf(file).trimEnd().slice(0, offset).split("\n").length;
  return { file: file.file, line, message };
}

/** An error on the line of the key at `path`, or of the nearest enclosing key that the file has. */
export function errorAt(file: RuleFile, path: readonly PropertyKey[], message: string): RuleError {
  let node: unknown = parseDocument(yamlOf(file), { logLevel: "error" }).contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const anchor = pair?.key ?? node;
    if (!isNode(anchor)) break;
    offset = anchor.range?.[0] ?? offset;
  }
  return errorOn(file, offset, message);
}

function describeIssue({ code, input, path, message }: z.core.$ZodIssue): string {
  const key = `\`${path.join(".")}\``;
  if (code !== "custom" && input === undefined) return `The key ${key} is missing.`;
  const sentence = message.replace(/\.?$/, ".");
  return path.length > 0 ? `${key}: ${sentence}` : sentence;
}

export function schemaErrors(file: RuleFile, issues: z.core.$ZodIssue[]): RuleError[] {
  // An unknown key comes first: it is usually the misspelling of one that is reported as missing.
  const unknown = issues.flatMap((issue) =>
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path, key]) : []
  );
  const others = issues.filter(({ code }) => code !== "unrecognized_keys");
  return [
    ...unknown.slice(0, MAX_ERRORS_OF_A_KIND).map((path) => errorAt(file, path, `Unknown key \`${path.join(".")}\`.`)),
    ...others.slice(0, MAX_ERRORS_OF_A_KIND).map((issue) => errorAt(file, issue.path, describeIssue(issue))),
  ];
}
