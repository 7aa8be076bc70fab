import assert from "node:assert/strict";
import { osFolder } from "../../cli/launcher/os_paths.ts";
import { statOf } from "../../core/base/files.ts";
import { askingBrain, claimsText, fakeProvider, NOTES, QUESTION, QUOTE } from "../support/ask.ts";
import { install, KEYCHAINS, textOf } from "../support/keychain.ts";
import { lay, snapshot, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const KEY = `test-key-${crypto.randomUUID()}`;
const YES = [/Turn answers on\?/, "y\n"];

/** Its keychain is always a stand-in, and by default one that is locked. */
async function machineWith(files = NOTES, { keychain = false } = {}) {
  const machine = await tempBrain(files);
  const bin = `${machine.home}/bin`;
  for (const name of ["secret-tool", "security"]) install(bin, name, keychain ? KEYCHAINS[name] : "exit 1");
  machine.env.PATH = `${bin}:${machine.env.PATH}`;
  const user = async (args, answers, options) => {
    const { code, screen } = await machine.terminal(["--json", ...args], answers, options);
    return { code, screen, ...JSON.parse(screen.slice(screen.indexOf('{"ok"'))) };
  };
  const turnOn = (provider, ...flags) =>
    user(["llm", "on", "compatible", "--url", provider.url, "--model", "tiny-model", ...flags], [YES, [
      /API key/,
      `\n`,
    ]]);
  return Object.assign(machine, { bin, user, turnOn, config: osFolder("config", machine.home, {}) });
}

Deno.test(
  needs("terminal shell", "with no provider, ask exits 5 with the passages, and --show-context still works"),
  async () => {
    await using machine = await machineWith({ ...NOTES, "wiki/Zanzibar.md": "#private lighthouse door code" });
    const asked = await machine.json(["ask", QUESTION]);
    assert.deepEqual([asked.code, asked.data.status, asked.data.passages[0].path], [
      5,
      "unavailable",
      "wiki/lighthouse.md",
    ]);
    const shown = await machine.json(["ask", "--show-context", QUESTION]);
    assert.deepEqual([shown.code, shown.data.prompt.includes(QUOTE), shown.data.omitted.private], [0, true, 1]);
    assert.doesNotMatch(shown.stdout, /Zanzibar|door code/);
    const commands = ["llm on", "llm off", "llm test", "llm remove", "llm policy", "eval --answers none.jsonl"];
    for (const command of commands) assert.equal((await machine.json(command.split(" "))).code, 4, command);
  },
);

Deno.test(
  needs("terminal shell", "the user turns a provider on, asks, and turns it off; an agent learns nothing of it"),
  async () => {
    await using provider = fakeProvider();
    await using proxy = fakeProvider();
    await using machine = await machineWith(NOTES, { keychain: true });
    const on = ["llm", "on", "openai", "--url", provider.url];
    const declined = await machine.user(on, [[YES[0], "\n"]]);
    assert.deepEqual([declined.code, statOf(`${machine.config}/llm.json`)], [1, undefined]);
    assert.match(declined.screen, /Destination +http:\/\/127.*Leaves.*Never leaves.*Data policy.*Cost/s);
    const accepted = await machine.user(on, [YES, [/API key/, `${KEY}\n`]]);
    assert.deepEqual([accepted.data.on, accepted.data.keys_in], [true, ["keychain"]]);
    assert.ok(!accepted.screen.includes(KEY) && !textOf(machine.config).includes(KEY));

    await machine.user(["ask", "--show-context", QUESTION]);
    assert.deepEqual(provider.requests, []);
    const env = { HTTP_PROXY: proxy.url, http_proxy: proxy.url, ALL_PROXY: proxy.url, no_proxy: "x.example" };
    const { code, screen } = await machine.terminal(["ask", QUESTION], [], { env });
    assert.deepEqual([code, proxy.requests, provider.requests[0].headers.authorization], [0, [], `Bearer ${KEY}`]);
    assert.match(screen, /It is green\. \[1\]\s+\[1\] wiki\/lighthouse.md:3.*\n +The lighthouse door is painted/);
    assert.equal((await machine.user(["llm", "test"])).data.usage.input, 90);
    assert.ok(!provider.requests[1].text.includes("The lamp turns"));

    const destination = `127.0.0.1:${provider.port}`;
    const { profiles, probes } = (await machine.user(["sandbox"])).data;
    const netOf = (name) => profiles.find(({ profile }) => profile === name).net;
    assert.deepEqual([netOf("ask"), netOf("search"), probes.every(({ denied }) => denied)], [[destination], [], true]);
    assert.ok(
      (await machine.user(["audit"])).data.entries.some(({ host, status }) => host === destination && status === 200),
    );
    for (const args of [["audit"], ["sandbox"], ["llm", "status"], ["ask", QUESTION]]) {
      assert.doesNotMatch((await machine.json(args)).stdout, /127\.0\.0\.1|openai|gpt-|POST/, args[0]);
    }
    // HOME names this settings folder, so for an agent it holds no provider.
    const { client } = await machine.connect();
    assert.ok(!(await client.listTools()).tools.some(({ name }) => name === "ask"));

    await machine.user(["llm", "off"]);
    assert.deepEqual([(await machine.user(["ask", QUESTION])).code, provider.requests.length], [5, 2]);
    await machine.user(["llm", "on"], [YES, [/keeps the saved one/, "\n"]]);
    assert.equal((await machine.user(["ask", QUESTION])).code, 0);
    assert.equal((await machine.user(["llm", "remove"])).data.keys_left, 0);
    assert.deepEqual([Object.keys(snapshot(machine.config)), textOf(machine.bin).includes(KEY)], [
      ["config.json"],
      false,
    ]);
  },
);

Deno.test(needs("terminal shell", "20 processes asking at once never pass the cap"), async () => {
  await using provider = fakeProvider();
  await using machine = await machineWith();
  await machine.turnOn(provider, "--per-hour", "7");
  const results = await Promise.all(Array.from({ length: 20 }, () => machine.user(["ask", QUESTION])));
  assert.equal(provider.requests.length, 7);
  const outcomes = results.map(({ data }) => data.reason ?? data.status).sort();
  assert.deepEqual(outcomes, [...Array(7).fill("answered"), ...Array(13).fill("hourly_cap")]);
});

Deno.test("an edited, copied or restored llm.json turns nothing on", async () => {
  await using elsewhere = fakeProvider();
  await using it = await askingBrain(NOTES, { keys: [KEY] });
  await using other = await askingBrain();
  const path = `${it.store.folder}/llm.json`;
  const signed = Deno.readTextFileSync(path);
  const reasonWith = async (text) => (Deno.writeTextFileSync(path, text), (await it.ask()).reason);
  const edits = [{ url: elsewhere.url }, { model: "large" }, { provider: "openai" }, { per_hour: 9999 }, {
    signature: "",
  }];
  for (const edit of edits) assert.equal(await reasonWith(JSON.stringify({ ...JSON.parse(signed), ...edit })), "off");
  for (const text of ["", "null", "[]", '{"on": true}', Deno.readTextFileSync(`${other.store.folder}/llm.json`)]) {
    assert.equal(await reasonWith(text), "off");
  }
  assert.equal(await reasonWith(`\ufeff${signed.replaceAll("\n", "\r\n")}`), undefined);
  await it.store.turnOff();
  assert.equal(await reasonWith(Deno.readTextFileSync(path).replace('"on": false', '"on": true')), "off");
  assert.equal(await reasonWith(signed), "off");
  assert.deepEqual([it.provider.requests.length, elsewhere.requests, other.provider.requests], [1, [], []]);
});

Deno.test(
  needs("terminal shell", "a provider file of the user's needs no code, and an edit to it waits for llm on"),
  async () => {
    await using provider = fakeProvider(() => Response.json({ said: claimsText() }));
    await using machine = await machineWith();
    const rule = (field, expected = "Hi") =>
      `request: {url: "${provider.url}/run", body: {${field}: "{{system}} {{prompt}}"}}
response: {text: /said}
examples: {pass: [{reply: {said: Hi}, expect: {text: ${expected}}}]}`;
    const on = ["llm", "on", "mine", "--model", "m"];
    machine.write({ ".cabecao-rules/providers/mine.yaml": rule("input") });
    assert.equal((await machine.user(on)).error.code, "usage");
    lay(machine.config, { "providers/mine.yaml": rule("input", "Ho") });
    assert.match((await machine.user(on)).error.message, /providers\/mine.yaml:3/);
    lay(machine.config, { "providers/mine.yaml": rule("input") });
    await machine.user(on, [YES]);
    lay(machine.config, { "providers/mine.yaml": rule("edited") });
    assert.equal((await machine.user(["ask", QUESTION])).data.status, "answered");
    assert.deepEqual(Object.keys(provider.requests[0].body), ["input"]);
  },
);

Deno.test(
  needs("terminal shell", "claude-code is the confirmed executable, with no tools, an empty folder and few variables"),
  async () => {
    await using machine = await machineWith();
    const reply = `{"is_error": false, "structured_output": ${claimsText()}}`;
    const path = install(machine.bin, "claude", `cat > "$0-prompt"; { env; ls -A; pwd; } > "$0-saw"; echo '${reply}'`);
    const env = { ANTHROPIC_API_KEY: KEY };
    await machine.user(["llm", "on", "claude-code"], [YES], { env });
    await machine.user(["llm", "policy", "--allow", "agent"]);
    install(`${machine.home}/first`, "claude", "exit 1");
    const asked = await machine.user(["ask", QUESTION], [], {
      env: { ...env, PATH: `${machine.home}/first:${machine.env.PATH}` },
    });
    assert.equal(asked.data.answer, "It is green. [1]");
    const [args, prompt, saw] = ["arguments", "prompt", "saw"].map((name) => Deno.readTextFileSync(`${path}-${name}`));
    assert.ok(args.includes("--tools\n\n--strict-mcp-config") && !args.includes(QUOTE) && prompt.includes(QUOTE));
    const [folder, ...rest] = saw.trim().split("\n").filter((line) => !line.includes("="));
    assert.deepEqual([rest, statOf(folder), /ANTHROPIC|NO_COLOR|first/.test(saw)], [[], undefined, false]);
  },
);

Deno.test(
  needs("terminal shell", "llm policy adds exclusions in one commit that undo passes over, and keeps unknown keys"),
  async () => {
    await using machine = await machineWith({ ...NOTES, "wiki/health/knee.md": "The lighthouse stairs hurt." });
    machine.write({
      ".cabecao.json": JSON.stringify({ ...JSON.parse(machine.read(".cabecao.json")), mine: [1] }, null, 2),
    });
    await machine.json(["write", "wiki/earlier.md", "Written before the policy."]);
    await machine.user(["llm", "policy", "--exclude-paths", "wiki/health"]);
    const { data } = await machine.user(["llm", "policy", "--exclude-types", "Episode,handoff"]);
    const { mine, llm_policy } = JSON.parse(machine.git("show", "HEAD:.cabecao.json"));
    assert.deepEqual([mine, llm_policy.exclude_paths, llm_policy.exclude_types], [[1], ["wiki/health"], [
      "episode",
      "handoff",
    ]]);
    assert.deepEqual([data.excluded_notes, machine.git("status", "--porcelain")], [1, ""]);
    assert.equal((await machine.json(["undo"])).data.path, "wiki/earlier.md");
    assert.doesNotMatch((await machine.json(["ask", "--show-context", "lighthouse"])).stdout, /knee|stairs/);
    assert.equal((await machine.user(["llm", "policy", "--exclude-trust", "lwo"])).code, 2);
  },
);

Deno.test(needs("terminal shell", "eval --answers judges each answer"), async () => {
  await using provider = fakeProvider();
  await using machine = await machineWith();
  await machine.turnOn(provider);
  const expected = Object.keys(NOTES);
  const cases = [
    { query: QUESTION, expected, contains: "GREEN" },
    { query: QUESTION, expected, contains: ["red"] },
    { query: "submarine", expected: [] },
    { query: "submarine", expected },
  ];
  lay(machine.home, { "cases.jsonl": cases.map((one) => JSON.stringify(one)).join("\r\n") });
  const { data } = await machine.user(["eval", "--answers", "cases.jsonl"]);
  assert.deepEqual([data.results.map(({ verdict }) => verdict), data.usage.input], [[
    "right",
    "wrong",
    "right",
    "missed",
  ], 180]);
});
