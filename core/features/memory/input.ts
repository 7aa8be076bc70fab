import * as z from "zod";
import { day, noteType, scopeOrAuto, tags } from "../../formats/notes/fields.ts";
import { TRUST_LEVELS } from "../../formats/notes/types.ts";
import { MAX_BRANCH_LENGTH } from "./recalled.ts";

const MAX_FILES = 50;
export const MAX_WHEN_LENGTH = 300;

export const filesField = z.array(z.string().max(500)).max(MAX_FILES).transform((list) =>
  list.filter((path) => path.trim() !== "")
);
export const branchField = z.string().trim().regex(/^[^\p{Cc}]+$/u, "must be one line").max(MAX_BRANCH_LENGTH);

const names = z.array(z.string()).optional();

export const memoryInput = z.object({
  content: z.string().regex(/\S/, "must not be blank"),
  type: noteType.optional(),
  title: z.string().optional(),
  scope: scopeOrAuto.optional(),
  when: z.string().max(MAX_WHEN_LENGTH).optional().describe(
    "When it matters, in other words than its own: 'choosing a restaurant' for an allergy",
  ),
  files: filesField.optional().describe("Project paths or globs that it is about"),
  pinned: z.boolean().optional().describe("Always recalled. Only if the user asks"),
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
  resolution: z.string()
    .regex(/^(create|skip|(skip|update|supersede):.+)$/, "must be create, skip, update:<id> or supersede:<id>")
    .optional()
    .describe(
      "supersede:<id> if it corrects that note, update:<id> if it adds to it, skip if it repeats it, or create",
    ),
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
