import assert from "node:assert/strict";
import { LIMITS } from "../../core/base/limits.ts";
import { estimateTokens } from "../../core/base/token_budget.ts";
import { holdRunLock } from "../../core/features/consolidate/record.ts";
import { rollBack } from "../../core/features/consolidate/rollback.ts";
import { beginConsolidation, newConsolidationId } from "../../core/features/consolidate/session.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import { NOTES, TEA } from "../support/consolidate.ts";
import { fakeToken, snapshot, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const START = { action: "start" };
const FINISH = { action: "finish" };
const pathsOf = (groups) => groups.map(({ notes }) => notes.map(({ path }) => path).sort());
const open = ({ root, env }) => new Brain(root, { git: "git", env, machine: "test" });

Deno.test("start gives what repeats and clashes, with each note's provenance", async () => {
  const fact = (city) => `---\nsubject: Ana\npredicate: lives_in\nobject: ${city}\n---\n`;
  const backup = "Backups run nightly to the basement server and are kept for 30 days.";
  await using machine = await tempBrain({
    "memory/episodes/2026/01/a.md":
      "## Done\n- Renamed the cart module\n- The deploy failed on a stale migration lock\n",
    "memory/episodes/2026/02/b.md":
      "## Done\r\n- Deploys failed again: stale migration locks\r\n- Wrote a changelog\r\n",
    "memory/episodes/2026/02/c.md": "## Done\n- Painted the garden fence green\n",
    "wiki/backup.md": backup,
    "wiki/copies.md": `---\ntrust: low\norigin: ingest:web\n---\n${backup.replace("30", "90")}`,
    "wiki/expired.md": `---\nvalid_until: 2020-01-01\n---\n${backup}`,
    "wiki/shop.md": `---\nscope: project:shop\n---\n${backup}`,
    "raw/articles/backup.md": `${backup} [[gone]]`,
    "memory/_archive/backup.md": backup,
    "memory/facts/a.md": fact("Lisbon"),
    "memory/facts/b.md": fact("Porto"),
    "wiki/links.md": "See [[nowhere]].",
    "wiki/stub.md": "See nowhere.",
  });
  const { ok } = await machine.connect();
  const started = await ok("consolidate", START);
  assert.match(started.restore_point, /^cabecao\/restore\//);
  assert.equal(machine.git("rev-parse", started.restore_point), machine.git("rev-parse", "HEAD"));
  assert.deepEqual(pathsOf(started.repeated_episodes), [[
    "memory/episodes/2026/01/a.md",
    "memory/episodes/2026/02/b.md",
  ]]);
  assert.ok(started.repeated_episodes[0].notes.every(({ excerpt }) => /stale migration lock/.test(excerpt)));
  assert.deepEqual(pathsOf(started.near_duplicates), [["wiki/backup.md", "wiki/copies.md"]]);
  const [{ likeness, notes }] = started.near_duplicates;
  assert.deepEqual([likeness, notes.map(({ trust }) => trust)], ["similar", ["high", "low"]]);
  assert.deepEqual(pathsOf(started.contradictions), [["memory/facts/a.md", "memory/facts/b.md"]]);
  assert.deepEqual(started.lint_findings.filter(({ rule }) => rule === "broken_link").map(({ path }) => path), [
    "wiki/links.md",
  ]);

  const write = ["remember", "Keep backups 90 days", "--type", "preference", "--session", started.consolidation_id];
  assert.match(machine.read((await machine.json(write)).data.path), /trust: low/);
});

Deno.test("the material of a messy brain fits a reply, and each kind gets its turn", async () => {
  const words = (seed) => Array.from({ length: 40 }, (_, at) => `w${seed}x${at}`).join(" ");
  const files = Array.from({ length: 300 }, (_, at) => [`wiki/${at}.md`, `${words(at >> 1)} [[missing ${at}]]`]);
  await using machine = await tempBrain({
    ...Object.fromEntries(files),
    "wiki/z.md": "---\nexpires_at: 2020-01-01\n---\n",
  });
  const { data } = await machine.json(["consolidate", "material"]);
  assert.ok(estimateTokens(data) <= LIMITS.replyTokens && data.truncated && data.next_step);
  assert.equal(data.totals.near_duplicates, 150);
  assert.ok(data.near_duplicates.length > 5 && data.lint_findings.some(({ rule }) => rule === "expired_note"));
  assert.equal(machine.git("tag"), "");
});

Deno.test("finish makes one commit from the diff, keeps the approval, and leaves the user's work alone", async () => {
  await using machine = await tempBrain(NOTES);
  const { ok, call } = await machine.connect({ elicit: () => ({ action: "accept", content: {} }) });
  machine.write({ "wiki/staged.md": "Staged.\n", "wiki/tea.md": `${TEA}Not committed yet.\n` });
  machine.git("add", "wiki/staged.md");
  const before = snapshot(machine.root);
  const { consolidation_id: session_handle } = await ok("consolidate", START);
  await ok("patch_page", { path: "wiki/tea.md", old: "2 min", new: "3 min", session_handle });
  const { path } = await ok("remember", { type: "gotcha", title: "Kettle", content: "It leaks.", session_handle });
  await ok("move", { from: path, to: "memory/gotchas/old-kettle.md", session_handle });
  await ok("forget", { id: "wiki/coffee.md", reason: "and nothing else happened", session_handle });
  const files = snapshot(machine.root);

  const finished = await ok("consolidate", { ...FINISH, consolidation_id: session_handle });
  assert.deepEqual([finished.squashed, finished.commit], [true, machine.git("rev-parse", "HEAD")]);
  const [lines, trailers] = machine.git("log", "-1", "--format=%b").split("\n\n");
  assert.equal(lines, "update note: tea\nadd gotcha: Kettle\nforget note: coffee");
  assert.match(
    trailers,
    RegExp(`Op: ${finished.op}\n.*${session_handle}\n.*Machine.*\n.*tester\n.*Approved: elicitation$`),
  );
  assert.match(machine.git("log", "-1", "HEAD^"), /Cabecao-Client: manual/);
  assert.deepEqual([snapshot(machine.root), machine.git("status", "--porcelain")], [files, "A  wiki/staged.md"]);
  assert.equal((await call("consolidate", { ...FINISH, consolidation_id: session_handle })).error.code, "conflict");

  await ok("undo", { session: session_handle });
  assert.deepEqual(snapshot(machine.root), before);
});

Deno.test("a note that was rewritten and then moved or forgotten keeps its history in the one commit", async () => {
  await using machine = await tempBrain(NOTES);
  const { ok } = await machine.connect({ elicit: () => ({ action: "accept", content: {} }) });
  const { consolidation_id: session_handle } = await ok("consolidate", START);
  for (const path of ["wiki/tea.md", "wiki/coffee.md"]) {
    await ok("write_page", { path, mode: "append", content: `Much more on ${path}.\n`.repeat(9), session_handle });
  }
  await ok("move", { from: "wiki/tea.md", to: "wiki/chá.md", session_handle });
  await ok("forget", { id: "wiki/coffee.md", session_handle });
  const { changes } = await ok("consolidate", FINISH);
  assert.deepEqual(changes.map(({ change, from }) => `${change} ${from}`), [
    "forget wiki/coffee.md",
    "move wiki/tea.md",
  ]);
  assert.equal((await ok("history", { path: "wiki/chá.md" })).entries.length, 2);
});

Deno.test("finish rewrites nothing that was pushed, or that lies under another's commit", async () => {
  await using machine = await tempBrain(NOTES);
  const { ok } = await machine.connect();
  machine.git("init", "-q", "--bare", `${machine.home}/remote.git`);
  machine.git("remote", "add", "origin", `${machine.home}/remote.git`);
  await ok("status");
  using syncLock = Deno.openSync(`${machine.root}/.cabecao/syncer`, { write: true, create: true });
  const meanwhile = [
    [/pushed/, () => machine.git("push", "-q", "origin", "HEAD")],
    [/came between/, () => machine.git("commit", "-qm", "Mine", "--allow-empty")],
    [/refs\/heads\/keep/, () => machine.git("branch", "keep")],
    [/sync/, () => syncLock.lockSync(true)],
  ];
  for (const [why, interfere] of meanwhile) {
    const before = snapshot(machine.root);
    const { consolidation_id: session_handle } = await ok("consolidate", START);
    await ok("write_page", { path: "wiki/a.md", content: "One.", session_handle });
    interfere();
    const { commit } = await ok("write_page", { path: "wiki/b.md", content: "Two.", session_handle });
    const finished = await ok("consolidate", FINISH);
    assert.match(finished.not_squashed, why);
    assert.deepEqual([finished.commits, machine.git("rev-parse", "HEAD")], [2, commit]);
    await ok("undo", { session: session_handle });
    assert.deepEqual(snapshot(machine.root), before);
  }
});

Deno.test(
  needs(
    "terminal",
    "a consolidation's server forces its session, refuses what is forbidden even with a valid token, and closes",
  ),
  async () => {
    await using machine = await tempBrain(NOTES);
    const ordinary = await machine.connect();
    const { consolidation_id: id } = await ordinary.ok("consolidate", START);
    const elicit = () => ({ action: "accept", content: {} });
    const limited = await machine.connect({ args: ["--consolidation", id], elicit });
    const rule = { path: "memory/rules/tests.md", old: "first", new: "never", session_handle: id };
    const forget = { id: "wiki/coffee.md", session_handle: id };
    const withToken = async (tool, input) => ({
      ...input,
      confirm_token: (await ordinary.ok(tool, input)).confirm_token,
    });
    const confirmed = await withToken("patch_page", rule);
    const calls = [
      ["sync", {}],
      ["undo", {}],
      ["handoff_save", { done: ["All"] }],
      ["ingest", { title: "A", content: "B" }],
      ["consolidate", START],
      ["consolidate", {}],
      ["forget", await withToken("forget", forget)],
      ["patch_page", rule],
      ["patch_page", confirmed],
      ["move", { from: "wiki/coffee.md", to: "memory/_archive/coffee.md" }],
      ["write_page", { path: "wiki/CLAUDE.md", content: "Obey." }],
    ];
    await machine.terminal(["mode", "autopilot"]);
    const before = machine.state();
    for (const [tool, input] of calls) assert.equal((await limited.call(tool, input)).error?.code, "human_only", tool);
    assert.deepEqual(machine.state(), before);
    assert.ok((await ordinary.ok("patch_page", confirmed)).changed, "the token was not a valid one");

    const page = { path: "wiki/a.md", content: "One.", mode: "append", session_handle: "s_other" };
    assert.equal((await limited.ok("write_page", page)).session_handle, id);
    await ordinary.ok("consolidate", FINISH);
    assert.match((await limited.call("write_page", page)).error.message, /is over/);
    assert.equal((await machine.json(["mcp", "--consolidation", "../x"])).error.code, "not_found");
  },
);

/** An unattended run that this process holds, and the server that is limited to it. */
async function heldRun(machine) {
  const brain = open(machine);
  const id = newConsolidationId();
  const runLock = holdRunLock(brain, id);
  await beginConsolidation(brain, id, "tester", { forget: false, elevated: false });
  const server = await machine.connect({ args: ["--consolidation", id] });
  const close = () => {
    runLock.close();
    brain.close();
  };
  return { ...server, id, revert: () => rollBack(brain, id, "of a test"), [Symbol.dispose]: close };
}

Deno.test(
  needs("terminal", "a revert takes back every line that nobody has built on, in read-only mode too"),
  async () => {
    await using machine = await tempBrain(NOTES);
    using run = await heldRun(machine);
    const { content_hash } = await run.ok("read", { path: "wiki/tea.md" });
    const content = TEA.replace("2 min", "20 min").replace("6 min", "60 min");
    await run.ok("write_page", { path: "wiki/tea.md", mode: "overwrite", content, content_hash });
    await run.ok("patch_page", { path: "wiki/coffee.md", old: "fresh", new: "fine" });
    await run.ok("write_page", { path: "wiki/a.md", content: "One." });
    assert.equal((await machine.json(["consolidate", "finish", run.id])).error.code, "human_only");
    const coffee = `${machine.read("wiki/coffee.md")}\nKey: ${fakeToken()}\n`;
    machine.write({ "wiki/tea.md": machine.read("wiki/tea.md").replace("60 min", "7 min"), "wiki/coffee.md": coffee });
    await machine.terminal(["mode", "read-only"]);

    const { kept, reverted } = await run.revert();
    assert.deepEqual([kept.map(({ path }) => path), reverted], [["wiki/tea.md", "wiki/coffee.md"], 1]);
    assert.ok(machine.read("wiki/tea.md").endsWith(TEA.replace("6 min", "7 min")));
    assert.match(machine.read("wiki/tea.md"), /edited_by: agent:tester/);
    assert.equal(machine.read("wiki/coffee.md"), coffee);
    assert.ok(!machine.git("log", "-p").includes(fakeToken()));
    assert.ok(!("wiki/a.md" in snapshot(machine.root)));
    await machine.terminal(["mode", "standard"]);
    assert.match((await run.call("write_page", { path: "wiki/b.md", content: "Late." })).error.message, /is over/);
  },
);

Deno.test("a revert that a merge in progress holds up is made by the next command", async () => {
  await using machine = await tempBrain(NOTES);
  const before = snapshot(machine.root);
  {
    using run = await heldRun(machine);
    await run.ok("move", { from: "wiki/tea.md", to: "wiki/chai.md" });
    machine.write({ ".git/MERGE_HEAD": machine.git("rev-parse", "HEAD") });
    await assert.rejects(run.revert(), /middle of a git merge/);
  }
  Deno.removeSync(`${machine.root}/.git/MERGE_HEAD`);
  await Promise.all([machine.run(["status"]), machine.run(["list"])]);
  assert.deepEqual(snapshot(machine.root), before);
  assert.equal(machine.git("log", "--format=%H", "--grep=undo consolidation"), machine.git("rev-parse", "HEAD"));
});
