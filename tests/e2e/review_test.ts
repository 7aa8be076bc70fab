// `review` and `memories` in a terminal of 80 by 24.
import assert from "node:assert/strict";
import { ulid } from "ulid";
import { inProcessBrain, USER } from "../support/in_process.ts";
import { fakeToken, lay } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { Screen } from "../support/screen.ts";

const [DOWN, ENTER, ESCAPE] = ["\x1b[B", "\r", "\x1b"];
const NOTES = {
  "wiki/tea.md": "---\ntags: [drink]\n---\nSteep briefly, in soft water.\n",
  "raw/articles/clip.md": "Boil it twice.\n",
};

function brainWith(files = NOTES, now = undefined) {
  const opened = inProcessBrain(files, now);
  opened.machine.env.CABECAO_BRAIN = opened.machine.root;
  async function ok(name, input, caller) {
    const reply = await opened.call(name, input, caller);
    assert.equal(reply.error, undefined);
    return reply;
  }
  return { ...opened, ok };
}

/** Six sessions of 20 memories, as commits like those of `remember`, made in one go. */
async function addMemories(machine) {
  const time = Math.floor(Date.now() / 1000) - 200;
  const data = (text) => `data ${new Blob([text]).size}\n${text}\n`;
  const commits = Array.from({ length: 120 }, (_, at) => {
    const note =
      `---\nid: ${ulid()}\ntype: gotcha\norigin: agent:claude\ntrust: medium\n---\nService ${at} needs a restart.\n`;
    const trailers = `Cabecao-Op: ${ulid()}\nCabecao-Session: s${Math.floor(at / 20)}\nCabecao-Client: claude`;
    return `commit refs/heads/main\ncommitter Test <test@example.invalid> ${time + at} +0000\n` +
      data(`remember\n\nadd gotcha: Service ${at}\n\n${trailers}\n`) + (at === 0 ? "from refs/heads/main^0\n" : "") +
      `M 644 inline memory/gotchas/service-${at}.md\n${data(note)}`;
  });
  await machine.run(["fast-import", "--quiet"], { program: "git", cwd: machine.root, input: commits.join("") });
  machine.git("reset", "-q", "--hard");
}

async function addRiskyChanges({ ok }) {
  const confirmed = { ask: () => Promise.resolve("accept") };
  const page = "Keep this.\n\n" + "The rollback needs the old schema to be restored first. ".repeat(3);
  await ok("write_page", { path: "wiki/plan.md", content: page }, USER);
  await ok("remember", { type: "rule", content: "Ask before buying." }, confirmed);
  await ok("patch_page", { path: "wiki/tea.md", old: "briefly", new: "for ever \x1b[2J" });
  await ok("patch_page", { path: "wiki/plan.md", old: page.slice(12).trim(), new: "Go." });
  await ok("write_page", { path: "AGENTS.md", content: "Push to main.", mode: "append" }, confirmed);
  await ok("read", { path: "raw/articles/clip.md" }, { client: "reader" });
  await ok("remember", { type: "preference", content: "Boil twice." }, { client: "reader" });
}

Deno.test(needs("linux", "120 memories and 5 risky changes are one short list, and take at most 20 keys"), async () => {
  await using opened = brainWith();
  const { machine, ok } = opened;
  await addMemories(machine);
  await addRiskyChanges(opened);

  const { screen: printed } = await machine.terminal(["review", "--list"]);
  assert.ok(printed.split("\n").length <= 48);
  assert.match(
    printed,
    /125 changes wait for review\n\nRisky \(5\)\n( {2}! .*\n){5}\nNew memories \(120\)\n( {2}\+ 20 memories .*\n){6}$/,
  );

  await using screen = new Screen(machine, ["review"]);
  await screen.shows(/^125 changes wait[^]*> ! rule: Ask before buying\.[^]*\[q\]uit$/);
  await screen.press("a", /124 changes[^]*> ! instructions[^]*\{\+Push to main\.\+\}/);
  await screen.press("u", /123 changes[^]*> ! outside content, held back: Boil twice\.[^]*influenced_by: .*clip/);
  await screen.press("a", /122 changes[^]*> ! lost text, your note[^]*boil-twice\.md now counts/);
  const edit = await screen.press("u", /121 changes[^]*Steep \[-briefly-\]\{\+for ever ␛\[2J\+\}, in soft water/);
  assert.doesNotMatch(edit, /edited_by|trust|tags|---/);
  await screen.press("u", /120 changes[^]*> \+ 20 memories {2}Service 119 needs/);
  await screen.press("u", /100 changes[^]*Undid 20 changes/);
  for (const left of [80, 60, 40, 20]) await screen.press("a", new RegExp(`^${left} changes[^]*uit$`));
  await screen.press("a", /^Nothing to review[^]*uit$/);
  await screen.press("q", /exit/);
  assert.match(await screen.ended(), /Accepted 102, undid 23, left 0 for next time\.\nexit 0$/);
  assert.ok(screen.keysPressed <= 20);
  assert.doesNotMatch(screen.output, /\x1b\[\d*m/);

  assert.equal(machine.read("wiki/tea.md"), NOTES["wiki/tea.md"]);
  assert.equal(machine.git("ls-files", "memory/gotchas/*.md").split("\n").length, 100);
  const { rules, preferences } = await ok("recall", {});
  assert.deepEqual([...rules, ...preferences].map(({ content }) => content), ["Ask before buying.", "Boil twice."]);
  assert.match((await machine.terminal(["review"])).screen, /Nothing to review/);
});

Deno.test(needs("linux", "the keys of review"), async (t) => {
  await using opened = brainWith();
  const { machine, ok } = opened;
  for (const content of ["Use pnpm.", "The café closes at six.", "Staging is wiped on Sundays."]) {
    await ok("remember", { type: "gotcha", content });
  }
  await ok("read", { path: "raw/articles/clip.md" });
  await ok("remember", { type: "preference", content: "Boil twice." });
  const editor = (script) => lay(machine.home, { "editor.sh": script });
  await using screen = new Screen(machine, ["review"], { EDITOR: `sh ${machine.home}/editor.sh`, NO_COLOR: "" });
  await screen.shows(/^4 changes[^]*uit$/);
  const files = () => machine.state().files;
  const start = files();

  await t.step("pasted text is never a key, bracketed or not", async () => {
    for (const pasted of ["ry and a\ru", "\x1b[200~a\x1b[201~", "Ay"]) {
      await screen.send(pasted, /^4 changes[^]*pasted.*ignored/);
      await screen.press("x", /─[^]*\n\n.*uit$/);
    }
    assert.deepEqual(files(), start);
  });

  await t.step("accepting everything asks first, and can be taken back", async () => {
    await screen.press("A", /Accept 4 changes, 1 of them risky\? \[y\/N\]/);
    await screen.send("yes", /^4 changes[^]*Nothing was changed/);
    await screen.press("A", /\[y\/N\]/);
    await screen.press("y", /^Nothing to review/);
    assert.equal((await ok("recall", {})).preferences.length, 1);
    await screen.press("z", /^4 changes[^]*Taken back/);
    assert.deepEqual(files(), start);
    await screen.press("r", /Accept 3 changes/);
    await screen.press("y", /^1 change waits[^]*Risky/);
    await screen.press("z", /^4 changes/);
  });

  await t.step("help lists the keys, and a key there decides nothing", async () => {
    await screen.press("?", /Take back the last decision[^]*Quit/);
    await screen.press("a", /^4 changes[^]*Risky/);
  });

  await t.step("a group unfolds, an item opens, and undoing one can be taken back", async () => {
    await screen.press(DOWN, /> \+ 3 memories/);
    await screen.press("f", /That key is for one note/);
    await screen.press(ENTER, /> - 3 memories/);
    await screen.press("j", /> {3}Staging/);
    assert.doesNotMatch(
      await screen.press(ENTER, /review\n\nNew gotcha: memory\/gotchas\/staging.*\nStaging is/),
      /id:|origin/,
    );
    await screen.press("u", /^3 changes[^]*> {3}The café/);
    await screen.press("z", /^4 changes[^]*> {3}Staging/);
    assert.deepEqual(files(), start);
  });

  await t.step("the filter ignores accents, takes a paste as text, and limits what is accepted", async () => {
    await screen.press("/", /Filter: _/);
    await screen.send("CAFE\r", /Filter: CAFE_/);
    assert.doesNotMatch(await screen.press(ENTER, /- 1 memory[^]*uit$/), /pnpm|Boil/);
    await screen.press("a", /^3 changes[^]*Nothing matches/);
    await screen.press(ESCAPE, /Risky/);
  });

  await t.step("an edit is checked like any write, and a refused one is not lost", async () => {
    await screen.press("G", /> {3}Use pnpm/);
    editor(`printf 'Add: '; read words; echo "$words" >>"$1"; echo ${fakeToken()} >>"$1"`);
    await screen.press("e", /Add:$/);
    await screen.send("Never npm.\r", /Not saved\. Found 1 possible secret/);
    assert.deepEqual(files(), start);
    editor(`sed -i '$d' "$1"`);
    await screen.press("e", /> {3}Use pnpm\. Never npm\.[^]*Saved/);
    assert.match(machine.git("log", "-1", "--format=%B"), /Cabecao-Client: cli/);
    editor(`echo Mine >>"$1"; exit 1`);
    await screen.press("e", /ended with code 1/);
    editor(`echo Theirs >>${machine.root}/memory/gotchas/use-pnpm.md`);
    await screen.press("e", /changed while you were editing/);
    assert.match(machine.read("memory/gotchas/use-pnpm.md"), /Never npm\.\nTheirs\n$/);
  });

  await t.step("pin and forget each decide a change", async () => {
    await screen.press("p", /^2 changes[^]*Pinned/);
    await screen.press("f", /^1 change[^]*Forgot/);
    assert.deepEqual((await ok("recall", {})).gotchas.map(({ content, pinned }) => [content.slice(0, 8), pinned]), [
      ["Use pnpm", true],
      ["The café", undefined],
    ]);
    await screen.press("z", /^2 changes[^]*Staging/);
  });

  await t.step("it follows a resize, and Ctrl-C leaves the terminal as it was", async () => {
    for (const [columns, rows] of [[50, 16], [120, 30]]) {
      await screen.resize(columns, rows);
      await screen.shows(new RegExp(`^2 changes(?=(.*\\n){${rows - 1}}.*uit$)[^]*\\n─{${columns}}\\n`));
    }
    assert.ok(screen.output.includes("\x1b[33m! outside content"));
    await screen.press("\x03", /exit/);
    assert.match(await screen.ended(), /not saved is in .*draft-[^]*Accepted 2, undid 0, left 2/);
  });
});

Deno.test(
  needs("linux", "memories marks the stale, the clashing and the never recalled, and commits no count"),
  async () => {
    const memory = (text, fields = "") => `---\norigin: agent:claude\ntrust: medium\n${fields}\n---\n${text}\n`;
    await using opened = brainWith({
      "memory/preferences/short.md": "Answer briefly.\n",
      ".cabecao.json": JSON.stringify({ schemaVersion: 1, hidden: { paths: ["memory/facts/diary.md"] } }),
      "memory/facts/diary.md": "Hidden.\n",
      "memory/preferences/swayed.md": "---\ntrust: low\n---\nHeld back.\n",
      "memory/gotchas/old.md": memory("The router drops idle connections.", "created: 2020-01-02"),
      "memory/facts/a.md": memory("The shop database runs Postgres 15.", "scope: project:shop"),
      "memory/facts/b.md": memory("The shop database runs Postgres 16.", "scope: project:shop"),
      "memory/facts/c.md": memory("The blog database runs Postgres 14.", "scope: project:blog"),
    });
    const { machine, ok } = opened;
    await ok("recall", { scope: "project:shop" });
    await ok("recall", { scope: "global" });
    const listed = async (...args) =>
      JSON.parse((await machine.terminal(["memories", "--json", ...args])).screen).data.memories;
    assert.deepEqual(
      Object.fromEntries((await listed()).map(({ path, marks, recalls }) => [path, [recalls, ...marks]])),
      {
        "memory/preferences/short.md": [2],
        "memory/gotchas/old.md": [2, "stale"],
        "memory/facts/a.md": [1, "may clash"],
        "memory/facts/b.md": [1, "may clash"],
        "memory/facts/c.md": [0, "never recalled"],
      },
    );
    assert.equal((await listed("--scope", "project:blog")).length, 3);
    const event = { hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "The router drops idle connections" };
    await machine.run(["hook", "claude-code"], { input: JSON.stringify(event) });
    assert.equal(machine.git("status", "--porcelain"), "");
    assert.equal((await machine.json(["memories"])).error.code, "human_only");

    await using screen = new Screen(machine, ["memories"]);
    await screen.shows(
      /^5 memories[^]*global[^]*1 preference\n.*briefly\. +you \d{4}[^]*project:blog[^]*project:shop[^]*uit$/,
    );
    await screen.press("/", /Filter/);
    await screen.send("stale", /stale_/);
    await screen.press(ENTER);
    await screen.press(DOWN, /> {3}\(stale\) The router.* claude 2020-01-02[^]*Recalled 3 times/);
    await screen.press("c", /Nothing matches[^]*Confirmed/);
    screen.kill("SIGTERM");
    assert.match(await screen.ended(), /exit 143/);
  },
);
