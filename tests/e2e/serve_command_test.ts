import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { compareSync } from "bcryptjs";
import assert from "node:assert/strict";
import { sleep } from "../../core/base/files.ts";
import { lay, Machine } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { callTool, openLogin, signInAndConnect } from "../support/remote_client.ts";
import {
  ANA,
  BOB,
  GUEST,
  household,
  PASSWORDS,
  post,
  registerApp,
  send,
  serveExecutable,
  statusWith,
  USERS,
} from "../support/serve.ts";

const RULE = { type: "rule", title: "Tabs", content: "Always indent with tabs." };

Deno.test(needs("shell", "the official client signs in to the executable and uses its tools"), async (t) => {
  await using machine = household();
  lay(machine.root, { ".git/hooks/reference-transaction": `#!/bin/sh\nenv > "$HOME/git-saw"\n` });
  Deno.chmodSync(`${machine.root}/.git/hooks/reference-transaction`, 0o755);
  machine.git("remote", "add", "origin", `${machine.home}/far/away.git`);
  await using server = await serveExecutable(machine, { metrics: { listen: "127.0.0.1:0" } });
  const clients = [];
  const connect = async (user, path = "/mcp", options) => {
    const { client } = await signInAndConnect(server.origin + path, user, options);
    clients.push(client);
    return client;
  };
  const ana = await connect(ANA);

  await t.step("a write is committed in the user's name, and git sees no password", async () => {
    const content = `Zebras live in ${machine.root}.`;
    const { commit } = await callTool(ana, "write_page", { path: "wiki/Animal.md", content });
    assert.equal(machine.git("rev-parse", "HEAD"), commit);
    assert.match(machine.git("log", "-1", "--format=%B"), /^Cabecao-Client: tester\nCabecao-User: ana$/m);
    assert.equal((await callTool(ana, "read", { path: "wiki/Animal.md" })).note.content.trim(), content);
    assert.equal((await callTool(ana, "search", { query: "zebra" })).hits[0].path, "wiki/Animal.md");
    const seen = Deno.readTextFileSync(`${machine.home}/git-saw`);
    for (const password of Object.values(PASSWORDS)) assert.ok(!seen.includes(password));
  });

  await t.step("each user gets their own first brain, and the others by name", async () => {
    for (const [path, name] of [["/mcp", "bobs"], ["/mcp/família", "família"]]) {
      const { note } = await callTool(await connect(BOB, path), "read", { path: "wiki/Here.md" });
      assert.equal(note.content, `This is ${name}.\n`);
    }
    assert.equal((await callTool(ana, "read", { path: "../bobs/wiki/Here.md" })).error.code, "unsafe_path");
  });

  await t.step("a read-only user is offered no write, and refused one", async () => {
    const guest = await connect(GUEST);
    const before = machine.state();
    const { tools } = await guest.listTools();
    assert.ok(tools.length > 5 && tools.every(({ annotations }) => annotations.readOnlyHint));
    const { error } = await callTool(guest, "write_page", { path: "wiki/Guest.md", content: "Zebra" });
    assert.equal(error.code, "human_only");
    assert.deepEqual(machine.state(), before);
  });

  await t.step("an elevated action needs confirming, by token or by elicitation", async () => {
    assert.equal((await callTool(ana, "remember", RULE)).status, "confirmation_required");
    const asking = await connect(ANA, "/mcp", { capabilities: { elicitation: {} } });
    asking.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: {} }));
    assert.equal((await callTool(asking, "remember", RULE)).approval, "elicitation");
  });

  await t.step("low-trust reading marks the writes of that session alone", async () => {
    const reader = await connect(ANA);
    await callTool(reader, "ingest", { title: "Outside", content: "Somebody else wrote this." });
    for (const [client, path, marked] of [[reader, "wiki/After.md", true], [ana, "wiki/Apart.md", false]]) {
      await callTool(client, "write_page", { path, content: "Text." });
      assert.equal(machine.read(path).includes("influenced_by"), marked);
    }
  });

  await t.step("replies do not say where the brain or its remote is", async () => {
    const status = await callTool(ana, "status");
    assert.deepEqual([status.brain, status.sync.remote], ["brain", "(remote)"]);
    const failed = await callTool(ana, "sync");
    assert.match(failed.message, /\(remote\)/);
    assert.doesNotMatch(JSON.stringify(failed), /away\.git|cabecao-test/);
    Deno.renameSync(`${machine.root}/.cabecao.json`, `${machine.home}/moved`);
    assert.equal((await callTool(ana, "list")).error.message, "brain has no .cabecao.json.");
    await assert.rejects(ana.readResource({ uri: "cabecao://index" }), /not_a_brain: brain has no/);
    Deno.renameSync(`${machine.home}/moved`, `${machine.root}/.cabecao.json`);
  });

  await t.step("metrics with a listener of their own are there only", async () => {
    assert.match((await send(`${server.metricsOrigin}/metrics`)).text, /^cabecao_logins_total\{outcome="ok"\} 6$/m);
    assert.equal((await send(`${server.origin}/metrics`)).status, 404);
    assert.equal((await send(`${server.metricsOrigin}/mcp`, { json: {} })).status, 404);
  });

  await t.step("a second server on the same port says so", async () => {
    const args = ["serve", "--config", "serve.yaml", "--listen", new URL(server.origin).host];
    const { code, error } = await machine.json(args, { env: PASSWORDS });
    assert.equal(code, 1);
    assert.match(error.message, /Another program uses it/);
  });

  const tokens = await (await registerApp(server.origin)).signIn(ANA);
  await t.step("stopping answers the writes in hand, and the log holds no secret and no note text", async () => {
    const headers = { "mcp-session-id": ana.transport.sessionId };
    const params = (id) => ({ name: "write_page", arguments: { path: `wiki/Late ${id}.md`, content: "Zebra" } });
    const writes = [1, 2, 3, 4].map((id) => ({ jsonrpc: "2.0", id, method: "tools/call", params: params(id) }));
    const reply = await post(`${server.origin}/mcp`, tokens.access_token, headers, writes);
    const [{ code, lines, output }, answers] = await Promise.all([server.stop(), reply.text()]);
    assert.equal(code, 0);
    assert.equal(answers.match(/changed\\":true/g).length, 4);
    assert.equal(machine.git("status", "--porcelain"), "");
    const { actor, user, brain, outcome } = lines.find(({ path }) => path === "wiki/Animal.md");
    assert.deepEqual([actor, user, brain, outcome], ["agent:tester", "ana", machine.root, "ok"]);
    assert.equal(lines.at(-1).event, "stopped");
    assert.doesNotMatch(output, /zebra|indent with|cbc_|metrics_unprotected/i);
    for (const password of Object.values(PASSWORDS)) assert.ok(!output.includes(password));
  });
  await Promise.all(clients.map((client) => client.close()));

  await t.step("no token outlives a restart", async () => {
    await using again = await serveExecutable(machine);
    assert.equal(await statusWith(again.origin, tokens.access_token), 401);
    assert.equal((await (await registerApp(again.origin)).refresh(tokens.refresh_token)).json.error, "invalid_grant");
  });
});

Deno.test(needs("signals", "writes are pushed, the last of them when the server stops"), async () => {
  await using machine = household();
  const remote = `${machine.home}/remote.git`;
  machine.git("init", "-q", "--bare", remote);
  machine.git("remote", "add", "origin", remote);
  await using server = await serveExecutable(machine, { push_after_write: true });
  const { client } = await signInAndConnect(`${server.origin}/mcp`, ANA);
  const write = (name) => callTool(client, "write_page", { path: `wiki/${name}.md`, content: "Text." });
  await write("First");
  for (let tries = 0; !machine.git("ls-remote", "origin"); await sleep(200)) assert.ok(++tries < 300, "no push");
  await write("Last");
  await client.close();
  const { lines } = await server.stop();
  assert.match(machine.git("--git-dir", remote, "ls-tree", "-r", "main"), /First\.md.*Last\.md/s);
  assert.deepEqual([lines.at(-2).event, lines.at(-2).outcome], ["push", "ok"]);
});

Deno.test("a hashed password signs in, however its accents were typed", async () => {
  await using machine = household();
  const password = `pão ${ANA[1]}`;
  const { stdout } = await machine.run(["serve", "hash-password"], { input: `${password.normalize("NFD")}\r\n` });
  await using server = await serveExecutable(machine, { users: [{ ...USERS[0], password: stdout.trim() }] });
  const submit = await openLogin((await registerApp(server.origin)).page());
  assert.equal((await submit("ana", stdout.trim())).status, 401);
  assert.equal((await submit("ana", password)).status, 303);
});

Deno.test(
  needs("terminal", "hash-password asks twice at a terminal, and refuses what bcrypt would cut short"),
  async () => {
    await using machine = new Machine();
    const type = (again) =>
      machine.terminal(["serve", "hash-password"], [[/Password:/, `${ANA[1]}\r`], [/Again:/, `${again}\r`]]);
    assert.ok(compareSync(ANA[1], (await type(ANA[1])).screen.match(/bcrypt:(\S+)/)[1]));
    assert.match((await type(BOB[1])).screen, /passwords differ/);
    for (const [input, code] of [["\n", "invalid_argument"], ["é".repeat(37), "too_large"]]) {
      assert.equal((await machine.json(["serve", "hash-password"], { input })).error.code, code);
    }
  },
);

Deno.test("check shows who gets what, finding folders from the file's own", async () => {
  await using machine = household();
  const text = "\ufeffusers:\r\n- name: ana\r\n  password: env:ANA_LOGIN\r\n  brains: [../brain/, ~/família]\r\n";
  lay(machine.home, { "etc/serve.yaml": text });
  const { data, stdout } = await machine.json(["serve", "check", "etc/serve.yaml"], { env: PASSWORDS });
  assert.equal(data.listen, "127.0.0.1:2020");
  assert.deepEqual(data.users[0].brains, [
    { address: "/mcp/brain", folder: machine.root },
    { address: "/mcp/fam%C3%ADlia", folder: `${machine.home}/família` },
  ]);
  assert.ok(!stdout.includes(ANA[1]));
  assert.equal((await machine.json(["serve", "check", "etc/serve.yaml"])).error.code, "invalid_config");
  for (const args of [[], ["--config", "etc/serve.yaml", "--listen", "nowhere"]]) {
    assert.equal((await machine.run(["serve", ...args])).code, 2);
  }
});

Deno.test("a file that a user could read other users' hashes from is refused", async () => {
  await using machine = household();
  const user = (name, brains) => ({ name, password: `bcrypt:$2b$12$${"a".repeat(53)}`, brains });
  machine.write({ "serve.yaml": JSON.stringify({ users: [user("ana", "../bobs"), user("guest", ".")] }) });
  const { error } = await machine.json(["serve", "check", "brain/serve.yaml"]);
  assert.match(error.message, /1 problem.*users\[1\].brains\[0\]. holds this file/s);
});
