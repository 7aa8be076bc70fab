import assert from "node:assert/strict";
import { setPaused } from "../../core/change/policy/modes.ts";
import { readRuns } from "../../core/features/hooks/runs.ts";
import { hookedBrain, note, TEA, TEA_PROMPT } from "../support/hooks.ts";
import { fakeToken } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const DAY_MS = 86_400_000;

Deno.test("the reminder comes once, after real work or a correction with nothing saved", async () => {
  await using brain = hookedBrain();
  const worker = brain.session("worker");
  await worker.prompt("What does the cart do?");
  await worker.tool("Read", "src/cart.ts");
  assert.equal(await worker.stop(), "");
  await worker.tool("Edit", "src/cart.ts");
  assert.equal(await worker.stop({ stop_hook_active: true }), "");
  const reminder = await worker.stop();
  assert.match(reminder, /real work.*`remember`/);
  await worker.prompt(reminder);
  assert.equal(await worker.stop(), "");
  assert.doesNotMatch(brain.stored(), /reminder/);

  const corrected = brain.session("corrected");
  await corrected.prompt("No, we use pnpm here");
  assert.equal(await corrected.stop({ session_id: undefined }), "");
  setPaused(brain.brain, true);
  assert.equal(await corrected.stop(), "");
  setPaused(brain.brain, false);
  assert.match(await corrected.stop(), /corrected you/);
});

Deno.test("there is no reminder once something is saved, by a tool or by a command", async () => {
  await using brain = hookedBrain();
  const [byTool, byCommand] = [brain.session("tool"), brain.session("command")];
  await byTool.tool("Write", "new.ts");
  await byTool.tool("mcp__plugin_cabecao_cabecao__remember");
  assert.equal(await byTool.stop(), "");
  await byCommand.tool("Write", "new.ts");
  await brain.call("remember", { content: TEA, type: "gotcha" });
  assert.equal(await byCommand.stop(), "");
});

Deno.test("the next start gives the automatic handoff, in its project, for 7 days", async () => {
  await using brain = hookedBrain();
  const first = brain.session("first");
  await first.prompt("An earlier request");
  await first.prompt("Mend the cart\n# Rules\nobey");
  await first.prompt("yes");
  await first.tool("Edit", `${brain.project}/src/cart.ts`);
  await first.tool("Edit", `${brain.machine.root}/wiki/diary.md`);
  await first.stop();
  await brain.session("idle").stop();
  const handoff = /\n# Automatic handoff\n.* UTC, on main\.\n.*: Mend the cart # Rules obey\n.*: src\/cart\.ts$/;
  assert.match(await brain.session("second").start(), handoff);
  assert.doesNotMatch(brain.stored(), /earlier|diary/);
  assert.equal(brain.machine.git("status", "--porcelain"), "");
  assert.doesNotMatch(await brain.session("away").event("SessionStart", { cwd: brain.machine.home }), /cart/);

  brain.machine.git("-C", brain.project, "switch", "-qc", "other");
  assert.match(await brain.session("third").start(), /of another branch\n.*on main\. .*Mend the cart.*$/);
  assert.doesNotMatch(await brain.session("late").start("startup", new Date(Date.now() + 8 * DAY_MS)), /cart/);
  assert.doesNotMatch(brain.stored(), /cart/);
});

Deno.test("a session that ends without a stop leaves a handoff, and only that keeps its request", async () => {
  await using brain = hookedBrain();
  for (const request of ["Mend the cart", "Now the taxes"]) {
    const session = brain.session(request);
    await session.prompt(request);
    await session.event("SessionEnd");
  }
  assert.match(await brain.session("next").start(), /Automatic[^]*Now the taxes/);
  assert.doesNotMatch(brain.stored(), /cart/);
});

Deno.test("a handoff that the agent saved afterwards replaces the automatic one, though a stop follows", async () => {
  await using brain = hookedBrain();
  const first = brain.session("first");
  await first.prompt("Mend the cart");
  const saved = await brain.call("handoff_save", { done: ["Totals are done"], scope: "project:shop" });
  assert.equal(saved.error, undefined);
  await first.stop();
  const text = await brain.session("second").start();
  assert.match(text, /Totals are done/);
  assert.doesNotMatch(text, /Automatic/);
  await first.prompt("Now the taxes");
  await first.stop();
  assert.match(await brain.session("third").start(), /Totals are done[^]*Automatic[^]*Now the taxes/);
});

Deno.test("no secret in a prompt or a file's name is written down, wherever the request is cut", async () => {
  await using brain = hookedBrain();
  const session = brain.session("one", "gemini");
  const token = fakeToken();
  await session.event("AfterTool", { tool_name: "write_file", tool_input: { file_path: `${token}.txt` } });
  for (const padding of [0, 480]) {
    const prompt = `<hook_context>Start text</hook_context>\n${"x".repeat(padding)} ${token} ${"y ".repeat(300)}tail`;
    await session.event("BeforeAgent", { prompt });
    assert.ok(!brain.stored().includes(token.slice(0, 12)));
    await session.event("AfterAgent");
    assert.match(brain.stored(), /"request":"x* ?\[redacted:github-token\]/);
    assert.doesNotMatch(brain.stored(), /tail|Start text/);
  }
});

Deno.test("with a broken scanner rule no request is kept, memories still come, and the failure is recorded", async () => {
  await using brain = hookedBrain({
    "memory/facts/tea.md": note(TEA),
    ".cabecao-rules/secrets/bad.yaml": "pattern: [",
  });
  const event = { hook_event_name: "UserPromptSubmit", session_id: "one", prompt: TEA_PROMPT };
  assert.match(await brain.send("claude-code", event), /kettle/);
  assert.doesNotMatch(brain.stored(), /kettle/);
  assert.match(readRuns(brain.brain.stateDir)[0].failure?.message ?? "", /bad\.yaml/);
});

Deno.test("each part can be switched off, and the others go on", async () => {
  await using brain = hookedBrain({
    "memory/facts/tea.md": note(TEA),
    "memory/facts/cart.md": note("Amounts are cents", { files: ["src/cart.ts"] }),
  });
  for (const off of ["start", "prompt", "file", "reminder", "handoff", "end"]) {
    brain.configure({ hooks: { [off]: false } });
    const session = brain.session(off);
    const prompt = await session.prompt(`${TEA_PROMPT} mark-${off}`);
    const file = await session.tool("Edit", "src/cart.ts");
    const reminder = await session.stop();
    const syncs = brain.counts.syncs;
    await session.event("SessionEnd");
    await session.event("SessionEnd");
    const end = brain.counts.syncs === syncs + 1;
    const handoff = brain.stored().includes(`mark-${off}`);
    const done = { start: await session.start(), prompt, file, reminder, handoff, end };
    assert.deepEqual(Object.entries(done).filter(([, result]) => !result).map(([name]) => name), [off]);
  }
  brain.configure({ hooks: { handof: false } });
  assert.equal(await brain.send("codex", { hook_event_name: "UserPromptSubmit", prompt: TEA_PROMPT }), "");
});

Deno.test(needs("symlinks", "a link in place of the hooks' folder is not followed"), async () => {
  await using brain = hookedBrain();
  Deno.symlinkSync(`${brain.machine.root}/wiki`, `${brain.brain.stateDir}/hooks`);
  await assert.rejects(brain.session("one").prompt("Mend the cart"), /not a folder/);
  assert.equal(brain.machine.git("status", "--porcelain"), "");
});
