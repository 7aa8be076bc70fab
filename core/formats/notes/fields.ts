// Inputs that several operations share.
import * as z from "zod";
import { NOTE_TYPES, parseDay } from "./mod.ts";

function lowerCased(value: unknown): unknown {
  return typeof value === "string" ? value.trim().toLowerCase() : value;
}

/** An item may hold several tags with commas between them. A leading `#` goes, and spaces become hyphens. */
function cleanTags(list: string[]): string[] {
  const names = list.flatMap((item) => item.split(",")).map((tag) => tag.trim().replace(/^#+/, ""));
  return [...new Set(names)].filter((tag) => tag !== "").map((tag) => tag.replace(/\s+/g, "-"));
}

export const notePath = z.string();

export const noteType = z.preprocess(lowerCased, z.enum(NOTE_TYPES));

/** Any `type` value: a vault of the user's own has others than ours. */
export const types = z.array(z.string()).transform((list) =>
  list.flatMap((type) => type.toLowerCase().split(",")).map((type) => type.trim())
);

export const scope = z.string().trim()
  .transform((text) => text.normalize().replace(/^(global$|project:\s*)/i, (start) => start.toLowerCase().trim()))
  .refine((text) => /^(global|project:[^\r\n]{1,100})$/.test(text), 'must be "global" or "project:<name>"')
  .describe("global or project:<name>");

/** For the operations on memories, which can find the project themselves. */
export const scopeOrAuto = z.string().trim()
  .transform((text, context) => {
    if (text.toLowerCase() === "auto") return "auto";
    const parsed = scope.safeParse(text);
    if (!parsed.success) context.addIssue({ code: "custom", message: 'must be "global", "project:<name>" or "auto"' });
    return parsed.data ?? z.NEVER;
  })
  .describe("global, project:<name> or auto");

export const tags = z.array(z.string())
  .transform(cleanTags)
  .refine((list) => list.every((tag) => !/["'[\]{}]/.test(tag)), "a tag cannot hold brackets or quotes");

export const day = z.string().transform((text, context) => {
  const parsed = parseDay(text);
  if (parsed === undefined) context.addIssue({ code: "custom", message: "must be a date such as 2026-03-14" });
  return parsed ?? z.NEVER;
});

export const properties = z.record(z.string(), z.unknown());

export const contentHash = z.string().describe("From read");
