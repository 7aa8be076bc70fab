// Servers on free loopback ports, as the executable or in process with a clock to turn, and OAuth step by step.
import { createHash, randomBytes } from "node:crypto";
import { stringify } from "yaml";
import { startServer } from "../../mcp/http/mod.ts";
import { readServeConfig } from "../../mcp/http/service/read_config.ts";
import { lay, Machine } from "./machine.ts";
import { CALLBACK, codeIn, openLogin } from "./remote_client.ts";

const random = () => randomBytes(32).toString("base64url");
export const ANA = ["ana", random()];
export const BOB = ["bob", random()];
export const GUEST = ["guest", random()];
export const PASSWORDS = { ANA_LOGIN: ANA[1], BOB_LOGIN: BOB[1], GUEST_LOGIN: GUEST[1] };
export const USERS = [
  { name: "ana", password: "env:ANA_LOGIN", brains: ["brain", "família"] },
  { name: "bob", password: "env:BOB_LOGIN", brains: ["bobs", "família"] },
  { name: "guest", password: "env:GUEST_LOGIN", brains: ["brain"], read_only: true },
];

/** A machine with the brains that USERS names. `machine.git` looks at the first. */
export function household() {
  const machine = new Machine();
  for (const name of ["bobs", "família", "brain"]) {
    machine.root = `${machine.home}/${name}`;
    machine.write({ ".cabecao.json": `{"schemaVersion": 1}`, "wiki/Here.md": `This is ${name}.\n` });
    machine.git("init", "-q");
    machine.git("add", "-A");
    machine.git("commit", "-qm", "Notes");
  }
  return machine;
}

function writeConfig(machine, settings) {
  lay(machine.home, { "serve.yaml": stringify({ users: USERS, listen: "127.0.0.1:0", ...settings }) });
  return `${machine.home}/serve.yaml`;
}

export function serveInProcess(machine, settings = {}) {
  const env = { ...machine.env, ...PASSWORDS };
  const { home } = machine;
  const environment = { env, locate: (name) => `${home}/${name}`, defaultStateDir: `${home}/config/serve` };
  const config = readServeConfig(writeConfig(machine, settings), environment);
  const host = {
    home,
    configDir: `${home}/config`,
    cacheDir: `${home}/cache`,
    machine: "test",
    git: "git",
    env,
    launcher: {},
  };
  const lines = [];
  let time = Date.now();
  const server = startServer({ config, host, output: (line) => lines.push(line), now: () => time });
  return {
    origin: `http://${lines[0].address}`,
    lines,
    wait: (seconds) => time += seconds * 1000,
    [Symbol.asyncDispose]: server.stop,
  };
}

export async function serveExecutable(machine, settings = {}) {
  const child = machine.spawn(["serve", "--config", writeConfig(machine, settings)], { env: PASSWORDS });
  await child.stdin.close();
  const stderr = new Response(child.stderr).text();
  const listening = Promise.withResolvers();
  let stdout = "";
  const ended = (async () => {
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      if ((stdout += text).includes("\n")) listening.resolve(JSON.parse(stdout.split("\n")[0]));
    }
    listening.reject(new Error(await stderr));
    const lines = stdout.trim().split("\n").map((line) => JSON.parse(line));
    return { code: (await child.status).code, lines, output: stdout + await stderr };
  })();
  let signalled;
  const stop = () => {
    signalled ??= child.kill("SIGTERM") ?? true;
    return ended;
  };
  const { address, metrics_address } = await listening.promise;
  return {
    origin: `http://${address}`,
    metricsOrigin: `http://${metrics_address}`,
    stop,
    [Symbol.asyncDispose]: stop,
  };
}

/** Gives `{status, headers, text, json}`, and follows no redirect. */
export async function send(url, { json, form, token, headers, ...init } = {}) {
  const response = await fetch(url, {
    ...json && { method: "POST", body: JSON.stringify(json) },
    ...form && { method: "POST", body: new URLSearchParams(Object.entries(form).filter(([, value]) => value)) },
    headers: {
      accept: "application/json, text/event-stream",
      ...json && { "content-type": "application/json" },
      ...token && { authorization: `Bearer ${token}` },
      ...headers,
    },
    redirect: "manual",
    ...init,
  });
  const text = await response.text();
  const data = text.match(/^(?:data: )?(\{.*)$/m)?.[1];
  return { status: response.status, headers: response.headers, text, json: data && JSON.parse(data) };
}

/** Returns as soon as the reply's stream begins. */
export function post(url, token, headers, message) {
  const types = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  const authorization = `Bearer ${token}`;
  return fetch(url, {
    method: "POST",
    body: JSON.stringify(message),
    headers: { ...types, authorization, ...headers },
  });
}

export const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "tester", version: "1" } },
};

/** A registered client, with each step of the flow as a function whose fields can be changed. */
export async function registerApp(origin, metadata = {}) {
  const { json: { client_id, client_secret } } = await send(`${origin}/register`, {
    json: { redirect_uris: [CALLBACK], token_endpoint_auth_method: "none", ...metadata },
  });
  const code_verifier = random();
  const app = {
    client_id,
    client_secret,
    page(changes = {}) {
      const query = {
        client_id,
        redirect_uri: CALLBACK,
        response_type: "code",
        code_challenge: createHash("sha256").update(code_verifier).digest("base64url"),
        code_challenge_method: "S256",
        ...changes,
      };
      return `${origin}/authorize?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
    },
    code: async (user, changes) => codeIn(await (await openLogin(app.page(changes)))(...user)),
    token: (form) => send(`${origin}/token`, { form: { client_id, client_secret, ...form } }),
    redeem: (code, changes) => app.token({ grant_type: "authorization_code", code, code_verifier, ...changes }),
    refresh: (refresh_token) => app.token({ grant_type: "refresh_token", refresh_token }),
    signIn: async (user, changes) => (await app.redeem(await app.code(user, changes))).json,
  };
  return app;
}

/** The status that opening a session with this token gets. */
export async function statusWith(origin, token, path = "/mcp") {
  return (await send(origin + path, { json: INITIALIZE, token })).status;
}
