// What the operations that return lists of notes share.
import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import type { Style } from "../../base/style.ts";
import { takeWithin } from "../../base/tokens.ts";
import { tags } from "../../formats/notes/fields.ts";

const MOST_CONDITIONS = 50;

/** A larger limit is lowered, not refused. */
export function limitField(usual: number, most: number): z.ZodType<number, number | undefined> {
  return z.int().min(1).default(usual).transform((limit) => Math.min(limit, most));
}

export const offsetField = z.int().min(0).optional();

export const tagFilter = tags.refine((list) => list.length <= MOST_CONDITIONS, `takes at most ${MOST_CONDITIONS} tags`);

export const whereFilter = z.record(z.string(), z.unknown()).transform((wanted, context) => {
  const conditions = Object.entries(wanted).flatMap(([key, value]) =>
    [value].flat(3).map((item) => [key, item] as const)
  );
  if (conditions.length > MOST_CONDITIONS || conditions.some(([, item]) => item !== null && typeof item === "object")) {
    context.addIssue({ code: "custom", message: `takes at most ${MOST_CONDITIONS} plain values` });
  }
  return conditions.map(([key, item]): [string, string | null] => [key, item === null ? null : String(item)]);
});

export interface Paging {
  total: number;
  truncated: boolean;
  next_offset?: number;
  next_step?: string;
}

/** As many of the items from `offset` on as fit a reply, and how to get the rest. */
export function page<Item>(items: Item[], offset: number, total: number, unbounded: boolean): [Item[], Paging] {
  const taken = unbounded ? items : takeWithin(items, LIMITS.replyTokens - 500);
  const next = offset + taken.length;
  if (next >= total) return [taken, { total, truncated: false }];
  return [taken, { total, truncated: true, next_offset: next, next_step: "Go on with offset set to next_offset." }];
}

export function renderPaging({ total, next_offset }: Paging, style: Style): string[] {
  return next_offset === undefined ? [] : [style.dim(`${total - next_offset} more with --offset ${next_offset}`)];
}
