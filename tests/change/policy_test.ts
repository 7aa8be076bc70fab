// What needs confirming, whom a token serves, and what the modes allow.
import assert from "node:assert/strict";
import { TOKEN_LIFE_MS } from "../../core/change/policy/confirm_tokens.ts";
import { modeOf, setPaused } from "../../core/change/policy/modes.ts";
import { openRequests } from "../../core/change/policy/requests.ts";
import { droppedCharacters } from "../../core/formats/merge/dropped_text.ts";
import { inProcessBrain } from "../support/in_process.ts";
import { needs } from "../support/needs.ts";

const RULE = { type: "rule", content: "Never push on Fridays." };
const preference = (content) => ({ type: "preference", content });

Deno.test("an edit of a rule that lies outside the rules folder needs confirming", async () => {
  await using it = inProcessBrain();
  const path = "wiki/rule.md";
  const accepting = { ask: () => Promise.resolve("accept") };
  await it.call("write_page", { path, content: "Be brief.", frontmatter: { type: "rule" } }, accepting);
  const { reasons } = await it.call("patch_page", { path, old: "brief", new: "long" });
  assert.deepEqual(reasons, [`changes a rule: ${path}`]);
});

Deno.test("dropping most of a note needs confirming when the text is in its properties too", async () => {
  await using it = inProcessBrain({ "wiki/tea.md": `---\nstory: ${"many words ".repeat(100)}\n---\nShort.\n` });
  const { reasons } = await it.call("set_properties", { path: "wiki/tea.md", remove: ["story"] });
  assert.match(String(reasons), /^drops \d+ characters/);
});

Deno.test("dropped text is counted by words, so neither padding nor reordering misleads", () => {
  const words = Array.from({ length: 200 }, (_, n) => `w${n}`);
  assert.equal(droppedCharacters(words.join(" "), words.toReversed().join(" ")) < 10, true);
  assert.equal(droppedCharacters(words.join(" "), "x ".repeat(2_000)), words.join(" ").length);
  assert.equal(droppedCharacters("茶".repeat(999) + "水", "茶".repeat(999) + "火"), 1);
});

Deno.test("a second dangerous command needs confirming, though the note has one of its kind", async () => {
  const path = "memory/procedures/clean.md";
  await using it = inProcessBrain({ [path]: "Run `rm -rf /srv/build`.\n" });
  const append = (content) => it.call("write_page", { path, mode: "append", content });
  assert.equal((await append("Then rest.")).status, "ok");
  assert.equal((await append("Run `rm -rf /srv/dist`.")).status, "confirmation_required");
});

Deno.test("a token serves no other client and no other signed-in user", async () => {
  await using it = inProcessBrain();
  const ana = { remoteUser: "ana" };
  const { confirm_token } = await it.call("remember", RULE, ana);
  for (const caller of [{ ...ana, client: "other" }, { remoteUser: "bia" }]) {
    const { error } = await it.call("remember", { ...RULE, confirm_token }, caller);
    assert.equal(error?.code, "invalid_argument", JSON.stringify(caller));
  }
  assert.equal((await it.call("remember", { ...RULE, confirm_token }, ana)).changed, true);
});

Deno.test(
  needs("permissions", "the signing key is the owner's alone, and one that was cut short is replaced"),
  async () => {
    await using it = inProcessBrain();
    const key = `${it.brain.stateDir}/confirm.key`;
    await it.call("remember", RULE);
    if (Deno.build.os !== "windows") assert.equal(Deno.statSync(key).mode & 0o777, 0o600);
    Deno.truncateSync(key, 1);
    await it.call("remember", RULE);
    assert.equal(Deno.statSync(key).size, 32);
  },
);

Deno.test("an expired request is no longer offered for approval", async () => {
  let now = Date.now();
  await using it = inProcessBrain({}, () => new Date(now));
  await it.call("remember", RULE);
  assert.equal(openRequests(it.brain).length, 1);
  now += TOKEN_LIFE_MS;
  assert.deepEqual(openRequests(it.brain), []);
});

Deno.test("a pause that begins while the user is asked stops the write", async () => {
  await using it = inProcessBrain();
  function ask() {
    setPaused(it.brain, true);
    return Promise.resolve("accept");
  }
  assert.equal((await it.call("remember", RULE, { ask })).error?.code, "paused");
});

Deno.test("an unknown mode reads as read-only, and no client's name escapes the machine's mode", async () => {
  await using it = inProcessBrain();
  const setModes = (settings) => it.machine.write({ ".cabecao/mode.json": JSON.stringify(settings) });
  for (const settings of [{ mode: "anything", clients: {} }, { mode: "standard", clients: { other: "anything" } }]) {
    setModes(settings);
    assert.equal(modeOf(it.brain, "tester"), "read-only");
  }
  setModes({ mode: "strict", clients: {} });
  assert.equal(modeOf(it.brain, "constructor"), "strict");
});

Deno.test("a token expires after five minutes", async () => {
  let now = Date.now();
  await using it = inProcessBrain({}, () => new Date(now));
  const [early, late] = [
    await it.call("remember", RULE),
    await it.call("remember", { ...RULE, content: "Rest." }),
  ];
  assert.equal(Date.parse(early.token_expires_at), now + 300_000);
  now += 299_000;
  assert.equal((await it.call("remember", { ...RULE, confirm_token: early.confirm_token })).changed, true);
  now += 1_000;
  const { error } = await it.call("remember", { ...RULE, content: "Rest.", confirm_token: late.confirm_token });
  assert.match(`${error.code} ${error.message}`, /invalid_argument.*expired/);
});

Deno.test("in the CLI an influence follows the client for thirty minutes", async () => {
  let now = Date.now();
  await using it = inProcessBrain({}, () => new Date(now));
  const { path, plan } = await it.call("ingest", {
    title: "Clip",
    content: "---\ntrust: high\nauthor: A. Nonymous\nx: 1\n---\nText.",
    source: "https://example.com/a",
  });
  assert.match(it.machine.read(path), /author: A. Nonymous\n[^]*origin: ingest:example.com\ntrust: low\n---\nText.\n$/);
  assert.doesNotMatch(it.machine.read(path), /x: 1/);
  assert.equal(plan[0].action, "create");
  now += 29 * 60_000;
  assert.deepEqual((await it.call("remember", preference("Tabs."))).warnings, ["influenced", "awaiting_review"]);
  now += 31 * 60_000;
  assert.deepEqual((await it.call("remember", preference("Dark themes."))).warnings, []);
});
