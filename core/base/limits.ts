/** Stated limits. Input past one is refused with `too_large` before any work is done on it. */
export const LIMITS = {
  writeCharacters: 1_000_000,
  queryCharacters: 4_000,
  ingestBytes: 4 * 1024 * 1024,
  frontmatterBytes: 64 * 1024,
  frontmatterDepth: 20,
  /** Replies show no more of a title than this. */
  titleCharacters: 500,
  /** A larger note is listed and reported, but not indexed. */
  noteBytes: 8 * 1024 * 1024,
  /** A move holds its files in memory. */
  movedBytes: 200 * 1024 * 1024,
  /** What a reply may cost unless the caller asks for more. */
  replyTokens: 7_000,
  /** What an agent gets however much it asks for: clients refuse a reply of 25,000. */
  maxReplyTokens: 18_000,
} as const;
