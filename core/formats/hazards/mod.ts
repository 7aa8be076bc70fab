// Text that is no secret but could do harm once an agent acts on it.
import { embeddedRules } from "../rules/embedded.ts";
import { lineFinder } from "../rules/lines.ts";
import { type Pattern, trustedPattern } from "../rules/trusted_pattern.ts";
import type { HazardRule } from "./schema.ts";

export interface Hazard {
  rule: string;
  message: string;
  line: number;
}

type HazardFinder = (text: string) => Hazard[];

/** Shell commands that destroy data or hand over the machine, once for each rule and line. */
export const dangerousCommands: HazardFinder = builtInFinder("commands");

/** Text that tries to give orders to the model that reads it, once for each rule and line. */
export const suspectedInjections: HazardFinder = builtInFinder("injections");

/** The rules are compiled on first use. They skip validation here: `rules test` validates them. */
function builtInFinder(kind: string): HazardFinder {
  let find: HazardFinder | undefined;
  return (text) => {
    find ??= hazardFinder(embeddedRules(kind).map(({ id, data }) => ({ id, rule: data as HazardRule })));
    return find(text);
  };
}

export function hazardFinder(rules: { id: string; rule: HazardRule }[]): HazardFinder {
  const compiled = rules.map(({ id, rule }) => ({
    id,
    message: rule.message,
    patterns: rule.patterns.map(trustedPattern),
  }));
  return (text) => {
    // Wide letters, decomposed accents and characters of no width read the same to a model, so they do here.
    const plain = text.normalize("NFKC").replace(/[\u00ad\u200b-\u200d\u2060\ufeff]/g, "");
    return compiled
      .flatMap(({ id, message, patterns }) =>
        linesMatching(patterns, plain).map((line) => ({ rule: id, message, line }))
      )
      .sort((a, b) => a.line - b.line);
  };
}

function linesMatching(patterns: Pattern[], text: string): number[] {
  const starts = patterns.flatMap((pattern) => Array.from(pattern.matches(text), ({ start }) => start));
  if (!starts.length) return [];
  const lineAt = lineFinder(text);
  return [...new Set(starts.sort((a, b) => a - b).map((start) => lineAt(start).number))];
}
