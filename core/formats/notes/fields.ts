// Inputs that several operations share.
import * as z from "zod";
import { NOTE_TYPES, parseDay } from "./mod.ts";

const lowered = (value: unknown): unknown => typeof value === "string" ? value.trim().toLowerCase() : value;

export const notePath = z.string();

export const noteType = z.preprocess(lowered, z.enum(NOTE_TYPES));

/** Any `type` value: a vault of the user's own has others than ours. */
export const types = z.array(z.string()).transform((list) =>
  list.flatMap((type) => type.toLowerCase().split(",")).map((type) => type.trim())
);

export const scope = z.string().trim()
  .transform((text) => text.normalize().replace(/^(global$|project:\s*)/i, (start) => start.toLowerCase().trim()))
  .refine((text) => /^(global|project:[^\r\n]{1,100})$/.test(text), 'must be "global" or "project:<name>"')
  .describe("global or project:<name>");

export const tags = z.array(z.string())
  .transform((list) => [...new Set(list.flatMap((tag) => tag.split(",")).map((tag) => tag.trim().replace(/^#+/, "")))])
  .transform((list) => list.filter((tag) => tag !== "").map((tag) => tag.replace(/\s+/g, "-")))
  .refine((list) => list.every((tag) => !/["'[\]{}]/.test(tag)), "a tag cannot hold brackets or quotes");

export const day = z.string().transform((text, context) => {
  const parsed = parseDay(text);
  if (parsed === undefined) context.addIssue({ code: "custom", message: "must be a date such as 2026-03-14" });
  return parsed ?? z.NEVER;
});

export const properties = z.record(z.string(), z.unknown());

export const contentHash = z.string().describe("From read");
