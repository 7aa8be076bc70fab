// Starts `serve` on a loopback port, and asks each route once. Routes cannot be listed from outside: add new ones here.
import { type Contract, type Contracts, equals, fieldsOf } from "./contract.ts";
import { parseObject, textAt } from "./json.ts";
import { linesOf } from "./machine.ts";
import type { Recorder } from "./recorder.ts";

const ROUTES = [
  "GET /healthz",
  "GET /metrics",
  "GET /.well-known/oauth-authorization-server",
  "GET /.well-known/oauth-protected-resource",
  "GET /.well-known/oauth-protected-resource/mcp",
  "GET /.well-known/oauth-protected-resource/mcp/brain",
  "POST /register",
  "GET /authorize",
  "POST /login",
  "POST /token",
  "POST /revoke",
  "POST /mcp",
  "POST /mcp/brain",
];

/** Only a registration gets a body that can succeed. The other routes show that they exist by how they refuse. */
function requestFor(method: string, path: string): RequestInit {
  if (method === "GET") return {};
  if (path !== "/register") return { method, body: new URLSearchParams() };
  const client = { client_name: "assistant", redirect_uris: ["http://127.0.0.1/callback"] };
  return { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(client) };
}

async function askRoute(server: string, route: string): Promise<Contract> {
  const [method, path] = route.split(" ");
  const response = await fetch(new URL(path, server), { ...requestFor(method, path), redirect: "manual" });
  const type = response.headers.get("Content-Type")?.split(";")[0] ?? null;
  const body = await response.text();
  const fields = type === "application/json" ? fieldsOf(parseObject(body)) : [];
  return [equals("status", response.status), equals("content type", type), ...fields];
}

export async function recordRoutes(recorder: Recorder): Promise<Contracts> {
  const { machine } = recorder;
  const hashed = await recorder.agent("serve hash-password", [], "a made-up password\n");
  const users = [{ name: "ana", password: textAt(hashed, "data.hash"), brains: [machine.brain] }];
  machine.write("serve.yaml", JSON.stringify({ users, metrics: true }));
  await recorder.agent("serve check", ["../serve.yaml"]);

  const server = machine.spawn(machine.executable, ["serve", "--config", "../serve.yaml", "--listen", "127.0.0.1:0"]);
  const log = linesOf(server.stdout);
  const stderr = new Response(server.stderr).text();
  const first = await log.next();
  if (first.done) throw new Error(`\`serve\` did not start: ${await stderr}`);
  try {
    const url = textAt(parseObject(first.value), "url");
    const contracts: Contracts = {};
    for (const route of ROUTES) contracts[route] = await askRoute(url, route);
    return contracts;
  } finally {
    server.kill();
    await Promise.all([server.stdin.close(), Array.fromAsync(log), stderr, server.status]);
  }
}
