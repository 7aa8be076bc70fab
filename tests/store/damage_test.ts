// Damage to this machine's databases, and states of the repository that could be misread.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { withDatabase } from "../../core/base/database.ts";
import { statOf } from "../../core/base/files.ts";
import { normalizeText } from "../../core/base/text.ts";
import { checkDatabases } from "../../core/setup/doctor/_databases.ts";
import { blame } from "../../core/store/history/blame.ts";
import { remedyFor } from "../../core/store/index/_damage.ts";
import { Database } from "../../core/store/index/_database.ts";
import { inProcessBrain, USER } from "../support/in_process.ts";
import { Fleet } from "../support/sync.ts";

const PAGE_BYTES = 4_096;

Deno.test("a damaged ledger is named by doctor, and mended by the write that meets it", async () => {
  await using vault = inProcessBrain();
  const { brain, call } = vault;
  await call("ingest", { title: "T", content: "C" });
  assert.deepEqual(checkDatabases(brain.root), []);
  const file = `${brain.stateDir}/ledger.db`;
  Deno.writeFileSync(file, Deno.readFileSync(file).fill(0xa5, PAGE_BYTES));
  assert.match(checkDatabases(brain.root)[0].message, /ledger\.db is damaged/);
  assert.equal((await call("write_page", { path: "wiki/a.md", content: "A" })).changed, true);
  assert.deepEqual(checkDatabases(brain.root), []);
});

Deno.test("a damaged history is named by the call that meets it, and whole at the next", async () => {
  await using vault = inProcessBrain();
  await vault.call("history");
  using other = new DatabaseSync(`${vault.brain.stateDir}/history.db`);
  other.exec("UPDATE commits SET entry = '{'");
  assert.match((await vault.call("history")).error.message, /history\.db was damaged/);
  assert.equal((await vault.call("history")).error, undefined);
});

Deno.test("a fault in a query or in the code is not taken for damage", async () => {
  await using vault = inProcessBrain({ "wiki/a.md": "A\n" });
  const { brain } = vault;
  const small = `${brain.stateDir}/small.db`;
  withDatabase(small, "CREATE TABLE kept (value)", () => {});
  assert.throws(() => withDatabase(small, "", (database) => database.exec("SELECT * FROM misspelt")));
  withDatabase(small, "", (database) => database.exec("SELECT * FROM kept"));

  await brain.index();
  const database = new Database(`${brain.stateDir}/index.db`);
  assert.equal(remedyFor(new TypeError("A fault"), database), undefined);
  assert.throws(() => database.get("SELECT misspelt FROM notes"), (error) => remedyFor(error, database) === undefined);
  database.run("DELETE FROM texts");
  assert.equal(remedyFor(new TypeError("A missing row"), database), "rebuild");
  database.close();
});

Deno.test("a brain that was renamed while open is not made again", async () => {
  await using vault = inProcessBrain();
  const { brain, call } = vault;
  await call("search", { query: "tea" });
  Deno.renameSync(brain.root, `${brain.root}-renamed`);
  assert.equal((await call("write_page", { path: "wiki/a.md", content: "A" })).error.code, "not_a_brain");
  assert.equal(statOf(brain.root), undefined);
});

Deno.test("where a shallow clone ends, nobody is blamed and nothing is undone, until it is deepened", async () => {
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  laptop.commit({ "wiki/mine.md": "Mine\n" });
  await laptop.call("write_page", { path: "wiki/theirs.md", content: "Theirs" });
  const shallow = fleet.machine("shallow");
  laptop.git("clone", "-q", "--depth=1", `file://${laptop.root}`, shallow.root);
  const { brain } = shallow;
  const author = async (): Promise<string> =>
    (await blame(brain.git, await brain.history(), "wiki/mine.md", ""))[0].actor;
  assert.equal(await author(), "unknown");
  await assert.rejects(shallow.call("undo"), { code: "nothing_to_undo" });
  shallow.git("fetch", "-q", "--unshallow");
  assert.equal(await author(), "user");
});

Deno.test("the user, and no agent, can undo hand edits in dot-folders", async () => {
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  laptop.write({ ".cabecao-rules/lint/broken_link.yaml": "severity: error\n", "wiki/a.md": "A\n" });
  await laptop.sync();
  const op = laptop.git("log", "-1", "--format=%(trailers:key=Cabecao-Op,valueonly)", "HEAD^");
  await assert.rejects(laptop.call("undo", { op, dry_run: true }), { code: "unsafe_path" });
  await laptop.call("undo", { op }, USER.kind);
  assert.equal(laptop.git("ls-files", ".cabecao-rules", "wiki/a.md"), "");
  assert.equal(laptop.git("status", "--porcelain"), "");
});

Deno.test("an endless run of combining marks is broken up, and other text is normalized as usual", () => {
  const prose = "chá\u0323 cafe\u0301 ".repeat(200);
  assert.equal(normalizeText(prose), prose.normalize());
  const runs = normalizeText(`a${"\u0301\u0323".repeat(600)}`, "NFD").split("\u034f");
  assert.equal(runs.length, 40);
});

Deno.test("blame heeds no list of commits to ignore, and fails where it cannot tell", async () => {
  await using vault = inProcessBrain();
  const { brain, machine, call } = vault;
  await call("write_page", { path: "wiki/a.md", content: "One" });
  await call("write_page", { path: "wiki/a.md", mode: "append", content: "Two" });
  const history = await brain.history();
  machine.git("config", "--global", "blame.ignoreRevsFile", ".git-blame-ignore-revs");
  assert.equal((await blame(brain.git, history, "wiki/a.md", "One"))[0].actor, "agent:tester");
  assert.equal((await blame(brain.git, history, "wiki/new.md", "New"))[0].commit, null);
  const blob = machine.git("rev-parse", "HEAD^:wiki/a.md");
  Deno.removeSync(`${brain.root}/.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
  await assert.rejects(blame(brain.git, history, "wiki/a.md", "One"), /cannot be told/);
});

Deno.test("a move of more than fits in memory is refused before anything is read", async () => {
  await using vault = inProcessBrain({ "wiki/film.mp4": "" });
  Deno.truncateSync(`${vault.brain.root}/wiki/film.mp4`, 201 * 2 ** 20);
  assert.equal((await vault.call("move", { from: "wiki/film.mp4", to: "wiki/old.mp4" })).error.code, "too_large");
});
