import type { Pattern } from "../rules/trusted_pattern.ts";
import { CHECKS, entropy } from "./_values.ts";
import type { SecretRule } from "./schema.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Detector {
  id: string;
  /** In lower case. With none, the detector runs on all text. */
  keywords: string[];
  generic: boolean;
  find(text: string): Span[];
}

/** Patterns are compiled on first use: most texts hold the keywords of few rules. */
export function detector(id: string, rule: SecretRule, compile: (source: string) => Pattern): Detector {
  let pattern: Pattern | undefined;
  let allowed: Pattern[] | undefined;
  const isSecret = (value: string, label: string): boolean =>
    value !== "" &&
    (!rule.min_entropy || entropy(value) >= rule.min_entropy) &&
    !(allowed ??= (rule.allow ?? []).map((source) => compile(source))).some((allow) => allow.test(value)) &&
    (!rule.check || CHECKS[rule.check](value, label));
  return {
    id,
    keywords: (rule.keywords ?? []).map((keyword) => keyword.toLowerCase()),
    generic: rule.generic ?? false,
    find(text: string): Span[] {
      const spans: Span[] = [];
      for (const { from, start, end } of (pattern ??= compile(rule.pattern)).matches(text)) {
        if (isSecret(text.slice(start, end), text.slice(from, start))) spans.push({ start, end });
      }
      return spans;
    },
  };
}

/** Picks the detectors whose keywords a text holds, in one pass however many there are. */
export function keywordFilter(detectors: Detector[]): (text: string) => Detector[] {
  const keywords = [...new Set(detectors.flatMap(({ keywords }) => keywords))].sort().reverse();
  // In reverse order a keyword comes before its own prefixes, so a hit is the longest keyword at that place.
  const anyKeyword = new RegExp(keywords.map((keyword) => RegExp.escape(keyword)).join("|") || "(?!)", "g");
  return (text) => {
    const lower = text.toLowerCase();
    const hits = new Set<string>();
    for (let hit = anyKeyword.exec(lower); hit; hit = anyKeyword.exec(lower)) {
      hits.add(hit[0]);
      anyKeyword.lastIndex = hit.index + 1;
    }
    const seen = [...hits];
    return detectors.filter(({ keywords }) =>
      !keywords.length || keywords.some((keyword) => seen.some((hit) => hit.startsWith(keyword)))
    );
  };
}
