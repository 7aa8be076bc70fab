// What every route shares: the request's variables, and the replies that refuse it.
import type { Context, MiddlewareHandler } from "hono";
import type { RateLimit } from "./service/rate_limit.ts";

/** What the guards learn about a request, for the routes after them. */
export interface HttpEnv {
  Bindings: Deno.ServeHandlerInfo<Deno.NetAddr>;
  Variables: {
    /** The origin under which this client knows the server. */
    origin: string;
    address: string;
    /** What rate limits count by: the address, or for IPv6 its /64. */
    network: string;
  };
}

export type HttpContext = Context<HttpEnv>;

/** In OAuth's shape, which clients show to their users. */
export function refusal(status: number, error: string, description: string, headers: HeadersInit = {}): Response {
  return Response.json({ error, error_description: description }, { status, headers });
}

export function tooManyRequests(waitSeconds: number): Response {
  const description = `Too many requests. Try again in ${waitSeconds} seconds.`;
  return refusal(429, "too_many_requests", description, { "Retry-After": String(waitSeconds) });
}

export function limitByNetwork(limit: RateLimit): MiddlewareHandler<HttpEnv> {
  return async (context, next) => {
    const waitSeconds = limit.take(context.var.network);
    return waitSeconds > 0 ? tooManyRequests(waitSeconds) : await next();
  };
}

export function bearerToken({ req }: HttpContext): string | undefined {
  return req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
}
