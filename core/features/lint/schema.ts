import * as z from "zod";
import { parseDay } from "../../formats/notes/mod.ts";
import { compileCondition, OPERATORS } from "./_condition.ts";
import { ROW_KINDS, type RowKindName } from "./_rows.ts";
import { SEVERITIES } from "./types.ts";

/** A `{{field}}` in a message. */
export const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

function anyCase<const Value extends string>(values: readonly Value[]): z.ZodType<Value> {
  return z.preprocess((value) => typeof value === "string" ? value.trim().toLowerCase() : value, z.enum(values));
}

const texts = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)], "Give a text, or a list of texts");

/** Conditions are checked by compiling them. What is stated here is for editors. */
function condition(description: string): z.ZodType<Record<string, unknown> | undefined> {
  const operators = Object.fromEntries(OPERATORS.map((name) => [name, {}]));
  const fields = new Set(Object.values(ROW_KINDS).flatMap((kind) => kind.fields).filter((name) => !name.includes(".")));
  return z.record(z.string(), z.unknown()).meta({
    description,
    properties: {
      all: { type: "array", description: "Conditions that must all hold." },
      any: { type: "array", description: "Conditions of which one must hold." },
      not: { type: "object", description: "A condition that must not hold." },
      ...Object.fromEntries([...fields].map((name) => [name, { properties: operators }])),
    },
  }).optional();
}

const example = z.strictObject({
  files: z.record(z.string(), z.string().nullable()).describe("A small folder: each path with its text."),
  today: z.string().refine(parseDay, "Give a date such as 2026-01-31").optional(),
  commits: z.array(z.strictObject({
    path: z.string(),
    op: z.string().default("op"),
    actor: z.enum(["agent", "user"]).default("agent"),
    client: z.string().optional(),
    approval: z.string().optional(),
    date: z.string().optional(),
    undone: z.boolean().default(false),
  })).optional().describe("The rows of `changes`."),
  expect: z.array(z.string()).optional().describe("The messages that the rule must give, in order."),
});

const shape = z.strictObject({
  summary: z.string().optional().describe("What the rule looks for, in a line."),
  enabled: z.boolean().default(true),
  fixed: z.boolean().optional().describe("Marks a built-in that no file in the folder can change or narrow."),
  severity: anyCase(SEVERITIES).default("warning"),
  select: anyCase(Object.keys(ROW_KINDS) as RowKindName[]).describe("The rows to look at."),
  where: condition("Keeps only the rows for which this holds."),
  ignore: texts.optional().describe("Globs of files that this rule leaves alone."),
  group_by: texts.optional().describe("Makes one row of the rows that agree on these fields."),
  assert: condition("A row for which this does not hold is a finding. Without it, every row is."),
  at: texts.optional().describe("Frontmatter keys. A finding about a whole note points at the first that it has."),
  message: texts.describe("What is wrong, with {{field}} for a value. Of a list, the first that has all its values."),
  next: texts.optional().describe("How to fix it, written like `message`."),
  examples: z.strictObject({
    pass: z.array(example.omit({ expect: true })).optional().describe("Folders that must give no finding."),
    fail: z.array(example).optional().describe("Folders that must give one."),
  }).optional(),
});

export type LintRule = z.output<typeof shape>;
export type LintExample = z.output<typeof example>;

export function listOf(value: string | string[] | undefined): string[] {
  return value === undefined ? [] : [value].flat();
}

function isAmong(field: string, fields: string[]): boolean {
  return fields.some((known) => known.endsWith("*") ? field.startsWith(known.slice(0, -1)) : known === field);
}

/** A misspelt field would be a missing one, and the rule would quietly find nothing, or everything. */
function checkFields(rule: LintRule, context: z.RefinementCtx): void {
  const onFault = (message: string, path: (string | number)[]): void =>
    context.addIssue({ code: "custom", message, path });
  const checker = (rows: string, fields: string[]) => (field: string, at: (string | number)[]): void => {
    if (isAmong(field, fields)) return;
    const names = fields.filter((name) => !name.includes(".") || name === "fm.*").join(", ");
    const [property] = fields.filter((name) => name.endsWith("fm.*"));
    const hint = property ? ` For a frontmatter key, write ${property.slice(0, -1)}${field.split(".").at(-1)}.` : "";
    onFault(`${rows} have no field \`${field}\`.${hint} They have ${names}`, at);
  };
  const { fields } = ROW_KINDS[rule.select];
  const keys = listOf(rule.group_by);
  const ofRow = checker(`Rows of ${rule.select}`, fields);
  const ofResult = keys.length === 0
    ? ofRow
    : checker("Groups", [...keys, "path", "paths", "count", ...fields.map((field) => `distinct.${field}`)]);
  const today = "2000-01-01";
  if (rule.where) compileCondition(rule.where, ["where"], { today, onField: ofRow, onFault });
  if (rule.assert) compileCondition(rule.assert, ["assert"], { today, onField: ofResult, onFault });
  for (const key of keys) ofRow(key, ["group_by"]);
  for (const key of ["message", "next"] as const) {
    for (const [, field] of listOf(rule[key]).join("\n").matchAll(PLACEHOLDER)) ofResult(field.trim(), [key]);
  }
}

export const lintRuleSchema: z.ZodType<LintRule> = shape.superRefine(checkFields, {
  when: ({ issues }) => issues.length === 0,
});
