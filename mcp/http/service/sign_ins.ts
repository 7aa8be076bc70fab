import { BoundedMap, type Clock } from "./bounded_map.ts";
import type { User } from "./config.ts";
import { RETENTION } from "./limits.ts";
import type { Registration } from "./registrations.ts";
import { fingerprint, randomSecret } from "./secrets.ts";

/** What a user allowed at the login page. */
export interface Consent {
  user: User;
  client: Registration;
  /** The one brain that the client asked for, if it named one. */
  brainName?: string;
}

/** A consent in force, and the family of tokens that descends from it. */
export interface SignIn extends Consent {
  /** The fingerprint of the part that all its refresh tokens share. */
  id: string;
  /** The fingerprint of its newest refresh token. */
  refresh: string;
}

export interface Tokens {
  access: string;
  refresh: string;
}

const REFRESH_TOKEN = /^cbc_rt_([\da-f]{48})[\da-f]{48}$/;

/** The part of a refresh token that all those of its sign-in share. */
function familyIn(refreshToken: string): string | undefined {
  return refreshToken.match(REFRESH_TOKEN)?.[1];
}

function newRefreshToken(family: string): string {
  return `cbc_rt_${family}${randomSecret()}`;
}

/** Tokens, kept as fingerprints. A refresh token names its family, so reuse is seen without keeping the spent ones. */
export class SignIns {
  readonly #live: BoundedMap<SignIn>;
  readonly #byAccessToken: BoundedMap<SignIn>;
  /** For a minute: each spent refresh token's sign-in, and by the sign-in's id its newest refresh token. */
  readonly #justSpent: BoundedMap<SignIn>;
  readonly #justIssued: BoundedMap<{ user: User; token: string }>;

  constructor(now: Clock, tokenLifetimeMs: number) {
    const ownerOf = ({ user }: { user: User }): User => user;
    this.#live = new BoundedMap<SignIn>(now, { ...RETENTION.signIns, ownerOf });
    this.#byAccessToken = new BoundedMap<SignIn>(now, { ...RETENTION.accessTokens, ttlMs: tokenLifetimeMs, ownerOf });
    this.#justSpent = new BoundedMap<SignIn>(now, { ...RETENTION.refreshes, ownerOf });
    this.#justIssued = new BoundedMap<{ user: User; token: string }>(now, { ...RETENTION.refreshes, ownerOf });
  }

  all(): SignIn[] {
    return this.#live.values();
  }

  async begin(consent: Consent): Promise<{ signIn: SignIn; tokens: Tokens }> {
    const family = randomSecret();
    const refresh = newRefreshToken(family);
    const signIn = { ...consent, id: await fingerprint(family), refresh: await fingerprint(refresh) };
    this.#live.set(signIn.id, signIn);
    return { signIn, tokens: await this.#withAccessToken(signIn, refresh) };
  }

  /** The sign-in that an access token belongs to. */
  async verify(accessToken: string): Promise<SignIn | undefined> {
    const signIn = this.#byAccessToken.get(await fingerprint(accessToken));
    return signIn && this.#live.get(signIn.id);
  }

  /** The sign-in that a refresh token comes from, spent or not. */
  async familyOf(refreshToken: string): Promise<SignIn | undefined> {
    const family = familyIn(refreshToken);
    return family ? this.#live.get(await fingerprint(family)) : undefined;
  }

  /**
   * Trades a refresh token for new tokens. Clients that run in parallel repeat one, so for a minute a repeat gets the
   * newest refresh token too. Undefined when it was spent before that: somebody holds a copy.
   */
  async rotate(signIn: SignIn, refreshToken: string): Promise<Tokens | undefined> {
    const family = familyIn(refreshToken);
    if (!family) return undefined;
    const next = newRefreshToken(family);
    const [shown, nextFingerprint] = await Promise.all([fingerprint(refreshToken), fingerprint(next)]);
    // Nothing is awaited from here until the token is marked as spent, so only one request can spend it.
    if (shown === signIn.refresh) {
      signIn.refresh = nextFingerprint;
      this.#justSpent.set(shown, signIn);
      this.#justIssued.set(signIn.id, { user: signIn.user, token: next });
    }
    const newest = this.#justSpent.get(shown) && this.#justIssued.get(signIn.id);
    return newest && await this.#withAccessToken(signIn, newest.token);
  }

  end(signIn: SignIn): void {
    this.#live.delete(signIn.id);
  }

  async #withAccessToken(signIn: SignIn, refresh: string): Promise<Tokens> {
    const access = `cbc_at_${randomSecret()}`;
    this.#byAccessToken.set(await fingerprint(access), signIn);
    // Extends the sign-in's life, unless it was ended while the fingerprints were computed.
    if (this.#live.get(signIn.id)) this.#live.set(signIn.id, signIn);
    return { access, refresh };
  }
}
