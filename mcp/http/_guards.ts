// Middleware that runs before the routes.
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { type HttpEnv, refusal } from "./_context.ts";
import { clientAddress, networkOf, originOfHost } from "./service/address.ts";
import type { Service } from "./service/service.ts";

const ROUTES = ["mcp", ".well-known", "register", "authorize", "login", "token", "revoke", "healthz", "metrics"];

export function recordMetrics({ metrics }: Service): MiddlewareHandler<HttpEnv> {
  return async (context, next) => {
    const started = performance.now();
    await next();
    const firstSegment = context.req.path.split("/")[1];
    const route = ROUTES.includes(firstSegment) ? `/${firstSegment}` : "other";
    metrics.count("http_requests_total", { route, status: context.res.status });
    metrics.time("http_request_duration_seconds", { route }, performance.now() - started);
  };
}

export function identifyAddress({ config }: Service): MiddlewareHandler<HttpEnv> {
  return async (context, next) => {
    const { env, req } = context;
    const address = clientAddress(env.remoteAddr.hostname, req.header("x-forwarded-for"), config.trustedProxies);
    context.set("address", address);
    context.set("network", networkOf(address));
    await next();
    context.header("Cache-Control", "no-store");
    context.header("X-Content-Type-Options", "nosniff");
  };
}

/** Keeps out web pages: those on another site by `Origin`, and those whose name was pointed here by `Host`. */
export function requireKnownOrigin({ config }: Service, origins: string[]): MiddlewareHandler<HttpEnv> {
  const allowed = [...origins, ...config.allowedOrigins];
  const withCors = cors({ origin: allowed, exposeHeaders: ["Mcp-Session-Id", "WWW-Authenticate", "Retry-After"] });
  return async (context, next) => {
    const ownOrigin = originOfHost(origins, context.req.header("host") ?? URL.parse(context.req.url)?.host ?? "");
    if (!ownOrigin) return refusal(403, "foreign_host", "This server has another name. Its owner can set `url`.");
    context.set("origin", config.url ?? ownOrigin);
    const origin = context.req.header("origin");
    if (origin === undefined) return await next();
    if (allowed.includes(origin)) return await withCors(context, next);
    return refusal(403, "foreign_origin", "That site may not use this server. Its owner can set `allowed_origins`.");
  };
}

export function tooLarge(maxBytes: number): Response {
  return refusal(413, "too_large", `The request is over ${maxBytes.toLocaleString("en")} bytes.`);
}

export function limitBody(maxSize: number): MiddlewareHandler<HttpEnv> {
  return bodyLimit({ maxSize, onError: () => tooLarge(maxSize) });
}
