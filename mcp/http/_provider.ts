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
import { RETENTION } from "./service/limits.ts";
import { fingerprint, randomSecret } from "./service/secrets.ts";
import type { Service } from "./service/service.ts";
import { type Consent, type SignIn, SignIns, type Tokens } from "./service/sign_ins.ts";

export type { Client };

/** What a client asks for when it sends the user to the login page. */
export interface Authorization extends Omit<Consent<Client>, "user"> {
  redirectUri: string;
  codeChallenge: string;
  state?: string;
}

interface Code extends Authorization, Consent<Client> {
  redeemed?: Promise<{ signIn: SignIn<Client>; tokens: Tokens }>;
}

export const GRANT_TYPES = ["authorization_code", "refresh_token"];
const UNSAFE_SCHEMES = /^(about|blob|data|file|filesystem|ftp|javascript|vbscript|view-source|wss?):$/;

/** A code may travel over TLS, within the user's device, or to an app by a scheme of its own. */
export function isSafeRedirect(uri: string): boolean {
  const { protocol, hostname, username, password } = new URL(uri);
  if (uri.includes("#") || username || password) return false;
  return protocol === "http:" ? isLoopback(hostname) : !UNSAFE_SCHEMES.test(protocol);
}

function tokenReply({ access, refresh }: Tokens): OAuthTokens {
  const expires_in = RETENTION.accessTokens.ttlMs / 1000;
  return { access_token: access, token_type: "Bearer", expires_in, refresh_token: refresh };
}

/** Stores clients, codes and tokens for the OAuth handlers, which parse requests and check redirects and PKCE. */
export class Provider {
  readonly signIns: SignIns<Client>;
  readonly #clients: BoundedMap<Client>;
  readonly #codes: BoundedMap<Code>;

  constructor(private readonly service: Service) {
    this.signIns = new SignIns(service.now);
    this.#clients = new BoundedMap(service.now, RETENTION.clients);
    this.#codes = new BoundedMap(service.now, { ...RETENTION.codes, ownerOf: ({ user }) => user });
  }

  /** Anyone may register, and so push older clients out, but never one through which a user is signed in. */
  getClient(id: string): Client {
    const client = this.#clients.get(id) ?? this.#signedInClient(id);
    if (client) return client;
    throw new InvalidClientError("Unknown client. A restart forgets them all: remove this server and add it again.");
  }

  registerClient(requested: Client): Client {
    const { client_id, client_id_issued_at, client_name, client_secret, redirect_uris } = requested;
    if (redirect_uris.length === 0 || !redirect_uris.every(isSafeRedirect)) {
      throw new InvalidClientMetadataError("redirect_uris must use HTTPS, a loopback address or an app's own scheme.");
    }
    const client: Client = {
      client_id,
      client_id_issued_at,
      client_name,
      redirect_uris,
      grant_types: GRANT_TYPES,
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    };
    if (requested.token_endpoint_auth_method === "client_secret_post") {
      client.token_endpoint_auth_method = "client_secret_post";
      client.client_secret = client_secret;
      client.client_secret_expires_at = 0;
    }
    this.#clients.set(client_id, client);
    return client;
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
    code.redeemed = this.signIns.begin({ user: code.user, client, brainName: code.brainName });
    const { tokens } = await code.redeemed;
    return tokenReply(tokens);
  }

  async exchangeRefreshToken(client: Client, token: string): Promise<OAuthTokens> {
    const signIn = await this.signIns.familyOf(token);
    if (signIn?.client !== client) throw new InvalidGrantError("The refresh token is unknown, expired or revoked.");
    const tokens = await this.signIns.rotate(signIn, token);
    if (!tokens) throw this.#revokeAfterReuse("refresh token", signIn);
    return tokenReply(tokens);
  }

  /** Either kind of token ends its whole sign-in. */
  async revoke(client: Client, token: string): Promise<void> {
    const signIn = await this.signIns.verify(token) ?? await this.signIns.familyOf(token);
    if (signIn?.client === client) this.signIns.end(signIn);
  }

  #signedInClient(id: string): Client | undefined {
    return this.signIns.all().find(({ client }) => client.client_id === id)?.client;
  }

  async #findCode(client: Client, text: string): Promise<Code> {
    const code = this.#codes.get(await fingerprint(text));
    if (code?.client !== client) throw new InvalidGrantError("The code is unknown or has expired.");
    return code;
  }

  #revokeAfterReuse(what: string, signIn: SignIn<Client>): InvalidGrantError {
    this.signIns.end(signIn);
    this.service.log("token_reused", { user: signIn.user.name });
    return new InvalidGrantError(`The ${what} was used before, so its tokens are revoked. Sign in again.`);
  }
}
