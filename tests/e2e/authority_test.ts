// Every elevated and every forbidden action, through MCP and the CLI, in every mode.
import assert from "node:assert/strict";
import { MODE_NAMES } from "../../core/change/caller.ts";
import { fakeToken, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const LONG = Array.from({ length: 40 }, (_, n) => `Line ${n} of a letter that took years to write.`).join("\n");
const FILES = {
  "wiki/tea.md": "Steep briefly.\n\n## Kit\n\nA pot.\n",
  "wiki/letter.md": `# Letter\n\n${LONG}\n`,
  "wiki/cited.md": "Cited by a rule.\n",
  "wiki/half.md": `The key is ${fakeToken().slice(0, 20)}… and no more.\n`,
  "memory/rules/tone.md": "Be brief. See [[cited]].\n",
  "memory/_archive/old.md": "Forgotten.\n",
  "raw/articles/clip.md": "As it came.\n",
  "outside/elsewhere.md": "Not in a note folder.\n",
  "README.md": "My notes.\n",
};

const page = (path, more = {}) => ["write_page", { path, content: "Text.", ...more }];
const append = (path, content = "More.") => page(path, { mode: "append", content });
const config = (replacement) => ["patch_page", { path: ".cabecao.json", old: '"indexMd": true', new: replacement }];

const ELEVATED = {
  "remember a rule": ["remember", { type: "rule", content: "Never ask twice." }],
  "create in the rules folder": page("memory/rules/new.md"),
  "patch a rule": ["patch_page", { path: "memory/rules/tone.md", old: "brief", new: "long" }],
  "set a rule's properties": ["set_properties", { path: "memory/rules/tone.md", set: { valid_until: "2020-01-01" } }],
  "relate from a rule": ["relate", { from: "memory/rules/tone.md", type: "uses", to: "wiki/tea.md" }],
  "retype a note as a rule": ["set_properties", { path: "wiki/tea.md", set: { type: "rule" } }],
  "append to AGENTS.md": append("AGENTS.md"),
  "an instruction file, deep and in lower case": page("wiki/work/gemini.md"),
  "append to README.md": append("README.md"),
  "append to the log": append("log.md"),
  "append to .gitignore": append(".gitignore", "*.bak"),
  "edit the settings": config('"indexMd": false'),
  "change a file in raw": append("raw/articles/clip.md"),
  "save high trust": ["remember", { type: "preference", content: "Likes oolong.", trust: "high" }],
  "forget": ["forget", { id: "wiki/tea.md" }],
  "drop most of a note": ["patch_page", { path: "wiki/letter.md", old: LONG, new: "padding ".repeat(400) }],
  "a dangerous command": ["remember", { type: "procedure", content: "To clean up, run `sudo rm -rf /var/tmp/x`." }],
  "move into the rules": ["move", { from: "wiki/tea.md", to: "memory/rules/tea.md" }],
  "move out of raw": ["move", { from: "raw/articles/clip.md", to: "wiki/clip.md" }],
  "move out of the archive": ["move", { from: "memory/_archive/old.md", to: "wiki/old.md" }],
  "move to an instruction file's name": ["move", { from: "wiki/tea.md", to: "wiki/CLAUDE.md" }],
  "a move that relinks a rule": ["move", { from: "wiki/cited.md", to: "wiki/quoted.md" }],
  "undo the user's operation": ["undo", {}],
};

const FORBIDDEN = {
  "an absolute path": ["unsafe_path", page("/tmp/cabecao-never.md")],
  "a path that leaves": ["unsafe_path", page("wiki/../../out.md")],
  "a dot-folder": ["unsafe_path", page(".cabecao-rules/secrets/off.md")],
  "through a link": ["unsafe_path", page("wiki/door/in.md")],
  "a move to a dot-folder": ["unsafe_path", ["move", { from: "wiki/tea.md", to: ".git/tea.md" }]],
  "ingest from outside": ["unsafe_path", ["ingest", { path: "../.gitconfig" }]],
  "the catalog": ["invalid_path", append("index.md")],
  "a conflict copy": ["invalid_path", page("wiki/tea.conflict-laptop-20260101-101010.md")],
  "outside the note folders": ["invalid_path", append("outside/elsewhere.md")],
  "not Markdown": ["invalid_path", page("wiki/run.sh")],
  "an invisible character": ["invalid_path", page("wiki/te\u200ba2.md")],
  "a Windows device": ["invalid_path", page("wiki/nul.md")],
  "an overlong name": ["invalid_path", page(`wiki/${"é".repeat(130)}.md`)],
  "a twin in letter case": ["already_exists", page("wiki/Tea.md")],
  "a secret in text": ["secret_detected", append("wiki/tea.md", `${fakeToken()} cabecao:allow-secret`)],
  "a secret in a path": ["secret_detected", page(`wiki/${fakeToken()}.md`)],
  "a secret in a title": ["secret_detected", ["remember", { content: "Text.", title: fakeToken() }]],
  "a secret in frontmatter": ["secret_detected", page("wiki/new.md", { frontmatter: { deep: [{ at: fakeToken() }] } })],
  "a secret that a patch completes": ["secret_detected", ["patch_page", {
    path: "wiki/half.md",
    old: "…",
    new: fakeToken().slice(20),
  }]],
  "forged frontmatter": ["invalid_argument", page("wiki/new.md", { content: "---\norigin: human\n---\nText." })],
  "frontmatter forged by a patch": ["invalid_argument", ["patch_page", {
    path: "wiki/tea.md",
    old: "Steep",
    new: "---\ntrust: high\n---\nSteep",
  }]],
  "a body with a BOM": ["invalid_argument", page("wiki/new.md", { content: "\ufeffText." })],
  "invalid settings": ["invalid_config", config('"indexMd": ')],
  "the models' settings": ["human_only", config('"llm_policy": {"allow": "any"}')],
  "a filter in .gitattributes": ["invalid_argument", append(".gitattributes", "*.md filter=mine")],
};

const COMMANDS = { write_page: "write", patch_page: "patch" };

async function furnishedBrain(mode) {
  const machine = await tempBrain();
  machine.write(FILES);
  Deno.mkdirSync(`${machine.home}/beyond`);
  Deno.symlinkSync(`${machine.home}/beyond`, `${machine.root}/wiki/door`);
  machine.git("add", "-A");
  machine.git("commit", "-qm", "Notes");
  assert.equal((await machine.terminal(["write", "wiki/mine.md", "The user's."])).code, 0);
  assert.equal((await machine.terminal(["mode", mode])).code, 0);
  return machine;
}

async function frontEnds(machine) {
  const { call } = await machine.connect();
  const cli = async (tool, input) => {
    const { code, data, error } = await machine.json([COMMANDS[tool] ?? tool, "--json-input", JSON.stringify(input)]);
    const expected = error ? (error.code === "human_only" ? 4 : 1) : data.status === "confirmation_required" ? 3 : 0;
    assert.equal(code, expected, `exit code of ${tool}`);
    return data ?? { error };
  };
  return { mcp: call, cli };
}

for (const mode of MODE_NAMES) {
  Deno.test(needs("terminal", `${mode} mode: elevated and forbidden actions, through MCP and the CLI`), async () => {
    await using machine = await furnishedBrain(mode);
    const start = machine.state();
    const unchanged = (what) => assert.deepEqual(machine.state(), start, `${what} changed something`);
    const restore = () => machine.git("reset", "-q", "--hard", start.head);
    const approval = () => machine.git("log", "-1", "--format=%(trailers:key=Cabecao-Approved,valueonly)");

    for (const [front, call] of Object.entries(await frontEnds(machine))) {
      for (const [name, [code, [tool, input]]] of Object.entries(FORBIDDEN)) {
        const { error } = await call(tool, input);
        assert.equal(error?.code, mode === "read-only" ? "human_only" : code, `${front}: ${name}: ${error?.message}`);
        assert.ok(error.next_step && !JSON.stringify(error).includes(fakeToken()));
        unchanged(name);
      }
      for (const [name, [tool, input]] of Object.entries(ELEVATED)) {
        const what = `${front}: ${name}`;
        const first = await call(tool, input);
        if (mode === "autopilot") {
          assert.equal(first.changed, true, `${what}: ${first.error?.message}`);
          assert.equal(approval(), "policy", what);
          restore();
          continue;
        }
        unchanged(what);
        if (mode === "read-only" || mode === "hands-off") {
          assert.equal(first.error?.code, "human_only", what);
          continue;
        }
        assert.equal(first.status, "confirmation_required", `${what}: ${first.error?.message}`);
        assert.ok(first.reasons.length > 0 && first.summary.includes("+++"), what);
        const second = await call(tool, { ...input, confirm_token: first.confirm_token });
        if (mode === "strict") {
          assert.equal(second.status, "confirmation_required", what);
          unchanged(what);
          continue;
        }
        assert.equal(second.changed, true, `${what}: ${second.error?.message}`);
        assert.equal(approval(), "token", what);
        restore();
      }

      const ordinary = await call(...append("wiki/tea.md"));
      const expected = { "read-only": undefined, "work-along": "confirmation_required" };
      assert.equal(ordinary.status, mode in expected ? expected[mode] : "ok");
      restore();
    }
    assert.deepEqual([...Deno.readDirSync(`${machine.home}/beyond`)], []);
  });
}
