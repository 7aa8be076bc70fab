// Patterns from users' files. The engine is large: import this module lazily on paths that every command takes.
import { RE2JS } from "re2js";
import { errorMessage, Problem } from "../../base/problem.ts";
import type { Pattern, PatternMatch } from "./trusted_pattern.ts";

export type { Pattern, PatternMatch };

const MAX_SOURCE_CHARACTERS = 2_000;
const MAX_INSTRUCTIONS = 3_000;
/** The time that one search may take, and again as much for each million characters. */
const SEARCH_TIME_LIMIT_MS = 5_000;
const LOOKBEHIND = /\(\?<[=!]/;
const LOOKAHEAD_OR_BACKREFERENCE = /\(\?[=!]|\\[1-9k]/;
const CARRIAGE_RETURN = /\r\n?/g;

/**
 * Compiles RE2 syntax, which matches without backtracking. Throws `invalid_rule` for a bad pattern. The pattern sees
 * every line break as `\n`, however the file was saved. With `byLine`, `^` and `$` match at each of them.
 */
export function compilePattern(source: string, byLine = false): Pattern {
  const compiled = compile(source, byLine ? RE2JS.MULTILINE : 0);
  const hasSecret = "secret" in compiled.namedGroups();
  return {
    test: (text) => compiled.test(text.replace(CARRIAGE_RETURN, "\n")),
    *matches(original: string): Generator<PatternMatch> {
      const text = original.replace(CARRIAGE_RETURN, "\n");
      if (!compiled.test(text)) return;
      const toOriginal = originalOffsets(original);
      // Each search is linear, but one that reads far ahead of every short match is repeated for each of them.
      const deadline = performance.now() + SEARCH_TIME_LIMIT_MS * (1 + text.length / 1e6);
      const matcher = compiled.matcher(text);
      while (matcher.find()) {
        if (performance.now() > deadline) throw badPattern(`The pattern ${source} is too slow on this text.`);
        const group = hasSecret && matcher.start("secret") >= 0 ? "secret" : 0;
        yield {
          from: toOriginal(matcher.start()),
          start: toOriginal(matcher.start(group)),
          end: toOriginal(matcher.end(group)),
        };
      }
    },
  };
}

/** Turns an offset that counts each CRLF as one character into an offset of `original`. Offsets must not decrease. */
function originalOffsets(original: string): (offset: number) => number {
  let crlfsPassed = 0;
  let nextCrlf = original.indexOf("\r\n");
  return (offset) => {
    while (nextCrlf >= 0 && nextCrlf < offset + crlfsPassed) {
      crlfsPassed++;
      nextCrlf = original.indexOf("\r\n", nextCrlf + 2);
    }
    return offset + crlfsPassed;
  };
}

function compile(source: string, flags = 0): RE2JS {
  if (source.length > MAX_SOURCE_CHARACTERS) {
    throw badPattern(`A pattern may have at most ${MAX_SOURCE_CHARACTERS} characters.`);
  }
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(source, LOOKBEHIND.test(source) ? flags | RE2JS.LOOKBEHINDS : flags);
  } catch (error) {
    const reason = LOOKAHEAD_OR_BACKREFERENCE.test(source)
      ? "lookahead and backreferences are not supported"
      : errorMessage(error).replace(/^error parsing regexp: /, "");
    throw badPattern(`Invalid pattern: ${reason}.`);
  }
  if (compiled.programSize() > MAX_INSTRUCTIONS) throw badPattern("The pattern repeats too much. Lower its counts.");
  return compiled;
}

function badPattern(message: string): Problem {
  return new Problem("invalid_rule", message, "Change the pattern, then check it with `cabecao rules test`.");
}

/** Why `source` cannot be compiled, if it cannot. */
export function patternFault(source: string): string | undefined {
  try {
    compile(source);
    return undefined;
  } catch (error) {
    if (error instanceof Problem) return error.message;
    throw error;
  }
}
