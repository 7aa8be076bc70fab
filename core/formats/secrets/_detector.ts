import type { Pattern } from "../rules/trusted_pattern.ts";
import { CHECKS, entropy } from "./_values.ts";
import type { SecretRule } from "./schema.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Detector {
  id: string;
  /** With none, the detector runs on all text. */
  keywords: string[];
  generic: boolean;
  find(text: string): Span[];
}

/** Patterns are compiled on first use: most texts hold the keywords of few rules. */
export function createDetector(id: string, rule: SecretRule, compile: (source: string) => Pattern): Detector {
  let pattern: Pattern | undefined;
  let allowed: Pattern[] | undefined;
  function isSecret(value: string, label: string): boolean {
    if (value === "") return false;
    if (rule.min_entropy && entropy(value) < rule.min_entropy) return false;
    allowed ??= (rule.allow ?? []).map((source) => compile(source));
    if (allowed.some((allow) => allow.test(value))) return false;
    return !rule.check || CHECKS[rule.check](value, label);
  }
  return {
    id,
    keywords: rule.keywords ?? [],
    generic: rule.generic ?? false,
    find(text: string): Span[] {
      const spans: Span[] = [];
      pattern ??= compile(rule.pattern);
      for (const { from, start, end } of pattern.matches(text)) {
        if (isSecret(text.slice(start, end), text.slice(from, start))) spans.push({ start, end });
      }
      return spans;
    },
  };
}
