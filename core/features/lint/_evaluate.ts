import { foldName, stringsOf } from "../../formats/notes/mod.ts";
import { ignoreTest } from "../../formats/paths/glob.ts";
import { compileCondition, fieldReader, splitField, type Test } from "./_condition.ts";
import { type Row, ROW_KINDS, type RowKind, type RowRequest } from "./_rows.ts";
import type { Vault } from "./_vault.ts";
import { type LintRule, listOf, PLACEHOLDER } from "./schema.ts";

export interface GroupRow extends Row {
  paths?: string[];
}

function comparable(value: unknown): string {
  const note = value as { path?: unknown } | null | undefined;
  return foldName(typeof note?.path === "string" ? note.path : stringsOf(value).join("\0"));
}

/** Sets `from.type` as `fieldReader` will look for it. */
function put(row: object, field: string, value: unknown): void {
  const { steps, property } = splitField(field);
  const last = property ?? steps.pop()!;
  let holder = row as Record<string, unknown>;
  for (const step of steps) holder = holder[step] = Object.assign(Object.create(null), holder[step]);
  holder[last] = value;
}

/** Rows that lack one of the keys belong to no group. */
function groupRows(rows: Row[], keys: string[], used: Set<string>): GroupRow[] {
  const readers = keys.map(fieldReader);
  const groups = Map.groupBy(rows, (row) => {
    const values = readers.map((read) => comparable(read(row)));
    return values.includes("") ? undefined : values.join("\n");
  });
  groups.delete(undefined);
  const counted = [...used].filter((field) => field.startsWith("distinct."))
    .map((field) => ({ field, read: fieldReader(field.slice("distinct.".length)) }));
  return Array.from(groups, ([key, members]) => {
    const [first] = members;
    const paths = [...new Set(members.map(({ path }) => path))];
    const group = {
      path: first.path,
      line: first.line,
      paths,
      count: members.length,
      identity: [key, ...paths].join("\n"),
    };
    keys.forEach((field, n) => put(group, field, readers[n](first)));
    for (const { field, read } of counted) {
      put(group, field, new Set(members.map((row) => comparable(read(row))).filter(Boolean)).size);
    }
    return group;
  });
}

/** The rows that are findings of a rule, which must have passed its schema. */
export function evaluate(
  rule: LintRule,
  vault: Vault,
  isIgnored: (path: string) => boolean = () => false,
  skip: RowRequest["skip"] = () => {},
): GroupRow[] {
  const kind: RowKind = ROW_KINDS[rule.select];
  const compile = (condition: unknown, used: Set<string>): Test =>
    compileCondition(condition, [], { today: vault.today, onField: (field) => used.add(field), onFault: () => {} });
  const ruleIgnores = ignoreTest(listOf(rule.ignore));
  const isChecked = (path: string): boolean => !isIgnored(path) && !ruleIgnores(path);

  // What `where` asks of the note alone is asked first, so that costly rows are made only where they can matter.
  const [ofOwner, ofRow]: Test[][] = [[], []];
  for (const [key, value] of Object.entries(rule.where ?? {})) {
    const used = new Set<string>();
    const test = compile({ [key]: value }, used);
    (kind.owner && [...used].every((field) => field.startsWith(`${kind.owner}.`)) ? ofOwner : ofRow).push(test);
  }
  const notes = vault.notes.values().filter((note) => ofOwner.every((test) => test({ [kind.owner!]: note }))).toArray();
  const rows = Iterator.from(kind.rows({ vault, notes, skip: (path, reason) => isChecked(path) && skip(path, reason) }))
    .filter((row) => ofRow.every((test) => test(row)) && isChecked(row.path));

  const wording = [...listOf(rule.message), ...listOf(rule.next)].join("\n");
  const used = new Set(Array.from(wording.matchAll(PLACEHOLDER), ([, field]) => field.trim()));
  const holds = rule.assert ? compile(rule.assert, used) : (): boolean => false;
  const keys = listOf(rule.group_by);
  return (keys.length > 0 ? groupRows(rows.toArray(), keys, used).values() : rows).filter((row) => !holds(row))
    .toArray();
}
