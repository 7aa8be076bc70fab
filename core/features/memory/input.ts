import * as z from "zod";
import { day, noteType, scope, tags } from "../../formats/notes/fields.ts";
import { TRUST_LEVELS } from "../../formats/notes/types.ts";

const names = z.array(z.string()).optional();

export const memoryInput = z.object({
  content: z.string().regex(/\S/, "must not be blank"),
  type: noteType.optional(),
  title: z.string().optional(),
  scope: scope.optional(),
  tags: tags.optional(),
  aliases: names,
  relations: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional().describe(
    'Such as {"uses": ["Postgres"]}',
  ),
  subject: z.string().optional().describe("With predicate and object, a fact"),
  predicate: z.string().optional(),
  object: z.string().optional(),
  valid_from: day.optional(),
  valid_until: day.optional(),
  expires_at: day.optional(),
  confirmed: day.optional(),
  sources: names,
  trust: z.enum(TRUST_LEVELS).optional(),
  resolution: z.string().regex(
    /^(create|skip|(update|supersede):.+)$/,
    "must be create, skip, update:<id> or supersede:<id>",
  )
    .optional().describe("Answers needs_resolution: create, skip, update:<id>, supersede:<id>"),
})
  .refine(
    (fact) => new Set([!fact.subject, !fact.predicate, !fact.object]).size === 1,
    "A fact needs subject, predicate and object.",
  )
  .refine(({ subject, type = "fact" }) => !subject || type === "fact", "Only a fact has subject, predicate and object.")
  .refine(
    ({ valid_from, valid_until }) => !valid_from || !valid_until || valid_from < valid_until,
    "valid_until must be after valid_from.",
  );

export type Memory = z.output<typeof memoryInput>;
