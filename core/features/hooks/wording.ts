// Tells a correction, or a mere go-ahead, from an ordinary request.
import { embeddedRules } from "../../formats/rules/embedded.ts";
import { trustedPattern } from "../../formats/rules/trusted_pattern.ts";

/** What follows is mostly pasted text, whose wording is not the user's. */
const JUDGED_LENGTH = 500;

export interface WordingRule {
  patterns: string[];
}

export function hasWording({ patterns }: WordingRule, prompt: string): boolean {
  const opening = prompt.slice(0, JUDGED_LENGTH).normalize();
  return patterns.some((source) => trustedPattern(source).test(opening));
}

/** By a file in `rules/prompts/`. Not parsed, to spare zod: `rules test` checks each file. */
export function isWorded(id: "correction" | "assent", prompt: string): boolean {
  return embeddedRules("prompts").some((rule) => rule.id === id && hasWording(rule.data as WordingRule, prompt));
}
