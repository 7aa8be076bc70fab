import * as fc from "fast-check";
import assert from "node:assert/strict";
import { sleep } from "../../core/base/files.ts";
import { clientAddress, networkOf, originOfHost, ownOrigins, parseAddress } from "../../mcp/http/service/address.ts";
import { BoundedMap } from "../../mcp/http/service/bounded_map.ts";
import { Pusher } from "../../mcp/http/service/pusher.ts";
import { readServeConfig } from "../../mcp/http/service/read_config.ts";
import { lay, Machine } from "../support/machine.ts";

function problemsIn({ home }, text) {
  lay(home, { "serve.yaml": text });
  try {
    readServeConfig(`${home}/serve.yaml`, { env: { SET: "short" }, locate: (name) => `${home}/${name}` });
    return [];
  } catch (error) {
    assert.equal(error.code, "invalid_config", error.stack);
    return error.details.problems.map(({ line, message }) => `${line}: ${message}`);
  }
}

Deno.test("every problem in the file is named at once, by its line", async () => {
  await using machine = new Machine();
  lay(machine.home, { "a/.cabecao.json": "{}", "a/in/a/.cabecao.json": "{}", "broken/.cabecao.json": "{" });
  const text = `users:
  - name: ana
    password: in the clear
    brains: [nowhere, broken]
  - name: ANA
    password: env:UNSET
    brains: [a, a/in/a]
    readonly: true
  - name: bob
listen: 2020
url: https://example.com/path
metrics: {key: "env:SET"}
`;
  const expected = [
    /^3: `users\[0\].password` must be `bcrypt:HASH`/,
    /^4: `users\[0\].brains\[0\]` is not a brain/,
    /^4: .* is not valid JSON/,
    /^5: .* is another user's too/,
    /^6: .* UNSET, which is not set/,
    /^7: .* two folders of one name/,
    /^8: `users\[1\].readonly` is unknown; the keys here are name, password, brains, read_only/,
    /^9: `users\[2\].password` is missing/,
    /^9: `users\[2\].brains` is missing/,
    /^10: `listen` must be HOST:PORT/,
    /^11: `url` must be an address with no path/,
    /^12: `metrics.key` must have 16 or more/,
  ];
  const problems = problemsIn(machine, text);
  assert.equal(problems.length, expected.length, problems.join("\n"));
  expected.forEach((pattern, at) => assert.match(problems[at], pattern));
  assert.match(problemsIn(machine, "")[0], /`users` is missing/);

  const nested = "users:\n- {name: a, password: env:SET, brains: a}\n- {name: b, password: env:SET, brains: a/in/a}";
  assert.match(problemsIn(machine, nested).join(), /^2: .* holds another user's brain/);
});

Deno.test("no problem repeats a password, however it breaks the YAML", async () => {
  await using machine = new Machine();
  const noise = fc.string({ unit: fc.constantFrom(..."*&!|>'\"{}[],:#%@ \n\t-?"), maxLength: 4 });
  const layouts = fc.constantFrom("users:\n- name: a\n  password: $\n", "users: [{name: a, password: $}]", "$");
  fc.assert(
    fc.property(noise, noise, layouts, (before, after, layout) => {
      const problems = problemsIn(machine, layout.replace("$", () => `${before}hunter2${after}`));
      assert.ok(problems.length > 0);
      assert.doesNotMatch(problems.join(), /hunter/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a Host is ours only when it names a listener or the public address exactly", () => {
  const ours = (listen, host) => originOfHost(ownOrigins(parseAddress(listen), "https://brain.example"), host);
  for (const host of ["127.0.0.1:81", "LOCALHOST:81", "[::1]:81", "brain.example", "brain.example:443"]) {
    assert.ok(ours("0.0.0.0:81", host), host);
  }
  const foreign = ["", "0.0.0.0:81", "localhost", "localhost:82", "localhost.example:81", "x@localhost:81"];
  for (const host of [...foreign, "brain.example:81", "brain.example/x"]) assert.ok(!ours("0.0.0.0:81", host), host);
  assert.ok(ours("192.0.2.1:80", "192.0.2.1") && !ours("192.0.2.1:80", "localhost"));
  for (const text of ["2020", "localhost", "::1:80", "a:65536", "http://a:1"]) {
    assert.equal(parseAddress(text), undefined);
  }
});

Deno.test("a forwarded address is believed only as far as trusted proxies vouch for it", () => {
  const trusted = ["127.0.0.1", "192.0.2.9"];
  assert.equal(clientAddress("192.0.2.1", "192.0.2.2", trusted), "192.0.2.1");
  assert.equal(clientAddress("::ffff:127.0.0.1", "192.0.2.3, 192.0.2.2, 192.0.2.9", trusted), "192.0.2.2");
  assert.equal(clientAddress("127.0.0.1", "192.0.2.2, some text", trusted), "127.0.0.1");
  assert.equal(clientAddress("127.0.0.1", "2001:DB8:0::1", trusted), "2001:db8::1");
  assert.equal(networkOf("2001:db8::1"), networkOf("2001:db8:0:0:1:2:3:4"));
  assert.notEqual(networkOf("2001:db8::1"), networkOf("2001:db8::1:0:0:0:1"));
});

Deno.test("a bounded map drops what has expired, and an owner's own oldest", () => {
  let time = 0;
  const dropped = [];
  const bounds = { ttlMs: 10, capacity: 2, ownerOf: (value) => value[0], onDrop: (value) => dropped.push(value) };
  const map = new BoundedMap(() => time, bounds);
  for (const key of ["b1", "a1", "a2", "a1", "a3"]) map.set(key, key);
  assert.deepEqual([map.values(), dropped], [["b1", "a1", "a3"], ["a2"]]);
  time = 5;
  map.set("a1", "a1");
  time = 10;
  assert.deepEqual([map.get("b1"), map.values(), dropped], [undefined, ["a1"], ["a2", "b1", "a3"]]);
});

Deno.test("pushes are gathered, run one at a time, retried, and finished", async () => {
  const pushes = [];
  const push = () => pushes[pushes.push(Promise.withResolvers()) - 1].promise;
  const pusher = new Pusher(push, { batchMs: 1, retryMs: 1 });
  const begun = async (count) => {
    while (pushes.length < count) await sleep(2);
    await sleep(10);
    assert.equal(pushes.length, count);
    return pushes.at(-1);
  };
  for (const _write of [1, 2, 3]) pusher.request();
  await begun(1);
  pusher.request();
  (await begun(1)).resolve(true);
  (await begun(2)).resolve(false);
  const retry = await begun(3);
  pusher.request();
  const finished = pusher.finish();
  retry.resolve(true);
  (await begun(4)).resolve(false);
  await finished;
  await begun(4);
});
