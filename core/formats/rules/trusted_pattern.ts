export interface PatternMatch {
  /** Where the whole match begins. */
  from: number;
  /** The span of the group named `secret`, or of the whole match when there is none. */
  start: number;
  end: number;
}

export interface Pattern {
  test(text: string): boolean;
  matches(text: string): Iterable<PatternMatch>;
}

/**
 * Compiles a built-in rule's pattern for the runtime's own engine, which is far faster but backtracks: a test holds
 * each built-in to linear time. Never pass it a user's pattern. A leading `(?i)` ignores case, as in RE2.
 */
export function trustedPattern(source: string): Pattern {
  const ignoreCase = source.startsWith("(?i)");
  const regex = ignoreCase ? new RegExp(source.slice("(?i)".length), "dgi") : new RegExp(source, "dg");
  return {
    test: (text) => text.search(regex) >= 0,
    *matches(text: string): Generator<PatternMatch> {
      for (const { index, indices } of text.matchAll(regex)) {
        // The `d` flag gives every match its indices.
        const [start, end] = indices!.groups?.secret ?? indices![0]!;
        yield { from: index, start, end };
      }
    },
  };
}
