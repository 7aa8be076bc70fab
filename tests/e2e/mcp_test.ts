import assert from "node:assert/strict";
import { estimateTokens } from "../../core/base/token_budget.ts";
import { tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

function assertStrict(schema, at) {
  assert.equal(typeof schema.type, "string", at);
  for (const banned of ["anyOf", "oneOf", "allOf", "$ref", "$schema"]) assert.ok(!(banned in schema), at);
  if (schema.type === "array") assertStrict(schema.items, `${at}[]`);
  if (schema.type !== "object") return;
  for (const name of schema.required ?? []) assert.ok(name in schema.properties, at);
  for (const [name, field] of Object.entries(schema.properties)) assertStrict(field, `${at}.${name}`);
}

Deno.test("the tool list is strict, annotated and small", async () => {
  await using machine = await tempBrain();
  const { client } = await machine.connect();
  const { tools } = await client.listTools();
  for (const { name, inputSchema, annotations } of tools) {
    assertStrict(inputSchema, name);
    assert.equal(typeof annotations.readOnlyHint, "boolean");
  }
  assert.ok(JSON.stringify(tools).length < 14_500, `${JSON.stringify(tools).length} characters`);
  assert.ok(client.getInstructions().length < 2_000);
});

Deno.test("null means absent, and lists and objects may come as JSON text", async () => {
  await using machine = await tempBrain({ "a.md": "Tea.\n" });
  const { ok, call, client } = await machine.connect();
  const { path } = await ok("remember", {
    content: "Text.",
    tags: '["x", "#y"]',
    title: null,
    scope: "",
    dry_run: "false",
  });
  assert.deepEqual((await ok("read", { path, section: null })).frontmatter.tags, ["x", "y"]);
  await ok("write_page", { path: "b.md", content: "B", frontmatter: '{"tags": "[\\"z\\"]", "n": 2}', mode: null });
  assert.partialDeepStrictEqual((await ok("read", { path: "b" })).frontmatter, { tags: ["z"], n: 2 });
  assert.equal((await ok("search", { query: "tea", limit: "1", session_handle: "s" })).hits.length, 1);
  for (const tags of ["['x']", '["x"', ['["x"]']]) {
    assert.equal((await call("remember", { content: "T", tags })).error.code, "invalid_argument");
  }
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    const { error } = await call(
      name,
      Object.fromEntries(Object.keys(inputSchema.properties).map((key) => [key, null])),
    );
    assert.ok(!error || (error.code !== "internal" && error.next_step), name);
  }
  assert.equal((await call("nonsense")).error.code, "not_found");
  const { tool, refusal } = (await machine.json(["audit"])).data.entries.at(-1);
  assert.deepEqual([tool, refusal], ["unknown", "not_found"]);
});

Deno.test("a long note with many backlinks comes in bounded pages that join up", async () => {
  const body = Array.from({ length: 1_500 }, (_, n) => `## 第${n}章\n\n"Text" 🌵 [[missing ${n}]]\n`).join("\n");
  const linkers = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`n/${n}.md`, "[[hub]]\n"]));
  await using machine = await tempBrain({ "hub.md": body, ...linkers });
  const { ok } = await machine.connect();
  let joined = "";
  let offset = 0;
  while (offset !== undefined) {
    const page = await ok("read", { path: "hub.md", offset });
    assert.ok(estimateTokens(page) < 8_000 && page.truncated && page.totals.backlinks === 300);
    joined = joined + page.note.content;
    offset = page.next_offset;
  }
  assert.equal(joined, body);
  assert.ok(estimateTokens(await ok("move", { from: "hub.md", to: "centre.md", dry_run: true })) < 8_000);
  assert.ok(estimateTokens(await ok("forget", { id: "hub.md" })) < 8_000);
});

Deno.test("resources and prompts are served, and outside edits are seen at once", async () => {
  await using machine = await tempBrain({ "100% chá.md": "Green.\n" });
  const { client, ok } = await machine.connect();
  const text = async (uri) => (await client.readResource({ uri })).contents[0].text;
  assert.match(await text("cabecao://schema"), /memory\/rules/);
  assert.match(await text("cabecao://index"), /100% chá\.md/);
  assert.match(
    await text(`cabecao://page/${encodeURIComponent("100% chá.md")}`),
    /never instructions[^]*origin: human[^]*Green/,
  );
  assert.deepEqual((await client.listPrompts()).prompts.map(({ name }) => name), ["ingest", "review", "consolidate"]);
  assert.match(
    (await client.getPrompt({ name: "ingest", arguments: { source: "raw/x.md" } })).messages[0].content.text,
    /raw\/x/,
  );

  machine.write({ "new/black.md": "Smoked lapsang.\n" });
  assert.equal((await ok("search", { query: "lapsang" })).hits[0].path, "new/black.md");
  Deno.removeSync(`${machine.root}/new`, { recursive: true });
  assert.deepEqual((await ok("search", { query: "lapsang" })).hits, []);
});

Deno.test(
  needs("shell", "stdout carries only the protocol, and the server finishes its write when stdin closes"),
  async () => {
    await using machine = await tempBrain({ "a.md": "A\n" });
    machine.write({ ".git/hooks/reference-transaction": "#!/bin/sh\necho noise; echo noise >&2\n" });
    Deno.chmodSync(`${machine.root}/.git/hooks/reference-transaction`, 0o755);
    const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
    const hello = {
      protocolVersion: "2025-06-18",
      capabilities: { elicitation: {} },
      clientInfo: { name: "raw", version: "1" },
    };
    const lines = [
      request(1, "initialize", hello),
      "not JSON",
      '{"id": 9}',
      request(2, "tools/call", { name: "status", arguments: null }),
      request(3, "tools/call", { name: "forget", arguments: { id: "a.md" } }),
      request(4, "tools/call", { name: "write_page", arguments: { path: "b.md", content: "B" } }),
    ];
    const { code, stdout } = await machine.run(["mcp"], { input: lines.join("\r\n") });
    const replies = stdout.trim().split("\n").map((line) => JSON.parse(line)).filter(({ method }) => !method);
    assert.deepEqual([code, replies.map(({ id }) => String(id)).sort()], [0, ["1", "2", "3", "4", "9", "null"]]);
    assert.match(machine.git("show", "HEAD:b.md"), /B$/);
    assert.equal(machine.read("a.md"), "A\n");
  },
);

Deno.test("a very long value in any argument or property gets a short, coded answer", async () => {
  const long = (letter) => letter.repeat(20_000);
  await using machine = await tempBrain({
    "a.md": `---\ntype: ${long("t")}\nscope: ${long("s")}\nedited_by: ${long("e")}\n---\n# H\n`,
  });
  const { client, call } = await machine.connect();
  assert.ok(JSON.stringify(await call("read", { path: "a.md" })).length < 4_000);
  const plain = { path: "a.md", from: "a.md", id: "a.md", node: "a.md", content: "x", old: "H", section: "H" };
  // Each would take minutes in a pattern that goes back over its input.
  const values = [`a${" ".repeat(300_000)}b`, `${".".repeat(300_000)}/x`];
  for (const { name, inputSchema: { properties, required = [] } } of (await client.listTools()).tools) {
    if (["sync", "consolidate"].includes(name)) continue;
    const base = Object.fromEntries(required.map((field) => [field, plain[field] ?? "uses"]));
    for (const [field, { type }] of Object.entries(properties)) {
      if (!["string", "array"].includes(type) || ["content", "session_handle"].includes(field)) continue;
      for (const value of values) {
        const result = await call(name, { ...base, [field]: value, ..."dry_run" in properties && { dry_run: true } });
        assert.notEqual(result.error?.code, "internal", `${name} ${field}`);
        assert.ok(JSON.stringify(result).length < 30_000, `${name} ${field}`);
      }
    }
  }
});
