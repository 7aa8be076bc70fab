// Walks the commands that are not tools: none may show an agent a word of a hidden note.
import assert from "node:assert/strict";
import { commandSpecs } from "../../cli/_specs.ts";
import { assertNoMarker, brainWithHiddenNotes, MARKER } from "../support/hidden.ts";
import { fakeToken, lay, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { ANA, INITIALIZE, registerApp, send, serveInProcess } from "../support/serve.ts";
import { asUser, tinyModel } from "../support/tiny_model.ts";

const PROMPT = "How long do I steep green tea, and at how many degrees?";
const HOOK_EVENTS = [
  { hook_event_name: "SessionStart", session_id: "a", source: "startup" },
  { hook_event_name: "UserPromptSubmit", session_id: "b", prompt: PROMPT },
];

/** The rest of the command line, for each command of its own that an agent may run. They run in the home folder. */
const CALLS: Record<string, string[]> = {
  ask: ["tea --show-context"],
  audit: [""],
  blame: ["kettle", ".cabecao.json", "log.md"],
  consolidate: ["material"],
  daily: ["", "--date 2024-01-01", "Some tea"],
  doctor: ["--offline"],
  "embeddings status": [""],
  eval: ["questions.jsonl"],
  "export canvas": ["--out graph.canvas --include-private"],
  "export html": ["--out graph.html --with-text", "--out all.html --with-text --include-private"],
  hook: ["claude-code"],
  import: ["memory --dry-run"],
  init: ["--dir brain --no-clients"],
  lint: ["--limit 0", "brain/wiki --limit 0", ". --format sarif"],
  recall: ["green tea --explain", "--hook"],
  reindex: ["--full"],
  resolve: [""],
  scan: ["--history", "brain/wiki", "."],
  sync: [""],
  tags: [""],
  tasks: ["--status all"],
  undo: ["--list"],
};
/** These open no note, or serve the tools, which the tests below and the operations' own cover. */
const READ_NO_NOTE =
  /^(completions|embeddings|export|install-\w+|llm( status)?|mcp.*|mode|obsidian.*|pause|rules.*|sandbox|schedule|serve.*)$/;

Deno.test(needs("terminal", "no command shows an agent a word of a hidden note"), async () => {
  const ownCommands = commandSpecs.filter(({ source, userOnly }) => "module" in source && !userOnly);
  const names = ownCommands.map(({ name }) => name).filter((name) => !READ_NO_NOTE.test(name));
  assert.deepEqual(Object.keys(CALLS).sort(), names.sort(), "Give each command its calls.");

  await using test = await brainWithHiddenNotes();
  const { machine } = test;
  machine.env.CABECAO_BRAIN = machine.root;
  lay(machine.home, { "questions.jsonl": JSON.stringify({ query: "tea", expected: "wiki/none.md" }) });
  machine.write({ [`wiki/${MARKER} journal/key.md`]: fakeToken() });
  machine.git("add", "-A");
  machine.git("commit", "-qm", "A key");

  const printed = new Map<string, string>();
  for (const [name, calls] of Object.entries(CALLS)) {
    const inputs = name === "hook" ? HOOK_EVENTS.map((event) => JSON.stringify(event)) : [""];
    for (const line of calls.map((rest) => `${name} ${rest}`.trim())) {
      for (const input of inputs) {
        const { code, stdout, stderr } = await machine.run(line.split(" "), { input });
        assert.ok(code !== 2 && !/\((internal|unsafe_path)\)/.test(stderr), `${line}: ${stderr}`);
        assertNoMarker(stdout + stderr, line);
        printed.set(line, stdout);
      }
    }
  }
  for (const name of ["graph.canvas", "graph.html", "all.html"]) {
    const exported = Deno.readTextFileSync(`${machine.home}/${name}`);
    assertNoMarker(exported, name);
    assert.match(exported, /kettle/);
  }
  assert.match(printed.get("hook claude-code")!, /Steep green tea/);
  assert.match(printed.get("scan --history")!, /\(hidden from agents\).*github-token/);
  assert.match(printed.get("lint brain/wiki --limit 0")!, /nowhere/);

  const copied = await machine.json(["write", "wiki/copy.md", "--file", `brain/wiki/tea-${MARKER}.md`]);
  assert.equal(copied.error.code, "not_found");
  const intruding = await machine.json(["export", "html", "--out", `brain/wiki/${MARKER} journal/graph.html`]);
  assert.equal(intruding.error.code, "human_only");
  for (const command of ["hide", "unhide"]) {
    assert.equal((await machine.json([command, "--private"])).error.code, "human_only");
  }

  // The user's own export may hold everything, and is then hidden itself.
  await asUser(machine, ["export", "canvas", "--include-private"]);
  assert.match(machine.read("cabecao-graph.canvas"), new RegExp(MARKER));
  assert.equal((await machine.json(["read", "cabecao-graph.canvas"])).error.code, "not_found");
  assert.match((await machine.terminal(["audit"])).screen, new RegExp(MARKER));
});

Deno.test(
  needs("terminal", "running servers forget a note at once when it is hidden, by meaning too, and find it again"),
  async () => {
    const path = `wiki/${MARKER}.md`;
    await using machine = await tempBrain({
      [path]: "---\nprivate: true\n---\nThe automobile stalled.\n",
      "wiki/garage.md": "The automobile is in the garage.\n",
    });
    const { data } = await machine.json(["doctor", "--offline"]);
    const finding = data.checks.find(({ name }: { name: string }) => name === "hiding");
    assert.match(`${finding.message} ${finding.fix}`, /can read 1 private note.*cabecao hide --private/);
    const { stdout } = await machine.run(["init", "--dir", machine.root, "--no-clients"]);
    assert.match(stdout, /can read 1 private note.*cabecao hide --private/);

    await asUser(machine, ["embeddings", "on", tinyModel(`${machine.home}/model`)]);
    const server = await machine.connect();
    const found = async (): Promise<string[]> => {
      const { hits } = await server.ok("search", { query: "my car" });
      return hits.map((hit: { path: string }) => hit.path).sort();
    };
    assert.deepEqual(await found(), ["wiki/garage.md", path]);

    const hidden = await asUser(machine, ["hide", "--private", "--tag", "#health"]);
    assert.deepEqual([hidden.data.notes, hidden.data.entries.length], [1, 2]);
    assert.deepEqual(await found(), ["wiki/garage.md"]);
    assertNoMarker(await server.client.readResource({ uri: "cabecao://index" }), "The index resource");
    await assert.rejects(server.client.readResource({ uri: `cabecao://page/${path}` }), /not_found/);

    await using remote = serveInProcess(machine, {
      users: [{ name: "ana", password: "env:ANA_LOGIN", brains: ["brain"] }],
    });
    const { access_token: token } = await (await registerApp(remote.origin)).signIn(ANA);
    const opened = await send(`${remote.origin}/mcp`, { json: INITIALIZE, token });
    const headers = { "mcp-session-id": opened.headers.get("mcp-session-id") };
    const json = { jsonrpc: "2.0", id: 2, method: "tools/call", params: { name: "list", arguments: {} } };
    const listed = JSON.stringify(await send(`${remote.origin}/mcp`, { json, token, headers }));
    assert.match(listed, /garage/);
    assertNoMarker(listed, "serve");

    machine.write({ "wiki/garage.md": "The automobile is in the garage. #health\n" });
    assert.deepEqual(await found(), []);
    await asUser(machine, ["unhide", "--private"]);
    assert.deepEqual(await found(), [path]);
  },
);
