// The SDK's own router needs express and Node's modules. These are hono's ports of its handlers.
import { authenticateClient, authorizeHandler, clientRegistrationHandler, tokenHandler } from "@hono/mcp/auth";
// @ts-types="@modelcontextprotocol/sdk/server/auth/provider"
import type { AuthorizationParams } from "@modelcontextprotocol/sdk/server/auth/provider.js";
// @ts-types="@modelcontextprotocol/sdk/shared/auth"
import type { OAuthMetadata, OAuthProtectedResourceMetadata } from "@modelcontextprotocol/sdk/shared/auth.js";
import { Hono, type MiddlewareHandler } from "hono";
import { HOUR, MAX_BODY_BYTES, MAX_PER_MINUTE, MINUTE } from "./service/limits.ts";
import { RateLimit } from "./service/rate_limit.ts";
import { fingerprint, sameSecret } from "./service/secrets.ts";
import type { Service } from "./service/service.ts";
import { type HttpEnv, limitByNetwork, refusal } from "./_context.ts";
import { limitBody } from "./_guards.ts";
import { LoginForm } from "./_login.ts";
import { type Client, GRANT_TYPES, type Provider } from "./_provider.ts";

export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";
const AUTH_METHODS = ["none", "client_secret_post"];

function serverMetadata(origin: string): OAuthMetadata {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    revocation_endpoint: `${origin}/revoke`,
    response_types_supported: ["code"],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: AUTH_METHODS,
    revocation_endpoint_auth_methods_supported: AUTH_METHODS,
    authorization_response_iss_parameter_supported: true,
  };
}

/** The same for any name after `/mcp/`, so that it tells nobody which brains exist. */
function resourceMetadata(origin: string, url: string): OAuthProtectedResourceMetadata {
  return {
    resource: origin + (new URL(url).pathname.slice(RESOURCE_METADATA_PATH.length) || "/mcp"),
    resource_name: "cabecao",
    authorization_servers: [origin],
    bearer_methods_supported: ["header"],
  };
}

/** Answers a body that does not parse with 400. The handlers would answer 500. */
function requireBody(kind: "json" | "form"): MiddlewareHandler<HttpEnv> {
  return async ({ req }, next) => {
    const isJson = kind === "json" || req.header("content-type") === "application/json";
    const parsing = isJson ? req.json() : req.parseBody();
    // The refusal below reports the failure. The parser's own message would quote the body.
    const body: unknown = await parsing.catch(() => undefined);
    if (!body) return refusal(400, "invalid_request", `The body is not ${isJson ? "JSON" : "a form"}.`);
    return await next();
  };
}

function showLoginPage(provider: Provider, form: LoginForm): MiddlewareHandler<HttpEnv> {
  return async (context, next) => {
    // The server's configuration says what a user may do, so any scope that a client asks for is accepted and ignored.
    const scope = context.req.query("scope");
    const handler = authorizeHandler({
      clientsStore: { getClient: (id: string) => ({ ...provider.getClient(id), scope }) },
      async authorize({ client_id }: Client, params: AuthorizationParams): Promise<void> {
        context.res = await form.show(provider.registration(client_id), params);
      },
    });
    const response = await handler(context, next);
    const location = response?.headers.get("location");
    if (!location) return response;
    // A client that was promised `iss` refuses an error without it too.
    const target = new URL(location);
    target.searchParams.set("iss", context.var.origin);
    return context.redirect(target);
  };
}

/** Comes after `authenticateClient`, which can compare a secret only with its plain text. */
function requireSecret(provider: Provider): MiddlewareHandler<HttpEnv & { Variables: { client: Client } }> {
  return async ({ req, var: { client } }, next) => {
    const { secretHash } = provider.registration(client.client_id);
    if (secretHash === undefined) return await next();
    const body = req.header("content-type") === "application/json" ? await req.json() : await req.parseBody();
    const shown = await fingerprint(String(body.client_secret ?? ""));
    if (await sameSecret(shown, secretHash)) return await next();
    return refusal(400, "invalid_client", "The client secret is missing or wrong.");
  };
}

export function oauthRoutes(service: Service, provider: Provider, origins: string[]): Hono<HttpEnv> {
  const { config, now } = service;
  const form = new LoginForm(service, provider, origins);
  const requestLimit = limitByNetwork(new RateLimit(now, MAX_PER_MINUTE.oauthRequests, MINUTE));
  const registrationLimit = limitByNetwork(new RateLimit(now, config.limits.registrationsPerHour, HOUR));
  const sizeLimit = limitBody(MAX_BODY_BYTES.other);
  const authenticated = authenticateClient({ clientsStore: provider });
  const secret = requireSecret(provider);

  return new Hono<HttpEnv>()
    .get("/.well-known/oauth-authorization-server", (context) => context.json(serverMetadata(context.var.origin)))
    .on(
      "GET",
      [RESOURCE_METADATA_PATH, `${RESOURCE_METADATA_PATH}/mcp`, `${RESOURCE_METADATA_PATH}/mcp/:brain`],
      (context) => context.json(resourceMetadata(context.var.origin, context.req.url)),
    )
    .post(
      "/register",
      registrationLimit,
      sizeLimit,
      requireBody("json"),
      clientRegistrationHandler({ clientsStore: provider }),
    )
    .get("/authorize", requestLimit, showLoginPage(provider, form))
    .post("/login", requestLimit, sizeLimit, requireBody("form"), (context) => form.submit(context))
    .post("/token", requestLimit, sizeLimit, requireBody("form"), authenticated, secret, tokenHandler(provider))
    .post("/revoke", requestLimit, sizeLimit, requireBody("form"), authenticated, secret, async (context) => {
      const { token } = await context.req.parseBody();
      if (typeof token !== "string") return refusal(400, "invalid_request", "The form has no token.");
      await provider.revoke(context.var.client, token);
      return context.json({});
    });
}
