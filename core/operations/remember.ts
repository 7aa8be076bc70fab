import * as z from "zod";
import { planMemory, prepareMemory } from "../features/memory/remember.ts";
import { TRUST_LEVELS } from "../formats/notes/types.ts";
import { writeOperation } from "./runner/define.ts";
import { day, noteType, scope, tags } from "../formats/notes/fields.ts";

const names = z.array(z.string()).optional();

const input = z.object({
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

export type Memory = z.output<typeof input>;

export default writeOperation({
  name: "remember",
  summary: "Save one lasting memory. Duplicates are detected, and a new fact supersedes the old.",
  effect: "write",
  destructive: false,
  input,
  positional: ["content"],
  content: "content",
  examples: [
    'cabecao remember "Answer in Portuguese" --type preference',
    'cabecao remember "The shop runs on Postgres 17" --subject Shop --predicate database --object "Postgres 17"',
  ],
  prepare: (memory, { brain }) => prepareMemory(brain, memory),
  plan: (memory, context) => planMemory(context, memory),
  render({ decision, path, candidates, superseded }, style): string {
    if (decision === "skipped") return path ? `Already remembered in ${style.bold(path)}` : "Skipped.";
    if (decision === "updated") return `Updated ${style.bold(path ?? "")}`;
    if (decision !== "needs_resolution") {
      return `Remembered in ${style.bold(path ?? "")}${
        superseded.length > 0 ? `, superseding ${superseded.join(", ")}` : ""
      }`;
    }
    return [
      style.yellow("Not saved yet: something like it is there."),
      ...candidates.map(({ id, path, content }) => `  ${style.bold(id ?? path)}  ${content.split("\n")[0]}`),
      "Run it again with --resolution create, skip, update:ID or supersede:ID.",
    ].join("\n");
  },
});
