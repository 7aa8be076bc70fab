// Text that is no secret but could do harm once an agent acts on it.
import { normalizeText } from "../../base/text.ts";
import { embeddedRules } from "../rules/embedded.ts";
import { readRuleFiles, ruleProblem, USER_RULES_FOLDER } from "../rules/files.ts";
import { lineFinder } from "../rules/lines.ts";
import { type Pattern, trustedPattern } from "../rules/trusted_pattern.ts";
import { isForbidden } from "./_prohibition.ts";
import type { HazardRule } from "./schema.ts";

export type HazardKind = "commands" | "injections";

/** An exception must see the whole command, so a longer line has none. */
const MAX_EXCEPTED_LENGTH = 400;

export interface Hazard {
  rule: string;
  message: string;
  line: number;
}

export type HazardFinder = (text: string) => Hazard[];

/** Shell commands that destroy data or hand over the machine, once for each rule and line, unless the text forbids them. */
export const dangerousCommands: HazardFinder = builtInFinder("commands");

/** Text that tries to give orders to the model that reads it, once for each rule and line. */
export const suspectedInjections: HazardFinder = builtInFinder("injections");

/** The rules are compiled on first use. They skip validation here: `rules test` validates them. */
function builtInFinder(kind: HazardKind): HazardFinder {
  let find: HazardFinder | undefined;
  return (text) => {
    find ??= hazardFinder(kind, embeddedRules(kind).map(({ id, data }) => ({ id, rule: data as HazardRule })));
    return find(text);
  };
}

/** The built-in commands and the user's own. Throws `invalid_rule` if one of the user's is broken. */
export async function loadDangerousCommands(root: string): Promise<HazardFinder> {
  const folder = `${root}/${USER_RULES_FOLDER}`;
  const { files, errors } = readRuleFiles(folder, "commands");
  if (errors.length > 0) throw ruleProblem(errors);
  if (files.length === 0) return dangerousCommands;
  // Only a brain with rules of its own pays for loading the parser and the pattern engine.
  const { userCommands } = await import("./_user_rules.ts");
  const own = userCommands(folder);
  return (text) => [...dangerousCommands(text), ...own(text)];
}

export function hazardFinder(
  kind: HazardKind,
  rules: { id: string; rule: HazardRule }[],
  compile: (source: string) => Pattern = trustedPattern,
): HazardFinder {
  const compiled = rules.map(({ id, rule }) => ({
    id,
    message: rule.message,
    patterns: rule.patterns.map((source) => compile(source)),
    exceptions: rule.except?.map((source) => compile(source)) ?? [],
  }));
  return (text) => {
    // Wide letters, decomposed accents and characters of no width read the same to a model, so they do here.
    const plain = normalizeText(text, "NFKC").replace(/[\u00ad\u200b-\u200d\u2060\ufeff]/g, "");
    const hazards = compiled.flatMap(({ id, message, patterns, exceptions }) => {
      const starts = patterns.flatMap((pattern) => Array.from(pattern.matches(plain), ({ start }) => start));
      const harmful = starts.filter((start) => !isExcepted(exceptions, plain, start))
        .filter((start) => kind !== "commands" || !isForbidden(plain, start));
      return linesAt(harmful, plain).map((line) => ({ rule: id, message, line }));
    });
    return hazards.sort((a, b) => a.line - b.line);
  };
}

function isExcepted(exceptions: Pattern[], text: string, start: number): boolean {
  if (exceptions.length === 0) return false;
  const [line] = text.slice(start, start + MAX_EXCEPTED_LENGTH).split(/\r?\n/, 1);
  return line.length < MAX_EXCEPTED_LENGTH && exceptions.some((pattern) => pattern.test(line));
}

function linesAt(offsets: number[], text: string): number[] {
  if (offsets.length === 0) return [];
  const lineAt = lineFinder(text);
  return [...new Set(offsets.sort((a, b) => a - b).map((offset) => lineAt(offset).number))];
}
