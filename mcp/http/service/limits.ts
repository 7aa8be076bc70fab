export const SECOND = 1_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How long the server keeps each kind of thing, and how many. */
export const RETENTION = {
  /** Clients that nobody has signed in through. */
  unusedClients: { ttlMs: 30 * DAY, capacity: 1_000 },
  loginPages: { ttlMs: 10 * MINUTE, capacity: 2_000 },
  addresses: { capacity: 10_000 },
  failedLogins: { ttlMs: HOUR, capacity: 10_000 },
  // The rest are counted for each user.
  usedClients: { capacity: 200 },
  refreshes: { ttlMs: MINUTE, capacity: 1_000 },
  codes: { ttlMs: 5 * MINUTE, capacity: 100 },
  signIns: { ttlMs: 30 * DAY, capacity: 100 },
  accessTokens: { capacity: 500 },
  sessions: { ttlMs: DAY, capacity: 200 },
} as const;

/** The longest first. Every failure from the third on locks again. */
export const LOCKOUTS = [{ failures: 5, ms: 5 * MINUTE }, { failures: 3, ms: MINUTE }] as const;

/** Room for the largest write with every character escaped, and for a form. */
export const MAX_BODY_BYTES = { mcp: 8 * 1024 * 1024, other: 16 * 1024 } as const;

/** For each address. */
export const MAX_PER_MINUTE = { oauthRequests: 300, failedLogins: 20, metricsRequests: 60 } as const;

export const DEFAULT_TOKEN_LIFETIME_MS = 12 * HOUR;

/** How long a login page that was answered takes the same answer again. */
export const DOUBLE_CLICK_MS = 30 * SECOND;

export const SHUTDOWN_GRACE_MS = 10 * SECOND;
