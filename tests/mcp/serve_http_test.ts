import assert from "node:assert/strict";
import { request } from "node:http";
import { CALLBACK } from "../support/remote_client.ts";
import {
  ANA,
  BOB,
  GUEST,
  household,
  INITIALIZE,
  post,
  registerApp,
  send,
  serveInProcess,
  statusWith,
} from "../support/serve.ts";

const PING = { jsonrpc: "2.0", id: 2, method: "ping" };
const call = (name, input) => ({ jsonrpc: "2.0", id: 3, method: "tools/call", params: { name, arguments: input } });

/** Through node:http, since fetch sets Host and Content-Length itself. */
function rawStatus(url, headers, method = "GET") {
  return new Promise((resolve, reject) => {
    const sent = request(url, { method, headers, agent: false }, ({ statusCode }) => {
      resolve(statusCode);
      sent.destroy();
    });
    sent.on("error", reject).end();
  });
}

async function openSession(origin, user) {
  const { access_token: token } = await (await registerApp(origin)).signIn(user);
  const id = (await send(`${origin}/mcp`, { json: INITIALIZE, token })).headers.get("mcp-session-id");
  const headers = { "mcp-session-id": id };
  return { token, send: (options, path = "/mcp") => send(origin + path, { token, headers, ...options }) };
}

Deno.test("requests", async (t) => {
  await using machine = household();
  const url = "https://brain.example.com";
  const friend = "https://app.example.com";
  await using server = serveInProcess(machine, { url, allowed_origins: [friend] });
  const { origin } = server;
  const ana = await openSession(origin, ANA);
  const bob = await openSession(origin, BOB);

  await t.step("a foreign Host is refused everywhere", async () => {
    for (const path of ["/healthz", "/mcp", "/authorize", "/.well-known/oauth-authorization-server"]) {
      assert.equal(await rawStatus(origin + path, { host: "elsewhere.invalid" }), 403);
    }
    for (const host of ["brain.example.com", `localhost:${new URL(origin).port}`]) {
      assert.equal(await rawStatus(`${origin}/healthz`, { host }), 200);
    }
  });

  await t.step("behind a proxy, clients are told the public address", async () => {
    const { json } = await send(`${origin}/.well-known/oauth-authorization-server`);
    assert.deepEqual([json.issuer, json.token_endpoint], [url, `${url}/token`]);
  });

  await t.step("a foreign Origin is refused even with a token, and a listed one may read replies", async () => {
    const from = (site) => send(`${origin}/mcp`, { json: INITIALIZE, token: ana.token, headers: { origin: site } });
    for (const site of ["https://elsewhere.invalid", "null", `${url}.invalid`, "http://127.0.0.1:9"]) {
      assert.equal((await from(site)).status, 403, site);
    }
    const { status, headers } = await from(friend);
    assert.deepEqual([status, headers.get("access-control-allow-origin")], [200, friend]);
    assert.equal((await send(`${origin}/mcp`, { method: "OPTIONS", headers: { origin: friend } })).status, 204);
  });

  await t.step("another user's brain looks like one that does not exist", async () => {
    const [theirs, none] = await Promise.all(
      ["bobs", "nothing"].map((name) => ana.send({ json: INITIALIZE }, `/mcp/${name}`)),
    );
    assert.deepEqual([theirs.status, theirs.text], [404, none.text]);
    assert.equal(await statusWith(origin, ana.token, "/mcp/brain%2F..%2Fbobs"), 404);
    assert.equal(await statusWith(origin, bob.token, "/mcp/bobs/"), 200);
    assert.equal(await statusWith(origin, ana.token, `/mcp/${"Família".normalize("NFD")}`), 200);
  });

  await t.step("a session serves only its own user and brain", async () => {
    assert.equal((await ana.send({ json: PING }, "/mcp/brain")).status, 200);
    assert.equal((await ana.send({ json: PING }, "/mcp/família")).status, 404);
    assert.equal((await ana.send({ json: PING, token: bob.token })).status, 404);
    assert.equal((await ana.send({ method: "DELETE", token: bob.token })).status, 404);
    assert.equal((await ana.send({ json: PING, token: "" })).status, 401);
  });

  await t.step("an oversized body is refused, with or without a stated length", async () => {
    const huge = { authorization: `Bearer ${ana.token}`, "content-length": 9 << 20 };
    for (const path of ["/mcp", "/register", "/token", "/login"]) {
      assert.equal(await rawStatus(origin + path, huge, "POST"), 413);
    }
    for (const [path, bytes] of [["/mcp", (8 << 20) + 1], ["/register", (16 << 10) + 1]]) {
      const body = ReadableStream.from([new Uint8Array(bytes)]);
      assert.equal((await ana.send({ method: "POST", body }, path)).status, 413);
    }
  });

  await t.step("broken JSON is a parse error, and null arguments are none", async () => {
    assert.equal((await ana.send({ method: "POST", body: "{" })).json.error.code, -32700);
    const { json } = await ana.send({ json: call("list", null) });
    assert.equal(JSON.parse(json.result.content[0].text).total, 1);
  });

  await t.step("a call cancelled while it waits for the user changes nothing, and its stream ends", async () => {
    const params = { ...INITIALIZE.params, capabilities: { elicitation: {} } };
    const opened = await ana.send({ json: { ...INITIALIZE, params }, headers: {} });
    const headers = { "mcp-session-id": opened.headers.get("mcp-session-id") };
    const before = machine.state();
    const stream = await post(
      `${origin}/mcp`,
      ana.token,
      headers,
      call("remember", { type: "rule", content: "Tabs." }),
    );
    let text = "";
    for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      const json = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 3 } };
      if (chunk.includes("elicitation/create")) await ana.send({ json, headers });
    }
    assert.match(text, /elicitation\/create/);
    assert.deepEqual(machine.state(), before);
  });

  await t.step("metrics are off", async () => assert.equal((await send(`${origin}/metrics`)).status, 404));

  await t.step("a session ends when it is deleted, or after a day unused", async () => {
    assert.equal((await bob.send({ method: "DELETE" })).status, 200);
    assert.equal((await bob.send({ json: PING })).status, 404);
    for (const [hours, status] of [[23, 200], [23, 200], [24, 404]]) {
      server.wait(hours * 3_600);
      const { token } = await openSession(origin, ANA);
      assert.equal((await ana.send({ json: PING, token })).status, status);
    }
  });
});

Deno.test("registrations and calls are rate-limited", async () => {
  await using machine = household();
  await using server = serveInProcess(machine, { limits: { calls_per_minute: 3, registrations_per_hour: 2 } });
  const ana = await openSession(server.origin, ANA);
  const bob = await openSession(server.origin, BOB);
  const register = () =>
    send(`${server.origin}/register`, {
      json: { redirect_uris: [CALLBACK] },
      headers: { "x-forwarded-for": "192.0.2.1" },
    });
  assert.equal((await register()).status, 429);

  assert.equal((await ana.send({ json: [1, 2, 3].map((id) => ({ ...PING, id })) })).status, 429);
  for (const status of [200, 200, 429]) assert.equal((await ana.send({ json: call("list", {}) })).status, status);
  assert.equal((await ana.send({ json: PING })).headers.get("retry-after"), "60");
  assert.equal((await bob.send({ json: PING })).status, 200);
  server.wait(60);
  assert.equal((await ana.send({ json: PING })).status, 200);
  server.wait(3_600);
  assert.equal((await register()).status, 201);
});

Deno.test("a flood of registrations pushes out idle clients, and none that is signed in", async () => {
  await using machine = household();
  await using server = serveInProcess(machine, { limits: { registrations_per_hour: 2_000 } });
  const used = await registerApp(server.origin);
  const idle = await registerApp(server.origin);
  const { refresh_token } = await used.signIn(ANA);
  for (let count = 0; count < 1_000; count++) await registerApp(server.origin);
  assert.equal((await send(idle.page())).json.error, "invalid_client");
  assert.equal((await used.refresh(refresh_token)).status, 200);
});

Deno.test("metrics need their key, have their own limit, and hold nothing that a client sent", async () => {
  await using machine = household();
  await using server = serveInProcess(machine, { metrics: { key: "env:GUEST_LOGIN" } });
  const ana = await openSession(server.origin, ANA);
  const note = { path: "wiki/Zebra.md", content: "#zebra", frontmatter: { title: "Zebra", tags: ["zebra"] } };
  await ana.send({ json: call("write_page", note) });
  await ana.send({ json: call("zebra", {}) });
  for (const path of ["/zebra", "/mcp/zebra"]) await ana.send({ json: PING }, path);

  const scrape = (token) => send(`${server.origin}/metrics`, { token });
  for (const token of ["", ana.token, GUEST[1].slice(1)]) assert.equal((await scrape(token)).status, 401);
  const { text } = await scrape(GUEST[1]);
  assert.match(text, /^cabecao_tool_calls_total\{tool="write_page",outcome="ok"\} 1$/m);
  assert.match(text, /^cabecao_tool_call_duration_seconds_bucket\{tool="write_page",le="\+Inf"\} 1$/m);
  assert.match(text, /^cabecao_http_requests_total\{route="other",status="404"\} 1$/m);
  assert.match(text, /^cabecao_sessions 1$/m);
  assert.doesNotMatch(text, /zebra|wiki|ana/i);
  for (let used = 4; used < 60; used++) await scrape("");
  assert.equal((await scrape(GUEST[1])).status, 429);
  assert.equal((await ana.send({ json: PING })).status, 200);
  assert.ok(!server.lines.some(({ event }) => event === "metrics_unprotected"));
});

Deno.test("metrics count what each brain holds, follow edits, skip hidden notes, and go on without a brain that is broken", async () => {
  await using machine = household();
  const tea = "---\ntags: [not, counted]\n---\n[[Here]] [[Gone]] 绿茶\n- [ ] it's\n- [x] done\n";
  machine.write({ "wiki/Tea.md": tea, "wiki/Alone.md": "" });
  await using server = serveInProcess(machine, { metrics: true });
  async function totals(brain) {
    const { text } = await send(`${server.origin}/metrics`);
    assert.doesNotMatch(text, /Tea|Here|Gone|Alone|Diary/);
    const series = [...text.matchAll(/^cabecao_brain_(\w+)\{brain="(.+)"\} (\d+)$/gm)].filter((match) =>
      match[2] === brain
    );
    return Object.fromEntries(series.map(([, name, , value]) => [name, Number(value)]));
  }
  const bytes = new Blob([tea, machine.read("wiki/Here.md")]).size;
  const expected = { notes: 3, words: 10, bytes, broken_links: 1, orphans: 1, open_tasks: 1 };
  assert.deepEqual(await totals("brain"), expected);
  assert.equal((await totals("família")).notes, 1);

  machine.write({ "wiki/Diary.md": "[[Nowhere]]\n- [ ] Tell\n" });
  assert.deepEqual(await totals("brain"), {
    notes: 4,
    words: 12,
    bytes: bytes + 23,
    broken_links: 2,
    orphans: 2,
    open_tasks: 2,
  });

  machine.write({ ".cabecao.json": JSON.stringify({ schemaVersion: 1, hidden: { paths: ["wiki/Diary.md"] } }) });
  assert.deepEqual(await totals("brain"), expected);

  machine.write({ ".cabecao.json": "{" });
  assert.deepEqual([await totals("brain"), (await totals("bobs")).notes], [{}, 1]);
});

Deno.test("metrics with no key and no listener of their own are reported once", async () => {
  await using machine = household();
  await using server = serveInProcess(machine, { metrics: true });
  for (const _scrape of [1, 2]) assert.equal((await send(`${server.origin}/metrics`)).status, 200);
  assert.equal(server.lines.filter(({ event }) => event === "metrics_unprotected").length, 1);
});
