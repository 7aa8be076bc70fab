// A provider is data: how to fill a request, and where the parts of a reply are.
import * as z from "zod";
import { toList } from "../../base/json.ts";

/** The first that applies is reported: a reply that was refused may be cut short as well. */
const FAULTS = ["refused", "truncated", "failed"] as const;
const PLACEHOLDER = /\{\{(\w+)\}\}/g;
const VALUE_NAMES = ["model", "system", "prompt", "schema", "max_tokens"] as const;

export type Values = Record<typeof VALUE_NAMES[number], unknown>;
export interface Usage {
  input: number;
  output: number;
}
export type Reply = { text: string; usage: Usage } | { fault: typeof FAULTS[number]; message?: string };

const pointer = z.string().startsWith("/").describe("A JSON Pointer. `*` stands for each item of a list.");
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const condition = z.strictObject({
  at: pointer,
  equals: z.union([scalar, z.array(scalar)]).optional().describe("Without it, any value but null or empty counts."),
});
const conditions = z.union([condition, z.array(condition)]).optional();
const headerName = z.string().regex(/^[\w-]+$/);

/** Refuses a template with any other placeholder than `names`. */
function withPlaceholders<Schema extends z.ZodType>(schema: Schema, names: readonly string[]): Schema {
  return schema.refine(
    (template) => JSON.stringify(template).matchAll(PLACEHOLDER).every(([, name]) => names.includes(name)),
    `may hold only these placeholders: ${names.join(", ")}`,
  );
}

function hasOneDestination({ request, program }: { request?: object; program?: object }): boolean {
  return (request === undefined) !== (program === undefined);
}

export const providerSchema = z.strictObject({
  summary: z.string().optional(),
  data_policy_url: z.url().optional(),
  cost: z.string().optional().describe("What `llm on` says of the price."),
  default_model: z.string().optional(),
  base_url: z.url().optional().describe("The default for {{base_url}}, which `llm on --url` replaces."),
  auth: z.strictObject({
    header: headerName,
    prefix: z.string().optional(),
    env: z.string().optional().describe("A variable whose value `llm on` offers to keep as the key."),
    optional: z.boolean().optional(),
  }).optional(),
  request: z.strictObject({
    method: z.literal("POST").default("POST"),
    url: withPlaceholders(z.string(), ["base_url", "model"]),
    headers: z.record(headerName, z.string()).optional(),
    body: withPlaceholders(z.record(z.string(), z.unknown()), VALUE_NAMES),
  }).optional(),
  program: z.strictObject({
    name: z.string().regex(/^[\w.-]+$/),
    args: withPlaceholders(z.array(z.string()), VALUE_NAMES.filter((name) => name !== "prompt")),
    env: z.record(z.string(), z.string()).optional().describe("Variables to set."),
    keep_env: z.array(z.string()).optional().describe("Variables to pass on as they were at `llm on`."),
  }).optional().describe("An agent's executable, which gets the prompt on stdin and prints JSON."),
  response: z.strictObject({
    text: pointer,
    usage: z.strictObject({ input: pointer, output: pointer }).optional(),
    message: pointer.default("/error/message").describe("Where a failure is explained."),
    errors: z.strictObject({ refused: conditions, truncated: conditions, failed: conditions }).optional(),
  }),
  examples: z.strictObject({
    pass: z.array(z.strictObject({
      reply: z.unknown(),
      expect: z.strictObject({
        text: z.string(),
        usage: z.strictObject({ input: z.number(), output: z.number() }).optional(),
      }),
    })).optional(),
    fail: z.array(z.strictObject({ reply: z.unknown(), expect: z.enum(FAULTS) })).optional(),
  }).optional(),
}).refine(hasOneDestination, "needs either `request` or `program`");

export type Provider = z.output<typeof providerSchema>;

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** One pass, so that a note which holds `{{model}}` keeps it. */
export function fillText(template: string, values: Record<string, unknown>): string {
  return template.replace(PLACEHOLDER, (_, name: string) => asText(values[name]));
}

/** A text that is one placeholder and no more takes the value's own type. */
export function fillBody(template: unknown, values: Values): unknown {
  if (typeof template === "string") {
    const whole = VALUE_NAMES.find((name) => template === `{{${name}}}`);
    return whole ? values[whole] : fillText(template, values);
  }
  if (Array.isArray(template)) return template.map((item) => fillBody(item, values));
  if (typeof template !== "object" || template === null) return template;
  return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, fillBody(item, values)]));
}

/** The values at a JSON Pointer, leaving out those that are null or empty. */
function valuesAt(reply: unknown, location: string): unknown[] {
  let found = [reply];
  for (const step of location.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    found = found.flatMap((value) => {
      if (typeof value !== "object" || value === null) return [];
      if (key === "*") return Object.values(value);
      return Object.hasOwn(value, key) ? [(value as Record<string, unknown>)[key]] : [];
    });
  }
  return found.filter((value) => value !== null && value !== "");
}

export function failureMessageIn({ response }: Provider, reply: unknown): string | undefined {
  return valuesAt(reply, response.message).find((value) => typeof value === "string");
}

function meetsCondition(reply: unknown, { at, equals }: z.output<typeof condition>): boolean {
  const values = valuesAt(reply, at);
  if (equals === undefined) return values.length > 0;
  return toList(equals).some((wanted) => values.includes(wanted));
}

function tokenCount(reply: unknown, location: string | undefined): number {
  if (!location) return 0;
  return Number(valuesAt(reply, location)[0]) || 0;
}

export function readReply(provider: Provider, reply: unknown): Reply {
  const { text, usage, errors } = provider.response;
  const fault = FAULTS.find((name) => toList(errors?.[name]).some((sign) => meetsCondition(reply, sign)));
  const parts = valuesAt(reply, text).map(asText);
  if (fault || parts.length === 0) return { fault: fault ?? "failed", message: failureMessageIn(provider, reply) };
  const input = tokenCount(reply, usage?.input);
  const output = tokenCount(reply, usage?.output);
  return { text: parts.join(""), usage: { input, output } };
}
