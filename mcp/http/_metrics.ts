import { Hono } from "hono";
import { toProblem } from "../../core/base/problem.ts";
import { type Totals, TotalsCounter } from "../../core/store/brain/totals.ts";
import { bearerToken, type HttpEnv, limitByNetwork, refusal } from "./_context.ts";
import { MAX_PER_MINUTE, MINUTE } from "./service/limits.ts";
import { RateLimit } from "./service/rate_limit.ts";
import { sameSecret } from "./service/secrets.ts";
import type { Service } from "./service/service.ts";

/** A counter for each folder, by its label: the brain's name, numbered when an earlier one has it too. */
function brainCounters(service: Service): Map<string, TotalsCounter> {
  const served = service.config.users.flatMap(({ brains }) => brains);
  const counters = new Map<string, TotalsCounter>();
  for (const [first] of Map.groupBy(served, ({ root }) => root).values()) {
    let label = first.name;
    for (let number = 2; counters.has(label); number++) label = `${first.name}-${number}`;
    counters.set(label, new TotalsCounter(service.brain(first)));
  }
  return counters;
}

async function updateTotals(service: Service, brain: string, counter: TotalsCounter): Promise<void> {
  const { metrics } = service;
  let totals: Totals | undefined;
  try {
    totals = await counter.totals();
  } catch (error) {
    // One brain that cannot be read must not take the other metrics with it.
    service.log("totals_failed", { brain, code: toProblem(error).code });
  }
  metrics.set("brain_notes", totals?.notes, { brain });
  metrics.set("brain_words", totals?.words, { brain });
  metrics.set("brain_bytes", totals?.bytes, { brain });
  metrics.set("brain_broken_links", totals?.brokenLinks, { brain });
  metrics.set("brain_orphans", totals?.orphans, { brain });
  metrics.set("brain_open_tasks", totals?.openTasks, { brain });
}

export function metricsRoute(service: Service, updateGauges: () => void): Hono<HttpEnv> {
  const { config, metrics, now } = service;
  const counters = brainCounters(service);
  const key = config.metrics?.key;
  const limit = limitByNetwork(new RateLimit(now, MAX_PER_MINUTE.metricsRequests, MINUTE));
  return new Hono<HttpEnv>().get("/metrics", limit, async (context) => {
    if (key !== undefined && !await sameSecret(bearerToken(context) ?? "", key)) {
      return refusal(401, "invalid_token", "Send the metrics key as a bearer token.", { "WWW-Authenticate": "Bearer" });
    }
    updateGauges();
    for (const [label, counter] of counters) await updateTotals(service, label, counter);
    return context.body(metrics.render(), 200, { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" });
  });
}
