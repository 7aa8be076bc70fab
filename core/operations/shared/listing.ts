// What the operations that return lists of notes share.
import * as z from "zod";
import { isMapping } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Style } from "../../base/style.ts";
import { takeWithin } from "../../base/token_budget.ts";
import { tags } from "../../formats/notes/fields.ts";
import { COMPARISONS, type PropertyCondition, type SortOrder } from "../../store/index/types.ts";

const MAX_CONDITIONS = 50;
const MAX_COLUMNS = 20;
/** Leaves room for the rest of the reply. */
const MAX_PAGE_TOKENS = LIMITS.replyTokens - 500;

/** A larger limit is lowered, not refused. */
export function limitField(fallback: number, max: number): z.ZodType<number, number | undefined> {
  return z.int().min(1).default(fallback).transform((limit) => Math.min(limit, max));
}

/** The limit of an operation that gives its items in pages. */
export const pageLimitField = limitField(50, 100_000);

export const offsetField = z.int().min(0).optional();

export const tagFilter = tags.refine((list) => list.length <= MAX_CONDITIONS, `takes at most ${MAX_CONDITIONS} tags`);

/** A value, or the items of a list, which may itself hold lists. */
function valuesIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value.flat(2) : [value];
}

/** The conditions that one key's value stands for. Undefined when it is neither plain nor made of comparisons. */
function conditionsOn(
  key: string,
  wanted: unknown,
  comparison?: PropertyCondition[2],
): (PropertyCondition | undefined)[] {
  return valuesIn(wanted).flatMap((item): (PropertyCondition | undefined)[] => {
    if (item === null) return [comparison === undefined || comparison === "not" ? [key, null, comparison] : undefined];
    if (typeof item !== "object") return [[key, String(item), comparison]];
    const parts = comparison || !isMapping(item) ? [] : Object.entries(item);
    if (parts.length === 0) return [undefined];
    return parts.flatMap(([name, value]) => {
      const known = COMPARISONS.find((candidate) => candidate === name);
      return known ? conditionsOn(key, value, known) : [undefined];
    });
  });
}

export const whereFilter = z.record(z.string(), z.unknown()).transform((wanted, context) => {
  const conditions = Object.entries(wanted).flatMap(([key, value]) => conditionsOn(key, value));
  if (conditions.length > MAX_CONDITIONS || conditions.includes(undefined)) {
    const message = `takes at most ${MAX_CONDITIONS} plain values, each alone or under ${COMPARISONS.join(", ")}`;
    context.addIssue({ code: "custom", message });
  }
  return conditions.filter((condition) => condition !== undefined);
});

/** `rating`, or `-rating` for the highest first. */
export const sortField = z.string().regex(/^(?!-?\s*$)/, "must name a property").transform((text): SortOrder => {
  return { key: text.replace(/^-/, "").trim(), descending: text.startsWith("-") };
});

export const propertiesField = z.array(z.string())
  .transform((names) => names.flatMap((name) => name.split(",")).map((name) => name.trim()).filter(Boolean))
  .refine((names) => names.length <= MAX_COLUMNS, `takes at most ${MAX_COLUMNS} names`);

export interface Paging {
  total: number;
  truncated: boolean;
  next_offset?: number;
  next_step?: string;
}

/** As many of the items from `offset` on as fit a reply, and how to get the rest. */
export function page<Item>(items: Item[], offset: number, total: number, unbounded: boolean): [Item[], Paging] {
  const taken = unbounded ? items : takeWithin(items, MAX_PAGE_TOKENS);
  const next = offset + taken.length;
  if (next >= total) return [taken, { total, truncated: false }];
  return [taken, { total, truncated: true, next_offset: next, next_step: "Go on with offset set to next_offset." }];
}

export function renderPaging({ total, next_offset }: Paging, style: Style): string[] {
  return next_offset === undefined ? [] : [style.dim(`${total - next_offset} more with --offset ${next_offset}`)];
}
