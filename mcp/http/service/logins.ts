import { BoundedMap, type Clock } from "./bounded_map.ts";
import { foldName, type User } from "./config.ts";
import { LOCKOUTS, MAX_PER_MINUTE, MINUTE, RETENTION, SECOND } from "./limits.ts";
import { matchesPassword } from "./passwords.ts";
import { RateLimit } from "./rate_limit.ts";
import { fingerprint } from "./secrets.ts";

/** `user` is whoever has the name that was typed, if anyone. */
export type Attempt =
  | { outcome: "ok"; user: User }
  | { outcome: "failed"; user?: User }
  | { outcome: "locked"; user?: User; waitSeconds: number };

/** Checks names and passwords. A name that nobody has fails, takes time and locks just as a user's does. */
export class Logins {
  readonly #failures: BoundedMap<{ user?: User; count: number; lockedUntil: number }>;
  readonly #failuresByNetwork: RateLimit;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly users: User[], private readonly now: Clock) {
    // Made-up names share one allowance, so a flood of them cannot push a user's lock out.
    this.#failures = new BoundedMap(now, { ...RETENTION.failedLogins, ownerOf: ({ user }) => user });
    this.#failuresByNetwork = new RateLimit(now, MAX_PER_MINUTE.failedLogins, MINUTE);
  }

  /** Attempts run one at a time, so that guesses sent together cannot get past the lockout. */
  attempt(name: string, password: string, network: string): Promise<Attempt> {
    const attempt = this.#queue.then(() => this.#check(foldName(name), password, network));
    // The caller gets the failure through `attempt`. The queue only needs to know that it is over.
    this.#queue = attempt.catch(() => {});
    return attempt;
  }

  async #check(name: string, password: string, network: string): Promise<Attempt> {
    const user = this.users.find((candidate) => foldName(candidate.name) === name);
    // The name is not kept as it is, since people type passwords into that field.
    const key = await fingerprint(name);
    const { count, lockedUntil } = this.#failures.get(key) ?? { count: 0, lockedUntil: 0 };
    const lockedSeconds = Math.ceil((lockedUntil - this.now()) / SECOND);
    const waitSeconds = Math.max(lockedSeconds, this.#failuresByNetwork.waitSeconds(network));
    if (waitSeconds > 0) return { outcome: "locked", user, waitSeconds };
    if (user && await matchesPassword(password, user.password)) {
      this.#failures.delete(key);
      return { outcome: "ok", user };
    }
    // Every failure costs one bcrypt comparison, so that its duration does not show whether the name exists.
    const decoy = this.users.find((candidate) => "bcrypt" in candidate.password);
    const ranBcrypt = user !== undefined && "bcrypt" in user.password;
    if (decoy && !ranBcrypt) await matchesPassword(password, decoy.password);
    const lockMs = LOCKOUTS.find(({ failures }) => count + 1 >= failures)?.ms ?? 0;
    this.#failures.set(key, { user, count: count + 1, lockedUntil: this.now() + lockMs });
    this.#failuresByNetwork.take(network);
    return { outcome: "failed", user };
  }
}
