// Runs one rule: select rows, keep those that `where` admits, group them, and return those that fail `assert`.
import { type Day, foldName, stringsOf } from "../../formats/notes/mod.ts";
import { ignoreMatcher } from "../../formats/paths/glob.ts";
import { compileCondition, type RowTest } from "./_condition.ts";
import { fieldReader, pathOf, setField } from "./_fields.ts";
import type { Row, RowKind, RowRequest } from "./_row.ts";
import { ROW_KINDS } from "./_rows.ts";
import type { Vault } from "./_vault.ts";
import { DISTINCT_PREFIX, type LintRule, listOf, placeholdersIn } from "./schema.ts";

export interface GroupRow extends Row {
  paths?: string[];
}

/** Equal for values that belong in one group. Empty for a missing value. */
function groupKeyOf(value: unknown): string {
  const path = pathOf(value);
  return foldName(typeof path === "string" ? path : stringsOf(value).join("\0"));
}

/** Rows that lack one of the keys belong to no group. Only the `distinct.` counts in `usedFields` are worked out. */
function groupRows(rows: Row[], keys: string[], usedFields: Set<string>): GroupRow[] {
  const keyReaders = keys.map(fieldReader);
  const groups = Map.groupBy(rows, (row) => {
    const values = keyReaders.map((read) => groupKeyOf(read(row)));
    return values.includes("") ? undefined : values.join("\n");
  });
  groups.delete(undefined);
  const distinctCounts = [...usedFields]
    .filter((field) => field.startsWith(DISTINCT_PREFIX))
    .map((field) => ({ field, read: fieldReader(field.slice(DISTINCT_PREFIX.length)) }));

  return Array.from(groups, ([key, members]) => {
    const [first] = members;
    const paths = [...new Set(members.map(({ path }) => path))];
    const identity = [key, ...paths].join("\n");
    const group = { path: first.path, line: first.line, paths, count: members.length, identity };
    keys.forEach((field, index) => setField(group, field, keyReaders[index](first)));
    for (const { field, read } of distinctCounts) {
      const values = members.map((row) => groupKeyOf(read(row))).filter((value) => value !== "");
      setField(group, field, new Set(values).size);
    }
    return group;
  });
}

function compile(condition: unknown, today: Day): { test: RowTest; fields: string[] } {
  const fields: string[] = [];
  const test = compileCondition(condition, [], {
    today,
    onField: (field) => fields.push(field),
    // The schema has compiled this condition before, and reported its mistakes.
    onError: () => {},
  });
  return { test, fields };
}

/** The rows that `select` and `where` give, made one at a time. */
function selectRows(rule: LintRule, vault: Vault, skip: RowRequest["skip"]): IteratorObject<Row, undefined> {
  const kind: RowKind = ROW_KINDS[rule.select];
  const { owner } = kind;
  let notes = [...vault.notes.values()];
  const rowTests: RowTest[] = [];
  for (const [key, value] of Object.entries(rule.where ?? {})) {
    const { test, fields } = compile({ [key]: value }, vault.today);
    // A condition on the owning note alone is tested first, so that costly rows are made only where they can matter.
    if (owner && fields.every((field) => field.startsWith(`${owner}.`))) {
      notes = notes.filter((note) => test({ [owner]: note }));
    } else {
      rowTests.push(test);
    }
  }
  return Iterator.from(kind.rows({ vault, notes, skip })).filter((row) => rowTests.every((test) => test(row)));
}

/** The rows that are findings of a rule, which must have passed its schema. */
export function evaluate(
  rule: LintRule,
  vault: Vault,
  isIgnored: (path: string) => boolean = () => false,
  skip: RowRequest["skip"] = () => {},
): GroupRow[] {
  const ruleIgnores = ignoreMatcher(listOf(rule.ignore));
  const isChecked = (path: string): boolean => !isIgnored(path) && !ruleIgnores(path);
  const skipIfChecked = (path: string, reason: string): void => {
    if (isChecked(path)) skip(path, reason);
  };
  const rows = selectRows(rule, vault, skipIfChecked).filter((row) => isChecked(row.path));

  const assertion = rule.assert && compile(rule.assert, vault.today);
  const isFinding = (row: Row): boolean => !assertion || !assertion.test(row);
  const keys = listOf(rule.group_by);
  if (keys.length === 0) return rows.filter(isFinding).toArray();

  const messageFields = placeholdersIn([...listOf(rule.message), ...listOf(rule.next)]);
  const usedFields = new Set([...messageFields, ...assertion?.fields ?? []]);
  return groupRows(rows.toArray(), keys, usedFields).filter(isFinding);
}
