// The format of a lint rule file.
import * as z from "zod";
import { parseDay } from "../../formats/notes/mod.ts";
import { compileCondition, type KeyPath, OPERATORS } from "./_condition.ts";
import { ROW_KINDS, type RowKindName } from "./_rows.ts";
import { SEVERITIES } from "./types.ts";

/** A `{{field}}` in a message. */
export const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;
/** On a group, `distinct.x` counts the different values of the field `x`. */
export const DISTINCT_PREFIX = "distinct.";
/** Compiling a condition needs a day, and any will do when it is only being checked. */
const ANY_DAY = "2000-01-01";

function anyCase<const Value extends string>(values: readonly Value[]): z.ZodType<Value> {
  return z.preprocess((value) => typeof value === "string" ? value.trim().toLowerCase() : value, z.enum(values));
}

const texts = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)], "Give a text, or a list of texts");

/** Conditions are checked by compiling them. The properties here only feed editors' completion. */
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
  fix: anyCase(["retarget"]).optional().describe("What `lint --fix` does: points a broken link at its moved file."),
  examples: z.strictObject({
    pass: z.array(example.omit({ expect: true })).optional().describe("Folders that must give no finding."),
    fail: z.array(example).optional().describe("Folders that must give one."),
  }).optional(),
});

export type LintRule = z.output<typeof shape>;
export type LintExample = z.output<typeof example>;

export function listOf(value: string | string[] | undefined): string[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** The fields that these messages name. */
export function placeholdersIn(templates: string[]): string[] {
  return Array.from(templates.join("\n").matchAll(PLACEHOLDER), ([, field]) => field.trim());
}

function isKnownField(field: string, fields: string[]): boolean {
  return fields.some((known) => known.endsWith("*") ? field.startsWith(known.slice(0, -1)) : known === field);
}

function unknownFieldMessage(subject: string, field: string, fields: string[]): string {
  const names = fields.filter((name) => !name.includes(".") || name === "fm.*").join(", ");
  const frontmatterPrefix = fields.find((name) => name.endsWith("fm.*"))?.slice(0, -1);
  const key = field.split(".").at(-1);
  const hint = frontmatterPrefix ? ` For a frontmatter key, write ${frontmatterPrefix}${key}.` : "";
  return `${subject} have no field \`${field}\`.${hint} They have ${names}`;
}

/** A misspelt field would be a missing one, and the rule would quietly find nothing, or everything. */
function checkFields(rule: LintRule, context: z.RefinementCtx): void {
  function onError(message: string, path: KeyPath): void {
    context.addIssue({ code: "custom", message, path });
  }
  function fieldChecker(subject: string, fields: string[]): (field: string, at: KeyPath) => void {
    return (field, at) => {
      if (!isKnownField(field, fields)) onError(unknownFieldMessage(subject, field, fields), at);
    };
  }

  const { fields } = ROW_KINDS[rule.select];
  const keys = listOf(rule.group_by);
  const groupFields = [...keys, "path", "paths", "count", ...fields.map((field) => DISTINCT_PREFIX + field)];
  const checkRowField = fieldChecker(`Rows of ${rule.select}`, fields);
  // With `group_by`, the assertion and the messages see groups instead of rows.
  const checkResultField = keys.length === 0 ? checkRowField : fieldChecker("Groups", groupFields);

  if (rule.where) compileCondition(rule.where, ["where"], { today: ANY_DAY, onField: checkRowField, onError });
  if (rule.assert) compileCondition(rule.assert, ["assert"], { today: ANY_DAY, onField: checkResultField, onError });
  for (const key of keys) checkRowField(key, ["group_by"]);
  for (const field of placeholdersIn(listOf(rule.message))) checkResultField(field, ["message"]);
  for (const field of placeholdersIn(listOf(rule.next))) checkResultField(field, ["next"]);
}

export const lintRuleSchema: z.ZodType<LintRule> = shape.superRefine(checkFields, {
  when: ({ issues }) => issues.length === 0,
});
