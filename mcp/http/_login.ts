// @ts-types="@modelcontextprotocol/sdk/server/auth/errors"
import { InvalidRequestError, InvalidTargetError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
// @ts-types="@modelcontextprotocol/sdk/server/auth/provider"
import type { AuthorizationParams } from "@modelcontextprotocol/sdk/server/auth/provider.js";
import { BoundedMap } from "./service/bounded_map.ts";
import { DOUBLE_CLICK_MS, RETENTION } from "./service/limits.ts";
import { type Attempt, Logins } from "./service/logins.ts";
import { fingerprint, randomSecret } from "./service/secrets.ts";
import type { Service } from "./service/service.ts";
import { plural } from "../../core/base/style.ts";
import type { HttpContext } from "./_context.ts";
import { loginPage } from "./_login_page.ts";
import { noticePage } from "./_page.ts";
import type { Authorization, Code, Provider } from "./_provider.ts";
import type { Registration } from "./service/registrations.ts";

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

/** A client's request, from when its page is shown until it expires. */
interface Pending {
  authorization: Authorization;
  /** The last password check, and a fingerprint of the form that it was for. */
  checked?: { sent: string; attempt: Promise<Attempt> };
  /** When the user first allowed or denied it. */
  answeredAt?: number;
  denied?: boolean;
  /** One for each click that allowed it. */
  codes: Code[];
}

/** `showing` differs each time that the page is shown. */
interface Filled {
  name: string;
  password: string;
  showing: string;
}

function expiredPage(): Promise<Response> {
  return noticePage(403, "This page has expired or was used", "Go back to your app and connect again.");
}

function backToApp(context: HttpContext, { redirectUri, state }: Authorization, name: string, value: string): Response {
  const target = new URL(redirectUri);
  target.searchParams.set(name, value);
  if (state !== undefined) target.searchParams.set("state", state);
  target.searchParams.set("iss", context.var.origin);
  return context.redirect(target, 303);
}

/**
 * The step between a client's request and its code. A page's CSRF token is the only key to the request behind it.
 * On a double click the browser sends the form twice and drops the first reply, so the second gets the same answer.
 */
export class LoginForm {
  readonly #pending: BoundedMap<Pending>;
  readonly #logins: Logins;

  constructor(
    private readonly service: Service,
    private readonly provider: Provider,
    private readonly origins: string[],
  ) {
    this.#pending = new BoundedMap(service.now, RETENTION.loginPages);
    this.#logins = new Logins(service.config.users, service.now);
  }

  async show(client: Registration, params: AuthorizationParams): Promise<Response> {
    const { redirectUri, codeChallenge, state, resource } = params;
    if (!S256_CHALLENGE.test(codeChallenge)) throw new InvalidRequestError("code_challenge is not an S256 challenge.");
    if ([redirectUri, state, resource?.href].join("").length > MAX_PARAMETER_LENGTH) {
      throw new InvalidRequestError("The parameters are too long.");
    }
    const brainName = brainNamedBy(resource, this.origins);
    const authorization = { client, redirectUri, codeChallenge, state, brainName };
    const csrfToken = randomSecret();
    this.#pending.set(await fingerprint(csrfToken), { authorization, codes: [] });
    return await loginPage({ authorization, csrfToken, users: this.service.config.users });
  }

  async submit(context: HttpContext): Promise<Response> {
    const form = await context.req.parseBody();
    const csrfToken = textOf(form.csrf_token);
    const pending = this.#pending.get(await fingerprint(csrfToken));
    if (!pending || this.#isOver(pending)) return await expiredPage();
    if (pending.codes.some((code) => code.redeemed)) {
      return await noticePage(403, "You are signed in already", "You can close this page and go back to your app.");
    }
    if (form.decision === "deny") return this.#deny(context, pending);
    if (pending.denied) return await expiredPage();

    const name = textOf(form.username);
    const attempt = await this.#checkOnce(context, pending, {
      name,
      password: textOf(form.password),
      showing: textOf(form.showing),
    });
    const view = { authorization: pending.authorization, csrfToken, users: this.service.config.users };
    if (attempt.outcome === "failed") {
      return await loginPage({ ...view, failure: { status: 401, alert: "The name or the password is wrong.", name } });
    }
    if (attempt.outcome === "locked") {
      const alert = `Too many failed logins. Try again in ${plural(attempt.waitSeconds, "second")}.`;
      const response = await loginPage({ ...view, failure: { status: 429, alert, name } });
      response.headers.set("Retry-After", String(attempt.waitSeconds));
      return response;
    }
    if (pending.denied || pending.codes.some(({ user }) => user !== attempt.user)) return await expiredPage();

    // A second click gets a code of its own: if the app received one code twice, it would be taken for stolen.
    const code = { ...pending.authorization, user: attempt.user };
    pending.codes.push(code);
    pending.answeredAt ??= this.service.now();
    return backToApp(context, pending.authorization, "code", await this.provider.issueCode(code));
  }

  #isOver({ answeredAt }: Pending): boolean {
    return answeredAt !== undefined && this.service.now() - answeredAt >= DOUBLE_CLICK_MS;
  }

  #deny(context: HttpContext, pending: Pending): Response {
    pending.denied = true;
    pending.answeredAt ??= this.service.now();
    for (const code of pending.codes) code.withdrawn = true;
    this.#record(context, "denied");
    return backToApp(context, pending.authorization, "error", "access_denied");
  }

  /** The two halves of a double click share one check, so that one wrong password does not count as two. */
  async #checkOnce(context: HttpContext, pending: Pending, { name, password, showing }: Filled): Promise<Attempt> {
    const sent = await fingerprint(JSON.stringify([showing, name, password]));
    const earlier = pending.checked;
    pending.checked = undefined;
    if (showing && earlier?.sent === sent) return await earlier.attempt;

    pending.checked = { sent, attempt: this.#logins.attempt(name, password, context.var.network) };
    const attempt = await pending.checked.attempt;
    this.#record(context, attempt.outcome, attempt.user?.name);
    return attempt;
  }

  #record(context: HttpContext, outcome: string, user?: string): void {
    this.service.log("login", { user, address: context.var.address, outcome });
    this.service.metrics.count("logins_total", { outcome });
  }
}
