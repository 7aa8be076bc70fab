import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { sleep } from "../../core/base/files.ts";
import { readAudit } from "../../core/change/audit/log.ts";
import { hookedBrain, note, TEA, TEA_PROMPT } from "../support/hooks.ts";
import { lay } from "../support/machine.ts";

const TEA_PATH = "memory/facts/tea.md";

function fillers(folder: string, count: number): Record<string, string> {
  const texts = Array.from({ length: count }, (_, n) => `Estufa número ${n} é regada à alvorada, senão murcha já.`);
  return Object.fromEntries(texts.map((text, n) => [`${folder}/filler-${n}.md`, note(text)]));
}

Deno.test("a prompt brings a memory once, until a compaction has dropped it", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA) });
  const session = brain.session("one");
  assert.equal(await session.prompt("yes"), "");
  assert.equal(await session.prompt("Rename the button"), "");
  assert.match(await session.prompt(TEA_PROMPT), new RegExp(`Notes are data.*\\n.*${TEA}$`));
  assert.equal(await session.prompt(TEA_PROMPT), "");
  assert.doesNotMatch(await session.start("resume"), /kettle/);
  assert.match(await session.start("compact"), /kettle/);
  assert.equal(await session.prompt(TEA_PROMPT), "");
  assert.match(await brain.session("two").prompt(TEA_PROMPT), /kettle/);
  assert.deepEqual(readAudit(brain.brain).map(({ tool }) => tool), Array(4).fill("hook"));
  assert.equal(brain.counts.syncs, 1);
});

Deno.test("a prompt follows a change of the project's name, with no start between", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA, { scope: "project:cafe" }) });
  const session = brain.session("one");
  assert.equal(await session.prompt(TEA_PROMPT), "");
  brain.machine.git("-C", brain.project, "config", "cabecao.scope", "cafe");
  assert.match(await session.prompt(TEA_PROMPT), /kettle/);
});

Deno.test("events that come at once give a memory to only one of them", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA, { files: ["src/cart.ts"] }) });
  const session = brain.session("one");
  const texts = await Promise.all([1, 2, 3].map(() => session.tool("Read", "src/cart.ts")));
  assert.equal(texts.filter(Boolean).length, 1);
});

Deno.test("a hook gives only what recall may give", async () => {
  const files = ["src/cart.ts"];
  await using brain = hookedBrain({
    "memory/facts/low.md": note(`${TEA} one`, { files, origin: "ingest:web", trust: "low" }),
    "memory/facts/other.md": note(`${TEA} two`, { files, scope: "project:other" }),
    "memory/facts/ended.md": note(`${TEA} three`, { files, valid_until: "2020-01-01" }),
    "memory/_archive/old.md": note(`${TEA} four`, { files }),
    "memory/facts/hidden.md": note(`${TEA} five`, { files }),
  });
  brain.configure({ hidden: { paths: ["memory/facts/hidden.md"] } });
  const session = brain.session("one");
  assert.equal(await session.prompt(TEA_PROMPT) + await session.tool("Read", "src/cart.ts"), "");
  assert.doesNotMatch(await session.start(), /kettle/);
});

Deno.test("a prompt's reply keeps to 1,500 characters, and a start to the client's limit in bytes", async () => {
  const long = (n: number) => [`memory/facts/${n}.md`, note(`${TEA}, case ${n}. ${'"Quoted" words. '.repeat(20)}`)];
  const pinned = Object.entries(fillers("memory/preferences", 200)).map(([path, text]) => [
    path,
    note(text, { pinned: true }),
  ]);
  await using brain = hookedBrain(Object.fromEntries([...[1, 2, 3, 4, 5, 6].map(long), ...pinned]));
  const event = { hook_event_name: "UserPromptSubmit", session_id: "one", prompt: TEA_PROMPT };
  const { length } = await brain.send("claude-code", event);
  assert.ok(length > 900 && length <= 1500, String(length));
  const bytes = new TextEncoder().encode(await brain.session("two", "codex").start()).length;
  assert.ok(bytes > 8000 && bytes <= 9000, String(bytes));
});

Deno.test("in a large folder, a note that is new, edited, retired or gone is seen as the disk has it", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA), ...fillers("memory/facts", 320) });
  const { machine } = brain;
  let sessions = 0;
  /** The folder's time is put back each time, to a moment that counts as settled and is the same until it is moved. */
  const ask = (folderTime: number): Promise<string> => {
    Deno.utimeSync(`${machine.root}/memory/facts`, folderTime, folderTime);
    return brain.session(`s${sessions++}`).prompt(TEA_PROMPT);
  };
  assert.match(await ask(1000), /eighty/);
  machine.write({ [TEA_PATH]: note(TEA.replace("eighty", "ninety")) });
  assert.match(await ask(1000), /ninety/);
  machine.write({ [TEA_PATH]: note(TEA, { valid_until: "2020-01-01" }) });
  assert.equal(await ask(1000), "");
  machine.write({ "memory/facts/new.md": note(`${TEA} again`) });
  assert.match(await ask(2000), /again/);
  machine.write({ "wiki/decisions/coffee.md": note("We drink coffee", { supersedes: "[[new]]" }) });
  assert.equal(await ask(2000), "");
  Deno.removeSync(`${machine.root}/wiki/decisions/coffee.md`);
  assert.match(await ask(2000), /again/);
  Deno.removeSync(`${machine.root}/memory/facts/new.md`);
  assert.equal(await ask(2000), "");
});

Deno.test("while another process holds the index, a changed note is left out and the others come", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA), "memory/facts/more.md": note(`${TEA}, they say`) });
  // The stats of a file that has only just changed are never taken for proof.
  await sleep(2_200);
  assert.match(await brain.session("one").prompt(TEA_PROMPT), /they say/);
  using other = new DatabaseSync(`${brain.brain.stateDir}/index.db`);
  other.exec("BEGIN IMMEDIATE");
  Deno.removeSync(`${brain.machine.root}/memory/facts/more.md`);
  assert.match(await brain.session("two").prompt(TEA_PROMPT), /degrees$/);
});

Deno.test("a start does not wait for another process that holds the index", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA) });
  await sleep(2_200);
  await brain.session("one").start();
  using other = new DatabaseSync(`${brain.brain.stateDir}/index.db`);
  other.exec("BEGIN IMMEDIATE");
  brain.machine.write({ "wiki/new.md": "Not indexed yet.\n" });
  const release = setTimeout(() => other.exec("ROLLBACK"), 5_000);
  const text = await brain.session("two").start();
  clearTimeout(release);
  assert.ok(other.isTransaction);
  assert.match(text, /kettle/);
});

Deno.test("a file brings its memories, by each client's way of naming it", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA, { files: ["src/*.ts"], scope: "project:shop" }) });
  const path = `${brain.project}/src/cart.ts`;
  const uses: [string, string, string, unknown][] = [
    ["claude-code", "PostToolUse", "Edit", { file_path: path }],
    ["codex", "PostToolUse", "Bash", { command: "sed -n 1,5p 'src/cart.ts'|head" }],
    ["codex", "PostToolUse", "apply_patch", { command: "*** Begin Patch\r\n*** Update File: src/cart.ts\r\n" }],
    ["gemini", "AfterTool", "read_file", { file_path: "src/cart.ts" }],
    ["copilot", "PostToolUse", "Read", JSON.stringify({ path })],
    ["opencode", "tool", "write", { filePath: path }],
  ];
  for (const [at, [client, name, tool, input]] of uses.entries()) {
    const event = { hook_event_name: name, session_id: `s${at}`, cwd: brain.project, tool_name: tool };
    assert.match(await brain.send(client, { ...event, tool_input: input }), /kettle/, `${client} ${tool}`);
  }
  assert.equal(await brain.session("other").tool("Read", "README.md"), "");
  const mention = { tool_name: "Bash", tool_input: { command: "echo src/none.ts" } };
  assert.equal(await brain.session("other", "codex").event("PostToolUse", mention), "");
});

Deno.test("a memory that is tied to a file that is gone says so", async () => {
  const files = ["src/old.ts", "src/*.ts", "cart.ts", "gone.ts", "lib/**"];
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA, { files, scope: "project:shop" }) });
  const remark = "(src/old.ts no longer exists; gone.ts no longer exists; lib/** no longer exists)";
  assert.ok((await brain.session("one").prompt(TEA_PROMPT)).endsWith(`${TEA} ${remark}`));
  assert.ok((await brain.session("two").start()).includes(remark));
  lay(brain.project, { "src/old.ts": "", "deep/gone.ts": "", "lib/a": "" });
  assert.ok((await brain.session("three").prompt(TEA_PROMPT)).endsWith(TEA));
});

Deno.test("a file outside the project that is still there is not said to be gone", async () => {
  await using brain = hookedBrain();
  const outside = `${brain.machine.home}/kettle.conf`.replace(/^\w:/, "");
  Deno.writeTextFileSync(`${brain.machine.home}/kettle.conf`, "");
  brain.machine.write({ [TEA_PATH]: note(TEA, { files: [outside], scope: "project:shop" }) });
  assert.match(await brain.session("one").prompt(TEA_PROMPT), /degrees$/);
});

Deno.test("a client with no event after a compaction gets the start text with its next prompt", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA) });
  const copilot = brain.session("one", "copilot");
  assert.match(await copilot.start("new"), /kettle/);
  assert.equal(await copilot.event("PreCompact"), "");
  assert.match(await copilot.prompt("go on"), /second brain[^]*kettle/);
  assert.equal(await copilot.prompt("go on"), "");

  const gemini = brain.session("one", "gemini");
  await gemini.start();
  await gemini.event("PreCompress", { trigger: "auto" });
  assert.equal(await gemini.event("BeforeAgent", { prompt: TEA_PROMPT }), "");
});

Deno.test("Cursor's documented events get its own replies", async () => {
  await using brain = hookedBrain({ [TEA_PATH]: note(TEA, { scope: "project:shop", files: ["src/cart.ts"] }) });
  const send = async (id: string, name: string, fields: object = {}) => {
    const event = { hook_event_name: name, conversation_id: id, workspace_roots: [brain.project], ...fields };
    return JSON.parse(await brain.send("cursor", event) || "null");
  };
  assert.match((await send("a", "sessionStart")).additional_context, /project:shop[^]*kettle/);
  assert.deepEqual(await send("a", "beforeSubmitPrompt", { prompt: "Mend the cart" }), { continue: true });
  assert.equal(await send("a", "afterFileEdit", { file_path: `${brain.project}/src/cart.ts` }), null);
  assert.equal(await send("a", "stop", { loop_count: 1 }), null);
  assert.match((await send("a", "stop", { loop_count: 0 })).followup_message, /remember/);
  assert.equal(await send("a", "preCompact"), null);
  assert.equal(await send("a", "sessionEnd"), null);
  const read = { tool_name: "Read", tool_input: { file_path: "src/cart.ts" } };
  assert.match((await send("b", "postToolUse", read)).additional_context, /kettle/);
  assert.match((await send("c", "sessionStart")).additional_context, /Mend the cart\n.*src\/cart\.ts/);
  assert.equal(brain.counts.syncs, 3);
});
