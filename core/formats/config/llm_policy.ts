// The brain's `llm_policy`: which providers may get notes, and which notes they may not.
import * as z from "zod";
import { type Note, TRUST_LEVELS } from "../notes/types.ts";
import { ignoreMatcher } from "../paths/glob.ts";
import { typeOfFolder } from "../paths/layout.ts";
import type { Consent } from "../providers/consent.ts";

const word = z.string().trim().toLowerCase();
const schema = z.strictObject({
  allow: word.pipe(z.enum(["any", "agent", "none"])).default("any"),
  exclude_paths: z.array(z.string().trim().min(1).regex(/^(?!!)[^{}]*$/, "takes only *, ** and ? as wildcards"))
    .default([]),
  exclude_types: z.array(word.min(1)).default([]),
  exclude_trust: z.array(word.pipe(z.enum(TRUST_LEVELS))).default([]),
});

export type Policy = z.output<typeof schema>;

/** A misspelt key is a fault too: what it was meant to keep back would be sent. */
export function readPolicy(section: unknown = {}): Policy | { fault: string } {
  const parsed = schema.safeParse(section);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  const key = ["llm_policy", ...path].join(".");
  return { fault: `${key}: ${message}` };
}

/** `agent` admits only a provider that is an agent's executable. */
export function allowsProvider({ allow }: Policy, consent: Pick<Consent, "program"> | undefined): boolean {
  return allow === "any" || (allow === "agent" && consent?.program !== undefined);
}

export function excludedPathTest({ exclude_paths }: Policy): (path: string) => boolean {
  return ignoreMatcher(exclude_paths.flatMap((glob) => [glob, `${glob}.md`]));
}

export function exclusionTest(policy: Policy): (note: Pick<Note, "path" | "type" | "trust">) => boolean {
  const inExcludedPath = excludedPathTest(policy);
  return ({ path, type, trust }) =>
    inExcludedPath(path) || policy.exclude_trust.includes(trust) ||
    policy.exclude_types.some((excluded) => excluded === type || excluded === typeOfFolder(path));
}
