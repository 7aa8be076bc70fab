import { BoundedMap, type Clock } from "./bounded_map.ts";
import type { User } from "./config.ts";
import { RETENTION } from "./limits.ts";
import { fingerprint, randomSecret } from "./secrets.ts";

/** What a user allowed at the login page. */
export interface Consent<Client> {
  user: User;
  client: Client;
  /** The one brain that the client asked for, if it named one. */
  brainName?: string;
}

/** A consent in force, and the family of tokens that descends from it. */
export interface SignIn<Client> extends Consent<Client> {
  /** The fingerprint of the part that all its refresh tokens share. */
  id: string;
  /** The fingerprint of the only refresh token that works. */
  refresh?: string;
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

/** Tokens, kept as fingerprints. A refresh token names its family, so reuse is seen without keeping the spent ones. */
export class SignIns<Client> {
  readonly #live: BoundedMap<SignIn<Client>>;
  readonly #byAccessToken: BoundedMap<SignIn<Client>>;

  constructor(now: Clock) {
    this.#live = new BoundedMap(now, { ...RETENTION.signIns, ownerOf: ({ user }) => user });
    this.#byAccessToken = new BoundedMap(now, { ...RETENTION.accessTokens, ownerOf: ({ user }) => user });
  }

  all(): SignIn<Client>[] {
    return this.#live.values();
  }

  async begin(consent: Consent<Client>): Promise<{ signIn: SignIn<Client>; tokens: Tokens }> {
    const family = randomSecret();
    const signIn = { ...consent, id: await fingerprint(family) };
    this.#live.set(signIn.id, signIn);
    return { signIn, tokens: await this.#issue(signIn, family) };
  }

  /** The sign-in that an access token belongs to. */
  async verify(accessToken: string): Promise<SignIn<Client> | undefined> {
    const signIn = this.#byAccessToken.get(await fingerprint(accessToken));
    return signIn && this.#live.get(signIn.id);
  }

  /** The sign-in that a refresh token comes from, spent or not. */
  async familyOf(refreshToken: string): Promise<SignIn<Client> | undefined> {
    const family = familyIn(refreshToken);
    return family ? this.#live.get(await fingerprint(family)) : undefined;
  }

  /** Trades a refresh token for new tokens. Undefined when it was spent before: somebody holds a copy. */
  async rotate(signIn: SignIn<Client>, refreshToken: string): Promise<Tokens | undefined> {
    const family = familyIn(refreshToken);
    if (!family || await fingerprint(refreshToken) !== signIn.refresh) return undefined;
    signIn.refresh = undefined;
    return await this.#issue(signIn, family);
  }

  end(signIn: SignIn<Client>): void {
    this.#live.delete(signIn.id);
  }

  async #issue(signIn: SignIn<Client>, family: string): Promise<Tokens> {
    const tokens = { access: `cbc_at_${randomSecret()}`, refresh: `cbc_rt_${family}${randomSecret()}` };
    this.#byAccessToken.set(await fingerprint(tokens.access), signIn);
    signIn.refresh = await fingerprint(tokens.refresh);
    // Extends the sign-in's life, unless it was ended while the fingerprints were computed.
    if (this.#live.get(signIn.id)) this.#live.set(signIn.id, signIn);
    return tokens;
  }
}
