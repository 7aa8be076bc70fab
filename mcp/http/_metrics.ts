import { Hono } from "hono";
import { bearerToken, type HttpEnv, limitByNetwork, refusal } from "./_context.ts";
import { MAX_PER_MINUTE, MINUTE } from "./service/limits.ts";
import { RateLimit } from "./service/rate_limit.ts";
import { sameSecret } from "./service/secrets.ts";
import type { Service } from "./service/service.ts";

export function metricsRoute({ config, metrics, now }: Service, updateGauges: () => void): Hono<HttpEnv> {
  const key = config.metrics?.key;
  const limit = limitByNetwork(new RateLimit(now, MAX_PER_MINUTE.metricsRequests, MINUTE));
  return new Hono<HttpEnv>().get("/metrics", limit, async (context) => {
    if (key !== undefined && !await sameSecret(bearerToken(context) ?? "", key)) {
      return refusal(401, "invalid_token", "Send the metrics key as a bearer token.", { "WWW-Authenticate": "Bearer" });
    }
    updateGauges();
    return context.body(metrics.render(), 200, { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" });
  });
}
