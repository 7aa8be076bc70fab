// The calls that `writeBrain` does not make: reads, refusals, and the other commands that run offline.
import { textAt } from "./json.ts";
import { McpClient } from "./mcp_client.ts";
import type { Recorder } from "./recorder.ts";
import { acmeToken, HIDDEN, LINT_RULE, SCANNER_RULE, SHOP, TEA } from "./write_brain.ts";

const COFFEE = "wiki/concepts/coffee.md";

/** Goes on from where `writeBrain` ends. */
export async function recordReplies(recorder: Recorder): Promise<void> {
  await recorder.agent("write, refused while paused", ["wiki/a.md", "Text"]);
  await recorder.agent("resume, refused to an agent");
  await recorder.user("resume");
  await recorder.user("mode, back to standard", ["standard"]);
  await callTools(recorder);
  await runReads(recorder);
  await runWrites(recorder);
  await runChecks(recorder);
  await runSetUp(recorder);
}

async function callTools(recorder: Recorder): Promise<void> {
  await using client = await McpClient.connect(recorder.machine);
  const call = recorder.tool.bind(recorder, client);
  await call("recall", { task: "descale, and staging on Sunday", scope: "project:shop" });
  await call("search", { query: "sencha" });
  await call("read", { path: TEA });
  await call("list", { limit: 1, types: ["rule"] });
  await call("list, open tasks", { open_tasks: true });
  await call("search, with operators", { query: "tag:drinks sencha -coffee" });
  await call("search, with a time", { query: "kettle in January 2026" });
  await call("list, as a table", { where: { status: { not: null } }, sort: "-status", properties: ["status"] });
  await call("list, counted", { count_by: "tags" });
  await call("list, tasks", { tasks: "open", where: { due: { lte: "2026-12-31" } } });
  await call("facts", { subject: "shop" });
  await call("graph", { node: TEA });
  await call("history", { path: TEA });
  const revision = await recorder.machine.git("rev-list", "-1", "HEAD", "--", TEA);
  await call("history, of a revision", { path: TEA, revision });
  await call("status");
  await call("lint", { rules: [LINT_RULE] });
  await call("write_page, dry run", { path: "wiki/a.md", content: "Text", dry_run: true });
  const similar = { type: "gotcha", content: "Staging is not wiped every Sunday", scope: "project:shop" };
  await call("remember, to resolve", similar);

  const consolidation_id = textAt(await call("consolidate, start"), "consolidation_id");
  const patch = { path: SHOP, old: "teapots", new: "cups", session_handle: consolidation_id };
  const patched = await call("patch_page, in a consolidation", patch);
  const finished = await call("consolidate, finish", { action: "finish", consolidation_id });
  const op = finished.op ?? patched.op;
  await call("undo, a consolidation", { op });

  await call("undo, refused twice", { op });
  await call("undo, refused for an idle session", { session: "s_00000000000000000000000000" });
  await call("read, refused for a missing note", { path: "wiki/missing.md" });
  await call("search, refused for an unknown argument", { query: "tea", no_such_argument: 1 });
  await call("search, refused for its size", { query: "tea ".repeat(100_000) });
  await call("write_page, refused for an existing note", { path: TEA, content: "Text" });
  await call("write_page, refused for its path", { path: "../a.md", content: "Text" });
  await call("write_page, refused for a secret", { path: "wiki/a.md", content: acmeToken() });
  const stale = { path: TEA, content: "Text", mode: "overwrite", content_hash: "0".repeat(32) };
  await call("write_page, refused for a stale hash", stale);
  await call("patch_page, refused for no match", { path: TEA, old: "espresso", new: "x" });
  await call("patch_page, refused for two matches", { path: TEA, old: "Steep", new: "x" });
}

async function runReads(recorder: Recorder): Promise<void> {
  const run = recorder.agent.bind(recorder);
  await Promise.all([
    run("recall", ["descale"]),
    run("search", ["sencha"]),
    run("read", [TEA]),
    run("list", ["wiki/concepts"]),
    run("facts", ["shop"]),
    run("graph", [TEA]),
  ]);
  await Promise.all([
    run("history", [TEA]),
    run("blame", [TEA]),
    run("status"),
    run("audit"),
    run("mode"),
    run("undo, list", ["--list"]),
  ]);
  await Promise.all([
    run("tasks"),
    run("tags"),
    run("daily", ["--date", "2026-01-31"]),
    run("recall, explained", ["descale", "--explain"]),
    run("read, refused for a hidden note", [HIDDEN]),
    recorder.user("memories", ["--list"]),
  ]);
  await Promise.all([
    run("ask, with no provider", ["sencha"]),
    run("llm status"),
    run("embeddings status"),
    run("read, refused for a missing note", ["wiki/missing.md"]),
    run("read, refused for an unknown flag", ["--no-such-flag"]),
    run("status, refused outside a brain", ["--brain", recorder.machine.home]),
  ]);
}

async function runWrites(recorder: Recorder): Promise<void> {
  const run = recorder.agent.bind(recorder);
  await run("edit_section", [COFFEE, "Grind", "Fine for espresso."]);
  await run("set_properties", [COFFEE, "--set", "status=done"]);
  await run("relate", ["--json-input", JSON.stringify({ from: COFFEE, type: "related_to", to: SHOP })]);
  await run("move", [COFFEE, "wiki/concepts/cafe.md"]);
  await run("undo");
  await run("handoff", ["--done", "Ground the beans", "--next", "Brew"]);
  await run("ingest", ["--title", "Roasts", "--content", "Dark roasts are oily."]);
  await run("forget, to confirm", [COFFEE]);
  await recorder.user("forget", [COFFEE, "--yes"]);
  await run("consolidate", ["material"]);
  await recorder.user("unhide", [HIDDEN]);
}

async function runChecks(recorder: Recorder): Promise<void> {
  const { machine } = recorder;
  const run = recorder.agent.bind(recorder);
  machine.write("queries.jsonl", JSON.stringify({ query: "sencha", expected: [TEA] }));
  machine.write("brain/leak.txt", acmeToken());
  await Promise.all([
    run("lint, with findings", ["--rule", LINT_RULE]),
    run("scan, with findings"),
    run("eval", ["../queries.jsonl"]),
    run("reindex"),
    run("doctor", ["--offline"]),
    run("sandbox"),
  ]);
  Deno.removeSync(`${machine.brain}/leak.txt`);
  await Promise.all([
    run("rules list", [LINT_RULE]),
    run("rules test", [LINT_RULE, SCANNER_RULE]),
    run("rules explain", [SCANNER_RULE]),
    run("export html", ["--out", "../graph.html"]),
    run("export canvas"),
  ]);
}

async function runSetUp(recorder: Recorder): Promise<void> {
  const run = recorder.agent.bind(recorder);
  await Promise.all([
    run("obsidian setup", ["--dry-run"]),
    run("install-client", ["cursor"]),
    run("install-skills", ["codex"]),
    run("schedule", ["status"]),
  ]);
  await Promise.all([
    recorder.user("upgrade", ["--dry-run"]),
    recorder.user("uninstall", ["--dry-run"]),
    recorder.user("llm policy"),
    recorder.user("llm off"),
    recorder.user("resolve"),
  ]);
}
