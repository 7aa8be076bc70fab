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

const MAX_CONTEXT_LENGTH = 1_000;

/** Patterns are compiled on first use: most texts hold the keywords of few rules. */
export function createDetector(id: string, rule: SecretRule, compile: (source: string) => Pattern): Detector {
  let pattern: Pattern | undefined;
  let allowed: Pattern[] | undefined;
  let allowedContexts: Pattern[] | undefined;
  function isAllowedThere(text: string, { start, end }: Span): boolean {
    if (!rule.allow_context) return false;
    allowedContexts ??= rule.allow_context.map((source) => compile(source));
    const before = text.slice(Math.max(0, start - MAX_CONTEXT_LENGTH), start);
    const context = before.slice(before.lastIndexOf("\n") + 1) + text.slice(start, end);
    return allowedContexts.some((allow) => allow.test(context));
  }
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
        if (!isSecret(text.slice(start, end), text.slice(from, start))) continue;
        if (!isAllowedThere(text, { start, end })) spans.push({ start, end });
      }
      return spans;
    },
  };
}
