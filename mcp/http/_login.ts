// @ts-types="@modelcontextprotocol/sdk/server/auth/errors"
import { InvalidRequestError, InvalidTargetError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
// @ts-types="@modelcontextprotocol/sdk/server/auth/provider"
import type { AuthorizationParams } from "@modelcontextprotocol/sdk/server/auth/provider.js";
import { BoundedMap } from "./service/bounded_map.ts";
import { KEPT } from "./service/limits.ts";
import { Logins } from "./service/logins.ts";
import { fingerprint, randomSecret } from "./service/secrets.ts";
import type { Service } from "./service/service.ts";
import { plural } from "../../core/base/style.ts";
import type { HttpContext } from "./_context.ts";
import { expiredPage, loginPage } from "./_login_page.ts";
import type { Authorization, Client, Provider } from "./_provider.ts";

const MAX_PARAMETER_LENGTH = 4_000;

/** The brain that a client's `resource` narrows its tokens to. `/mcp` stands for all that lie below it. */
function brainNamedBy(resource: URL | undefined, origins: string[]): string | undefined {
  if (!resource) return undefined;
  const [path, name] = resource.pathname.match(/^(?:\/mcp(?:\/([^/]+))?)?\/?$/) ?? [];
  try {
    if (path && origins.includes(resource.origin)) return name && decodeURIComponent(name);
  } catch {
    // A broken escape names nothing.
  }
  throw new InvalidTargetError("The resource is not this server.");
}

/** The step between a client's request and its code. A page's CSRF token is the only key to the request behind it. */
export class LoginForm {
  readonly #waiting: BoundedMap<Authorization>;
  readonly #logins: Logins;

  constructor(
    private readonly service: Service,
    private readonly provider: Provider,
    private readonly origins: string[],
  ) {
    this.#waiting = new BoundedMap(service.now, KEPT.loginPages);
    this.#logins = new Logins(service.config.users, service.now);
  }

  async show(client: Client, { redirectUri, codeChallenge, state, resource }: AuthorizationParams): Promise<Response> {
    if (!/^[\w-]{43}$/.test(codeChallenge)) throw new InvalidRequestError("code_challenge is not an S256 challenge.");
    if ([redirectUri, state, resource?.href].join("").length > MAX_PARAMETER_LENGTH) {
      throw new InvalidRequestError("The parameters are too long.");
    }
    const asked = { client, redirectUri, codeChallenge, state, brainName: brainNamedBy(resource, this.origins) };
    const csrfToken = randomSecret();
    this.#waiting.set(await fingerprint(csrfToken), asked);
    return await loginPage(asked, csrfToken);
  }

  async submit(context: HttpContext): Promise<Response> {
    const form = await context.req.parseBody();
    const [csrfToken, name, password] = [form.csrf_token, form.username, form.password]
      .map((value) => typeof value === "string" ? value : "");
    const key = await fingerprint(csrfToken);
    const asked = this.#waiting.get(key);
    if (!asked) return await expiredPage();

    const attempt = await this.#logins.attempt(name, password, context.var.network);
    this.service.log("login", { user: attempt.user?.name, address: context.var.address, outcome: attempt.outcome });
    this.service.metrics.count("logins_total", { outcome: attempt.outcome });
    if (attempt.outcome === "failed") {
      return await loginPage(asked, csrfToken, { status: 401, alert: "The name or the password is wrong." });
    }
    if (attempt.outcome === "locked") {
      const alert = `Too many failed logins. Try again in ${plural(attempt.waitSeconds, "second")}.`;
      const response = await loginPage(asked, csrfToken, { status: 429, alert });
      response.headers.set("Retry-After", String(attempt.waitSeconds));
      return response;
    }

    this.#waiting.delete(key);
    const target = new URL(asked.redirectUri);
    target.searchParams.set("code", await this.provider.issueCode({ ...asked, user: attempt.user }));
    if (asked.state !== undefined) target.searchParams.set("state", asked.state);
    target.searchParams.set("iss", context.var.origin);
    return context.redirect(target, 303);
  }
}
