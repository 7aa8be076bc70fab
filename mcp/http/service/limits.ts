export const SECOND = 1_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** How long the server keeps each kind of thing in memory, and how many. */
export const RETENTION = {
  /** Clients that nobody has signed in through. The others last as long as their sign-ins. */
  clients: { ttlMs: 30 * DAY, capacity: 1_000 },
  loginPages: { ttlMs: 10 * MINUTE, capacity: 2_000 },
  addresses: { capacity: 10_000 },
  failedLogins: { ttlMs: HOUR, capacity: 10_000 },
  // These four are counted for each user.
  codes: { ttlMs: 5 * MINUTE, capacity: 100 },
  signIns: { ttlMs: 30 * DAY, capacity: 100 },
  accessTokens: { ttlMs: 12 * HOUR, capacity: 500 },
  sessions: { ttlMs: DAY, capacity: 200 },
} as const;

/** The longest first. Every failure from the third on locks again. */
export const LOCKOUTS = [{ failures: 5, ms: 5 * MINUTE }, { failures: 3, ms: MINUTE }] as const;

/** Room for the largest write with every character escaped, and for a form. */
export const MAX_BODY_BYTES = { mcp: 8 * 1024 * 1024, other: 16 * 1024 } as const;

/** For each address. */
export const MAX_PER_MINUTE = { oauthRequests: 300, failedLogins: 20, metricsRequests: 60 } as const;

export const SHUTDOWN_GRACE_MS = 10 * SECOND;
