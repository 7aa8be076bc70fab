// The SDK's own router needs express and Node's modules. These are hono's ports of its handlers.
import { authenticateClient, authorizeHandler, clientRegistrationHandler, tokenHandler } from "@hono/mcp/auth";
// @ts-types="@modelcontextprotocol/sdk/server/auth/provider"
import type { AuthorizationParams } from "@modelcontextprotocol/sdk/server/auth/provider.js";
// @ts-types="@modelcontextprotocol/sdk/shared/auth"
import type { OAuthMetadata, OAuthProtectedResourceMetadata } from "@modelcontextprotocol/sdk/shared/auth.js";
import { Hono, type MiddlewareHandler } from "hono";
import { BODY_BYTES, HOUR, MINUTE, PER_MINUTE } from "./service/limits.ts";
import { RateLimit } from "./service/rate_limit.ts";
import type { Service } from "./service/service.ts";
import { type HttpEnv, limitByNetwork, refusal } from "./_context.ts";
import { limitBody } from "./_guards.ts";
import { LoginForm } from "./_login.ts";
import { type Client, GRANT_TYPES, type Provider } from "./_provider.ts";

export const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";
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
  };
}

/** The same for any name after `/mcp/`, so that it tells nobody which brains exist. */
function resourceMetadata(origin: string, url: string): OAuthProtectedResourceMetadata {
  return {
    resource: origin + (new URL(url).pathname.slice(RESOURCE_METADATA.length) || "/mcp"),
    resource_name: "cabecao",
    authorization_servers: [origin],
    bearer_methods_supported: ["header"],
  };
}

/** The handlers would call a body that does not parse the server's fault. */
function requireBody(kind: "json" | "form"): MiddlewareHandler<HttpEnv> {
  return async ({ req }, next) => {
    const json = kind === "json" || req.header("content-type") === "application/json";
    const body = await (json ? req.json() : req.parseBody()).catch(() => undefined);
    return body ? await next() : refusal(400, "invalid_request", `The body is not ${json ? "JSON" : "a form"}.`);
  };
}

export function oauthRoutes(service: Service, provider: Provider, origins: string[]): Hono<HttpEnv> {
  const { config, now } = service;
  const form = new LoginForm(service, provider, origins);
  const often = limitByNetwork(new RateLimit(now, PER_MINUTE.oauthRequests, MINUTE));
  const seldom = limitByNetwork(new RateLimit(now, config.limits.registrationsPerHour, HOUR));
  const small = limitBody(BODY_BYTES.other);
  const authenticated = authenticateClient({ clientsStore: provider });

  return new Hono<HttpEnv>()
    .get("/.well-known/oauth-authorization-server", (context) => context.json(serverMetadata(context.var.origin)))
    .on(
      "GET",
      [RESOURCE_METADATA, `${RESOURCE_METADATA}/mcp`, `${RESOURCE_METADATA}/mcp/:brain`],
      (context) => context.json(resourceMetadata(context.var.origin, context.req.url)),
    )
    .post("/register", seldom, small, requireBody("json"), clientRegistrationHandler({ clientsStore: provider }))
    .get("/authorize", often, (context, next) =>
      authorizeHandler({
        // The file says what a user may do, so whatever scope a client asks for is let through and means nothing.
        clientsStore: { getClient: (id: string) => ({ ...provider.getClient(id), scope: context.req.query("scope") }) },
        async authorize({ client_id }: Client, params: AuthorizationParams): Promise<void> {
          context.res = await form.show(provider.getClient(client_id), params);
        },
      })(context, next))
    .post("/login", often, small, requireBody("form"), (context) => form.submit(context))
    .post("/token", often, small, requireBody("form"), authenticated, tokenHandler(provider))
    .post("/revoke", often, small, requireBody("form"), authenticated, async (context) => {
      const { token } = await context.req.parseBody();
      if (typeof token !== "string") return refusal(400, "invalid_request", "The form has no token.");
      await provider.revoke(context.var.client, token);
      return context.json({});
    });
}
