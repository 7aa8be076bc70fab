// @ts-types="@modelcontextprotocol/sdk/server/auth/errors"
import {
  InvalidClientError,
  InvalidClientMetadataError,
  InvalidGrantError,
} from "@modelcontextprotocol/sdk/server/auth/errors.js";
// @ts-types="@modelcontextprotocol/sdk/shared/auth"
import type { OAuthClientInformationFull as Client, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import { isLoopback } from "./service/address.ts";
import { BoundedMap } from "./service/bounded_map.ts";
import { RETENTION, SECOND } from "./service/limits.ts";
import { type Registration, Registrations } from "./service/registrations.ts";
import { fingerprint, randomSecret } from "./service/secrets.ts";
import type { Service } from "./service/service.ts";
import { type Consent, type SignIn, SignIns, type Tokens } from "./service/sign_ins.ts";

export type { Client };

/** What a client asks for when it sends the user to the login page. */
export interface Authorization extends Omit<Consent, "user"> {
  redirectUri: string;
  codeChallenge: string;
  state?: string;
}

export interface Code extends Authorization, Consent {
  redeemed?: Promise<{ signIn: SignIn; tokens: Tokens }>;
  /** The user pressed Deny after all. */
  withdrawn?: boolean;
}

export const GRANT_TYPES = ["authorization_code", "refresh_token"];
const UNSAFE_SCHEMES = /^(about|blob|data|file|filesystem|ftp|javascript|vbscript|view-source|wss?):$/;

/** A code may travel over TLS, within the user's device, or to an app by a scheme of its own. */
export function isSafeRedirect(uri: string): boolean {
  const { protocol, hostname, username, password } = new URL(uri);
  if (uri.includes("#") || username || password) return false;
  return protocol === "http:" ? isLoopback(hostname) : !UNSAFE_SCHEMES.test(protocol);
}

/** As the OAuth handlers want it. The secret is left out: `requireSecret` checks that against its hash. */
function toClient({ id, name, redirectUris, secretHash }: Registration): Client {
  return {
    client_id: id,
    client_name: name,
    redirect_uris: redirectUris,
    grant_types: GRANT_TYPES,
    response_types: ["code"],
    token_endpoint_auth_method: secretHash ? "client_secret_post" : "none",
  };
}

/** Stores clients, codes and tokens for the OAuth handlers, which parse requests and check redirects and PKCE. */
export class Provider {
  readonly signIns: SignIns;
  readonly registrations: Registrations;
  readonly #codes: BoundedMap<Code>;

  constructor(private readonly service: Service) {
    this.signIns = new SignIns(service.now, service.config.tokenLifetimeMs);
    this.registrations = new Registrations(service);
    this.#codes = new BoundedMap(service.now, { ...RETENTION.codes, ownerOf: ({ user }) => user });
  }

  registration(id: string): Registration {
    const found = this.registrations.get(id) ?? this.signIns.all().find(({ client }) => client.id === id)?.client;
    if (found) return found;
    throw new InvalidClientError("Unknown client. Remove this server from the app, and add it again.");
  }

  getClient(id: string): Client {
    return toClient(this.registration(id));
  }

  async registerClient(requested: Client): Promise<Client> {
    const { client_id, client_id_issued_at, client_name, client_secret, redirect_uris } = requested;
    if (redirect_uris.length === 0 || !redirect_uris.every(isSafeRedirect)) {
      throw new InvalidClientMetadataError("redirect_uris must use HTTPS, a loopback address or an app's own scheme.");
    }
    const secret = requested.token_endpoint_auth_method === "client_secret_post" ? client_secret : undefined;
    const secretHash = secret && await fingerprint(secret);
    const registration = { id: client_id, name: client_name, redirectUris: redirect_uris, secretHash };
    this.registrations.add(registration);
    const client = { ...toClient(registration), client_id_issued_at };
    return secret ? { ...client, client_secret: secret, client_secret_expires_at: 0 } : client;
  }

  async issueCode(code: Code): Promise<string> {
    const text = randomSecret();
    this.#codes.set(await fingerprint(text), code);
    return text;
  }

  async challengeForAuthorizationCode(client: Client, text: string): Promise<string> {
    const code = await this.#findCode(client, text);
    return code.codeChallenge;
  }

  async exchangeAuthorizationCode(
    client: Client,
    text: string,
    _verifier?: string,
    redirectUri?: string,
  ): Promise<OAuthTokens> {
    const code = await this.#findCode(client, text);
    if (code.redeemed) {
      const { signIn } = await code.redeemed;
      throw this.#revokeAfterReuse("code", signIn);
    }
    if (redirectUri !== undefined && redirectUri !== code.redirectUri) {
      throw new InvalidGrantError("redirect_uri is not the one that the code was sent to.");
    }
    code.redeemed = this.signIns.begin({ user: code.user, client: code.client, brainName: code.brainName });
    const { signIn, tokens } = await code.redeemed;
    return this.#grant(signIn, tokens);
  }

  async exchangeRefreshToken(client: Client, token: string): Promise<OAuthTokens> {
    const signIn = await this.signIns.familyOf(token);
    if (signIn?.client.id !== client.client_id) {
      throw new InvalidGrantError("The refresh token is unknown, expired or revoked.");
    }
    const tokens = await this.signIns.rotate(signIn, token);
    if (!tokens) throw this.#revokeAfterReuse("refresh token", signIn);
    return this.#grant(signIn, tokens);
  }

  /** Either kind of token ends its whole sign-in. */
  async revoke(client: Client, token: string): Promise<void> {
    const signIn = await this.signIns.verify(token) ?? await this.signIns.familyOf(token);
    if (signIn?.client.id === client.client_id) this.signIns.end(signIn);
  }

  #grant({ client, user }: SignIn, { access, refresh }: Tokens): OAuthTokens {
    this.registrations.markUsed(client, user.name);
    const expires_in = this.service.config.tokenLifetimeMs / SECOND;
    return { access_token: access, token_type: "Bearer", expires_in, refresh_token: refresh };
  }

  async #findCode(client: Client, text: string): Promise<Code> {
    const code = this.#codes.get(await fingerprint(text));
    if (code?.client.id !== client.client_id || code.withdrawn) {
      throw new InvalidGrantError("The code is unknown or has expired.");
    }
    return code;
  }

  #revokeAfterReuse(what: string, signIn: SignIn): InvalidGrantError {
    this.signIns.end(signIn);
    this.service.log("token_reused", { user: signIn.user.name });
    return new InvalidGrantError(`The ${what} was used before, so its tokens are revoked. Sign in again.`);
  }
}
