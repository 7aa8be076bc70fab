import { Hono } from "hono";
import { Problem, toProblem } from "../../core/base/problem.ts";
import { type HttpEnv, refusal } from "./_context.ts";
import { Endpoint } from "./_endpoint.ts";
import { identifyAddress, measure, refuseForeigners } from "./_guards.ts";
import { metricsRoute } from "./_metrics.ts";
import { oauthRoutes } from "./_oauth.ts";
import { Provider } from "./_provider.ts";
import { type Address, formatAddress, isLoopback, ownOrigins } from "./service/address.ts";
import { SHUTDOWN_GRACE_MS } from "./service/limits.ts";
import { Service, type ServiceOptions } from "./service/service.ts";

export interface RunningServer {
  /** Where clients reach it. */
  origin: string;
  /** Takes no new request, lets those in hand finish, and makes the pushes that are owed. */
  stop(): Promise<void>;
}

interface Listener {
  server: Deno.HttpServer<Deno.NetAddr>;
  address: Address;
  app: Hono<HttpEnv>;
}

/** The caller adds routes before it next waits, and so before any request is read. */
function listen(service: Service, { hostname, port }: Address): Listener {
  const failed = (error: unknown): Response => {
    // Only the code: a message may quote what the client sent.
    service.log("request_failed", { code: toProblem(error).code });
    return refusal(500, "server_error", "The request failed. Try again.");
  };
  const app = new Hono<HttpEnv>({ strict: false })
    .use(measure(service), identifyAddress(service))
    .notFound(() => refusal(404, "not_found", "Nothing is here. MCP clients connect to /mcp."))
    .onError(failed);
  try {
    const options = { hostname: hostname.replace(/^\[|\]$/g, ""), port, onListen: (): void => {}, onError: failed };
    const server = Deno.serve(options, app.fetch);
    return { server, address: { hostname, port: server.addr.port }, app };
  } catch (error) {
    const why = error instanceof Deno.errors.AddrInUse ? "Another program uses it." : toProblem(error).message;
    const message = `Cannot listen on ${formatAddress({ hostname, port })}. ${why}`;
    throw new Problem("unavailable", message, "Choose another address, with --listen or in the file.");
  }
}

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
  const apart = config.metrics?.listen && listen(service, config.metrics.listen);
  const origins = ownOrigins(main.address, config.url);

  main.app.use(refuseForeigners(service, origins))
    .get("/healthz", (context) => context.json({ status: "ok" }))
    .all("/mcp/:brain?", (context) => endpoint.handle(context))
    .route("/", oauthRoutes(service, provider, origins));
  if (config.metrics) {
    const updateGauges = (): void => {
      metrics.set("sessions", endpoint.sessions().length);
      metrics.set("sign_ins", provider.signIns.all().length);
    };
    (apart ?? main).app.route("/", metricsRoute(service, updateGauges));
  }

  const [address, metrics_address] = [main, apart].map((listener) => listener && formatAddress(listener.address));
  service.log("listening", { address, url: `${origins[0]}/mcp`, metrics_address });
  if (config.metrics && !apart && config.metrics.key === undefined) service.log("metrics_unprotected");
  if (!isLoopback(main.address.hostname) && !config.url?.startsWith("https:")) service.log("no_tls");

  return {
    origin: origins[0],
    async stop(): Promise<void> {
      await drain(apart ? [main, apart] : [main]);
      await Promise.all(endpoint.sessions().map((session) => session.close()));
      await service.close();
      service.log("stopped");
    },
  };
}
