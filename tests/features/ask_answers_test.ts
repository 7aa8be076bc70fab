import * as fc from "fast-check";
import assert from "node:assert/strict";
import { readAudit } from "../../core/change/audit/log.ts";
import { Connection } from "../../core/change/caller.ts";
import { influencesOn } from "../../core/change/policy/influence.ts";
import { retryDelayMs } from "../../core/features/ask/_attempt.ts";
import { plainText } from "../../core/features/ask/_plain_text.ts";
import { requestUrl } from "../../core/features/ask/destination.ts";
import { providerOf } from "../../core/features/ask/gate.ts";
import { loadRules } from "../../core/formats/rules/mod.ts";
import providers from "../../core/setup/rules/kinds/providers.ts";
import {
  AGENT,
  askingBrain,
  chatReply,
  claim,
  claimsText,
  fakeProvider,
  NOTES,
  QUESTION,
  QUOTE,
} from "../support/ask.ts";

Deno.test("a claim comes out with the note's own text as its quote", async () => {
  await using it = await askingBrain({
    "wiki/a.md": "---\ntype: fact\n---\n\nThe **Café** door is\r\npainted dark green!\r\n",
  });
  it.provider.reply = () =>
    chatReply("```json\n" + claimsText([claim("Green.", "the cafe door is painted dark green", "[p1]")]) + "\n```");
  const { status, answer, claims, citations: [{ path, line, quote, origin }], passages } = await it.ask("door colour");
  assert.deepEqual([status, answer, claims, passages], [
    "answered",
    "Green. [1]",
    [{ text: "Green.", citations: [1] }],
    [],
  ]);
  assert.deepEqual([path, line, quote, origin], [
    "wiki/a.md",
    5,
    "The **Café** door is\r\npainted dark green!",
    "human",
  ]);
});

Deno.test("invented, misplaced and too-short citations are dropped", async () => {
  await using it = await askingBrain({
    "wiki/a.md":
      `${QUOTE}. It was there before they were about to. Big red fox. 灯塔的门在去年夏天被工人们漆成了深绿色。`,
    "wiki/b.md": "A lighthouse stands on the northern cape.",
  });
  const bad = [
    claim("Invented.", "The lighthouse door is painted bright red"),
    claim("Spliced.", "The lighthouse door is dark green"),
    claim("No such label.", QUOTE, "P9"),
    claim("Another passage.", QUOTE, "P2"),
    claim("Two content words.", "The lighthouse door"),
    claim("No content words.", "It was there before they were about to"),
    claim("Nine letters.", "Big red fox"),
    claim("Padded.", "Big red fox WITHHELD WITHHELD ^^^^"),
    claim("Empty.", ""),
    { text: "Uncited.", citations: [] },
    "not a claim",
  ];
  const answerTo = (claims, complete) => (it.provider.reply = () => chatReply(claimsText(claims, complete)), it.ask());
  const none = await answerTo(bad);
  assert.deepEqual([none.status, none.answer, none.citations, none.dropped_claims], [
    "not_found",
    null,
    [],
    bad.length,
  ]);
  assert.equal(none.passages.length, 2);
  const good = [claim("Green.", QUOTE), claim("绿色。", "灯塔的门在去年夏天被工人们漆成了深绿色")];
  const some = await answerTo([bad[0], ...good]);
  assert.deepEqual([some.status, some.answer], ["answered", "Green. [1] 绿色。 [2]"]);
  assert.equal((await answerTo([...bad, ...good])).status, "low_confidence");
  assert.equal((await answerTo(good, false)).status, "low_confidence");
});

Deno.test("a model's text keeps no control sequence, image, link, address or HTML", () => {
  const cases = {
    "\x1b[31mred\x1b[0m \x1b]8;;x\x07here\x1b]8;;\x07\u202e": "red here",
    "a ![x](https://e.example/p?q=1) b ![y][ref] c": "a b c",
    "see [the page](https://e.example/(a)) and [[Note|this]]": "see the page and this",
    "<img src=x onerror=y>a<script>b()</script><!-- c -->": "a",
    "go to https://e.example/x, www.e.example or e.example/x?y":
      "go to (address removed) (address removed) or (address removed)",
    "me@e.example h\u200bttp:/e": "(address removed) (address removed)",
    "Set profile:work and metadata:x, not _data:,x": "Set profile:work and metadata:x, not _(address removed)",
    "a[1] < b > c \\[2]": "a\\[1\\] \\< b \\> c \\\\\\[2\\]",
    "Edit config.json in C:\\Temp, version 1.2.3, and/or R&D.":
      "Edit config.json in C:\\Temp, version 1.2.3, and/or R&D.",
  };
  for (const [text, wanted] of Object.entries(cases)) assert.equal(plainText(text, 800), wanted);
  const pieces = fc.constantFrom(
    ..."[ ] ( ) < > ! \\ \x1b \x9b \u200b \u200d \n http ht tp :// : / www . a b <b> [x](y)".split(" "),
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30, size: "max" }), (parts) => {
      const text = plainText(parts.join(""), 800);
      assert.doesNotMatch(text.replace(/\\./g, "_"), /[[\]<>\p{Cc}]|:\/\/\S|www\.\S/u);
    }),
    { seed: 8, numRuns: 3000 },
  );
});

Deno.test("a provider that fails gives unavailable with the passages, within 3 requests", async () => {
  const key = `test-key-${crypto.randomUUID()}`;
  await using elsewhere = fakeProvider();
  await using it = await askingBrain(NOTES, { keys: [key] });
  const failing = (status, headers) => () =>
    Response.json({ error: { message: `Upstream says ${key}` } }, { status, headers });
  const choice = (fields) => () => Response.json({ choices: [fields] });
  const ways = [
    [failing(429, { "retry-after-ms": "1" }), 3, /HTTP 429. Upstream says \(key\)/],
    [failing(429, { "retry-after": "3600" }), 1, /429/],
    [failing(503, { "retry-after": "0" }), 3, /503/],
    [failing(401), 1, /401/],
    [failing(200), 1, /no answer. Upstream/],
    [() => Response.redirect(`${elsewhere.url}/v1/chat/completions`, 307), 1, /redirect/],
    [choice({ finish_reason: "length", message: { content: claimsText() } }), 1, /cut short/],
    [choice({ message: { refusal: "No" } }), 1, /refused/],
    [() => new Response("<html>"), 1, /no answer/],
    [() => chatReply("Green, I think."), 1, /not the JSON/],
    [() => chatReply(claimsText() + " ".repeat(2_000_000)), 1, /no answer/],
  ];
  for (const [reply, requests, error] of ways) {
    Object.assign(it.provider, { reply, requests: [] });
    const result = await it.ask();
    assert.deepEqual([result.status, result.answer, result.passages[0].path], [
      "unavailable",
      null,
      "wiki/lighthouse.md",
    ]);
    assert.match(result.provider_error, error);
    assert.equal(it.provider.requests.length, requests, String(error));
    assert.doesNotMatch(
      JSON.stringify(await it.ask(QUESTION, AGENT)),
      /Upstream|HTTP|127\.0|compatible|model-of|test-key/,
    );
  }
  assert.deepEqual(elsewhere.requests, []);
  const log = readAudit(it.brain);
  const { host, method, status } = log[0];
  assert.deepEqual([host, method, status], [`127.0.0.1:${it.provider.port}`, "POST", 429]);
  assert.doesNotMatch(JSON.stringify(log), /lighthouse|test-key/);
});

Deno.test("a provider that stalls is given up on", async () => {
  await using it = await askingBrain(NOTES, { timeout_seconds: 0.2 });
  const released = Promise.withResolvers();
  it.provider.reply = () => released.promise;
  const { status, provider_error } = await it.ask();
  released.resolve(chatReply());
  assert.deepEqual([status, /No reply came/.test(provider_error)], ["unavailable", true]);
});

Deno.test("the wait that a provider asks for is read in each of its forms", () => {
  const wait = (headers, body = "") => retryDelayMs(new Headers(headers), body);
  assert.equal(wait({ "retry-after-ms": "20", "retry-after": "9" }), 20);
  assert.equal(wait({ "retry-after": "2" }), 2000);
  assert.equal(wait({}, '{"retryDelay": "12.5s"}'), 12_500);
  assert.ok(wait({ "retry-after": new Date(Date.now() + 3_600_000).toUTCString() }) > 3_000_000);
});

Deno.test("of several keys, one that fails rests for 90 seconds", async () => {
  await using it = await askingBrain(NOTES, { keys: ["first-key", "second-key"] });
  it.provider.reply = ({ headers }) =>
    headers.authorization === "Bearer first-key" ? new Response("", { status: 429 }) : chatReply();
  for (const ahead of [0, 45_000, 140_000]) {
    it.clock.ahead = ahead;
    assert.equal((await it.ask()).status, "answered");
  }
  const used = it.provider.requests.map(({ headers }) => headers.authorization[7]);
  assert.deepEqual(used, ["f", "s", "s", "f", "s"]);
});

Deno.test("a session's cap holds for its connection, the hour's for everyone, and a damaged count for all", async () => {
  await using it = await askingBrain(NOTES, { per_session: 2, per_hour: 3 });
  const [one, other] = [1, 2].map(() => ({ ...AGENT, channel: "mcp", connection: new Connection() }));
  const reasons = async (...callers) =>
    await Array.fromAsync(callers, async (caller) => (await it.ask(QUESTION, caller)).reason);
  assert.deepEqual(await reasons(one, one, one, other, other), [
    undefined,
    undefined,
    "session_cap",
    undefined,
    "hourly_cap",
  ]);
  it.clock.ahead = 3_700_000;
  assert.deepEqual(await reasons(one, other), ["session_cap", undefined]);
  Deno.writeTextFileSync(`${it.store.folder}/llm/usage/count.json`, "{");
  assert.deepEqual(await reasons(AGENT), ["failed"]);
  assert.equal(it.provider.requests.length, 4);
});

Deno.test("low-trust content that the model read marks the agent, cited or not", async () => {
  await using it = await askingBrain({ ...NOTES, "raw/page.md": "A lighthouse page from the web." });
  assert.equal((await it.ask(QUESTION, AGENT)).citations.length, 1);
  assert.deepEqual(influencesOn(it.brain, AGENT), ["raw/page.md"]);
});

Deno.test("each provider's examples hold, and each HTTP one is spoken to in its own format", async () => {
  const text = claimsText();
  const chat = (path, limit) => ({
    path: `${path}/chat/completions`,
    key: ["authorization", "Bearer e"],
    parts: (body) => [body.messages[1].content, body.response_format.json_schema.schema, body[limit]],
    reply: { choices: [{ message: { content: text } }] },
  });
  const wires = {
    anthropic: {
      path: "/v1/messages",
      key: ["x-api-key", "e"],
      parts: (body) => [body.messages[0].content, body.output_config.format.schema, body.max_tokens],
      reply: { content: [{ type: "thinking", thinking: "…" }, { type: "text", text }] },
    },
    gemini: {
      path: "/v1beta/models/m:generateContent",
      key: ["x-goog-api-key", "e"],
      parts: (
        { contents, generationConfig: config },
      ) => [contents[0].parts[0].text, config.responseJsonSchema, config.maxOutputTokens],
      reply: { candidates: [{ content: { parts: [{ text }] } }] },
    },
    ollama: {
      path: "/api/chat",
      key: ["authorization", undefined],
      parts: (body) => [body.messages[1].content, body.format, body.options.num_predict],
      reply: { message: { content: text } },
    },
    openai: chat("/v1", "max_completion_tokens"),
    groq: chat("/openai/v1", "max_completion_tokens"),
    openrouter: chat("/api/v1", "max_tokens"),
    lmstudio: chat("/v1", "max_tokens"),
    compatible: chat("/v1", "max_tokens"),
  };
  const { rules } = loadRules("providers", providers.schema);
  assert.deepEqual(rules.map(({ id }) => id), [...Object.keys(wires), "claude-code"].sort());
  for (const loaded of rules) {
    const results = providers.test(loaded);
    assert.ok(results.length >= 2 && results.every(({ failure }) => !failure), loaded.id);
  }
  await using it = await askingBrain();
  for (const [provider, { path, key, parts, reply }] of Object.entries(wires)) {
    const url = requestUrl(providerOf({ provider }), "m", it.provider.url).href;
    await it.store.give({ ...it.consent, provider, model: "m", url }, ["e"]);
    it.provider.reply = () => Response.json(reply);
    assert.equal((await it.ask()).answer, "It is green. [1]", provider);
    const sent = it.provider.requests.at(-1);
    const [prompt, schema, limit] = parts(sent.body);
    assert.deepEqual([sent.path, sent.headers[key[0]], prompt.includes(QUOTE), schema.type, limit], [
      path,
      key[1],
      true,
      "object",
      4000,
    ]);
  }
});
