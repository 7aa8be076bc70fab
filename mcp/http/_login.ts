// @ts-types="@modelcontextprotocol/sdk/server/auth/errors"
import { InvalidRequestError, InvalidTargetError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
// @ts-types="@modelcontextprotocol/sdk/server/auth/provider"
import type { AuthorizationParams } from "@modelcontextprotocol/sdk/server/auth/provider.js";
import { BoundedMap } from "./service/bounded_map.ts";
import { RETENTION } from "./service/limits.ts";
import { Logins } from "./service/logins.ts";
import { fingerprint, randomSecret } from "./service/secrets.ts";
import type { Service } from "./service/service.ts";
import { plural } from "../../core/base/style.ts";
import type { HttpContext } from "./_context.ts";
import { expiredPage, loginPage } from "./_login_page.ts";
import type { Authorization, Client, Provider } from "./_provider.ts";

const MAX_PARAMETER_LENGTH = 4_000;
/** A SHA-256 hash in base64url. */
const S256_CHALLENGE = /^[\w-]{43}$/;

/** The brain that a client's `resource` narrows its tokens to. `/mcp` stands for all that lie below it. */
function brainNamedBy(resource: URL | undefined, origins: string[]): string | undefined {
  if (!resource) return undefined;
  const [path, name] = resource.pathname.match(/^(?:\/mcp(?:\/([^/]+))?)?\/?$/) ?? [];
  try {
    if (path && origins.includes(resource.origin)) return name && decodeURIComponent(name);
  } catch (error) {
    // A broken percent escape names no brain.
    if (!(error instanceof URIError)) throw error;
  }
  throw new InvalidTargetError("The resource is not this server.");
}

function textOf(field: unknown): string {
  return typeof field === "string" ? field : "";
}

/** The step between a client's request and its code. A page's CSRF token is the only key to the request behind it. */
export class LoginForm {
  readonly #pending: BoundedMap<Authorization>;
  readonly #logins: Logins;

  constructor(
    private readonly service: Service,
    private readonly provider: Provider,
    private readonly origins: string[],
  ) {
    this.#pending = new BoundedMap(service.now, RETENTION.loginPages);
    this.#logins = new Logins(service.config.users, service.now);
  }

  async show(client: Client, { redirectUri, codeChallenge, state, resource }: AuthorizationParams): Promise<Response> {
    if (!S256_CHALLENGE.test(codeChallenge)) throw new InvalidRequestError("code_challenge is not an S256 challenge.");
    if ([redirectUri, state, resource?.href].join("").length > MAX_PARAMETER_LENGTH) {
      throw new InvalidRequestError("The parameters are too long.");
    }
    const brainName = brainNamedBy(resource, this.origins);
    const authorization = { client, redirectUri, codeChallenge, state, brainName };
    const csrfToken = randomSecret();
    this.#pending.set(await fingerprint(csrfToken), authorization);
    return await loginPage(authorization, csrfToken);
  }

  async submit(context: HttpContext): Promise<Response> {
    const form = await context.req.parseBody();
    const csrfToken = textOf(form.csrf_token);
    const key = await fingerprint(csrfToken);
    const authorization = this.#pending.get(key);
    if (!authorization) return await expiredPage();

    const attempt = await this.#logins.attempt(textOf(form.username), textOf(form.password), context.var.network);
    this.service.log("login", { user: attempt.user?.name, address: context.var.address, outcome: attempt.outcome });
    this.service.metrics.count("logins_total", { outcome: attempt.outcome });
    if (attempt.outcome === "failed") {
      return await loginPage(authorization, csrfToken, { status: 401, alert: "The name or the password is wrong." });
    }
    if (attempt.outcome === "locked") {
      const alert = `Too many failed logins. Try again in ${plural(attempt.waitSeconds, "second")}.`;
      const response = await loginPage(authorization, csrfToken, { status: 429, alert });
      response.headers.set("Retry-After", String(attempt.waitSeconds));
      return response;
    }

    this.#pending.delete(key);
    const target = new URL(authorization.redirectUri);
    target.searchParams.set("code", await this.provider.issueCode({ ...authorization, user: attempt.user }));
    if (authorization.state !== undefined) target.searchParams.set("state", authorization.state);
    target.searchParams.set("iss", context.var.origin);
    return context.redirect(target, 303);
  }
}
