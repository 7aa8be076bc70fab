// The HTTP server behind `cabecao serve`: its listeners, its routes and its shutdown.
import { Hono } from "hono";
import { Problem, toProblem } from "../../core/base/problem.ts";
import { explainToBrowsers } from "./_browser_errors.ts";
import { type HttpEnv, refusal } from "./_context.ts";
import { Endpoint } from "./_endpoint.ts";
import { identifyAddress, recordMetrics, requireKnownOrigin } from "./_guards.ts";
import { metricsRoute } from "./_metrics.ts";
import { oauthRoutes } from "./_oauth.ts";
import { Provider } from "./_provider.ts";
import { type Address, formatAddress, isLoopback, ownOrigins, withoutBrackets } from "./service/address.ts";
import { SHUTDOWN_GRACE_MS } from "./service/limits.ts";
import { Service, type ServiceOptions } from "./service/service.ts";

export interface RunningServer {
  /** Where clients reach it. */
  origin: string;
  /** Takes no new request, lets those in progress finish, and makes the pending pushes. */
  stop(): Promise<void>;
}

interface Listener {
  server: Deno.HttpServer<Deno.NetAddr>;
  address: Address;
  app: Hono<HttpEnv>;
}

/** No request is read before the caller's next `await`, so the caller can still add routes to `app`. */
function listen(service: Service, { hostname, port }: Address): Listener {
  const onError = (error: unknown): Response => {
    // Only the code: a message may quote what the client sent.
    service.log("request_failed", { code: toProblem(error).code });
    return refusal(500, "server_error", "The request failed. Try again.");
  };
  const app = new Hono<HttpEnv>({ strict: false })
    .use(recordMetrics(service), identifyAddress(service))
    .notFound(() => refusal(404, "not_found", "Nothing is here. MCP clients connect to /mcp."))
    .onError(onError);
  try {
    const options = { hostname: withoutBrackets(hostname), port, onListen: (): void => {}, onError };
    const server = Deno.serve(options, app.fetch);
    return { server, address: { hostname, port: server.addr.port }, app };
  } catch (error) {
    const why = error instanceof Deno.errors.AddrInUse ? "Another program uses it." : toProblem(error).message;
    const message = `Cannot listen on ${formatAddress({ hostname, port })}. ${why}`;
    throw new Problem("unavailable", message, "Choose another address, with --listen or in the file.");
  }
}

/** Waits for the requests in progress, but no longer than the grace period. */
async function drain(listeners: Listener[]): Promise<void> {
  const { promise: graceOver, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, SHUTDOWN_GRACE_MS);
  await Promise.race([Promise.all(listeners.map(({ server }) => server.shutdown())), graceOver]);
  clearTimeout(timer);
}

export function startServer(options: ServiceOptions): RunningServer {
  const service = new Service(options);
  const { config, metrics } = service;
  const provider = new Provider(service);
  const endpoint = new Endpoint(service, provider.signIns);
  const main = listen(service, config.listen);
  const metricsListener = config.metrics?.listen && listen(service, config.metrics.listen);
  const origins = ownOrigins(main.address, config.url);

  main.app.use(explainToBrowsers(), requireKnownOrigin(service, origins))
    .get("/healthz", (context) => context.json({ status: "ok" }))
    .all("/mcp/:brain?", (context) => endpoint.handle(context))
    .route("/", oauthRoutes(service, provider, origins));
  if (config.metrics) {
    const updateGauges = (): void => {
      metrics.set("sessions", endpoint.sessions().length);
      metrics.set("sign_ins", provider.signIns.all().length);
    };
    (metricsListener ?? main).app.route("/", metricsRoute(service, updateGauges));
  }

  service.log("listening", {
    address: formatAddress(main.address),
    url: `${origins[0]}/mcp`,
    metrics_address: metricsListener && formatAddress(metricsListener.address),
  });
  if (config.metrics && !metricsListener && config.metrics.key === undefined) service.log("metrics_unprotected");
  if (!isLoopback(main.address.hostname) && !config.url?.startsWith("https:")) service.log("no_tls");
  provider.registrations.open();

  return {
    origin: origins[0],
    async stop(): Promise<void> {
      await drain(metricsListener ? [main, metricsListener] : [main]);
      await Promise.all(endpoint.sessions().map((session) => session.close()));
      await service.close();
      provider.registrations.close();
      service.log("stopped");
    },
  };
}
