import { BoundedMap, type Clock } from "./bounded_map.ts";
import { foldName, type User } from "./config.ts";
import { KEPT, LOCKOUTS, MINUTE, PER_MINUTE } from "./limits.ts";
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
  #turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly users: User[], private readonly now: Clock) {
    // Made-up names share one allowance, so a flood of them cannot push a user's lock out.
    this.#failures = new BoundedMap(now, { ...KEPT.failedLogins, ownerOf: ({ user }) => user });
    this.#failuresByNetwork = new RateLimit(now, PER_MINUTE.failedLogins, MINUTE);
  }

  /** Attempts take turns, so guesses sent together meet the lock as they would one by one. */
  attempt(name: string, password: string, network: string): Promise<Attempt> {
    const attempt = this.#turn.then(() => this.#judge(foldName(name), password, network));
    this.#turn = attempt.catch(() => {});
    return attempt;
  }

  async #judge(name: string, password: string, network: string): Promise<Attempt> {
    const user = this.users.find((one) => foldName(one.name) === name);
    // People type passwords into the name field.
    const key = await fingerprint(name);
    const { count, lockedUntil } = this.#failures.get(key) ?? { count: 0, lockedUntil: 0 };
    const waitSeconds = Math.max(Math.ceil((lockedUntil - this.now()) / 1000), this.#failuresByNetwork.wait(network));
    if (waitSeconds > 0) return { outcome: "locked", user, waitSeconds };
    if (user && await matchesPassword(password, user.password)) {
      this.#failures.delete(key);
      return { outcome: "ok", user };
    }
    const decoy = this.users.find((one) => "bcrypt" in one.password);
    if (decoy && !(user && "bcrypt" in user.password)) await matchesPassword(password, decoy.password);
    const lockMs = LOCKOUTS.find(({ failures }) => count + 1 >= failures)?.ms ?? 0;
    this.#failures.set(key, { user, count: count + 1, lockedUntil: this.now() + lockMs });
    this.#failuresByNetwork.take(network);
    return { outcome: "failed", user };
  }
}
