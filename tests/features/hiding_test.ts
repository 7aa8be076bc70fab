import assert from "node:assert/strict";
import * as fc from "fast-check";
import { sleep } from "../../core/base/files.ts";
import { hide, reportHidden, unhide } from "../../core/features/hide/mod.ts";
import { type HiddenList, NOTHING_HIDDEN, readHiddenList } from "../../core/formats/config/hidden_list.ts";
import { mergeSettings } from "../../core/formats/merge/sides.ts";
import { Hiding } from "../../core/store/hiding/hiding.ts";
import { askingBrain, NOTES, QUOTE } from "../support/ask.ts";
import { assertNoMarker, MARKER, type TestBrain } from "../support/hidden.ts";
import { inProcessBrain, openBrain, USER } from "../support/in_process.ts";
import { fakeToken } from "../support/machine.ts";
import { Fleet } from "../support/sync.ts";

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
const list = (entries: Partial<HiddenList>): HiddenList => ({ ...NOTHING_HIDDEN, ...entries });
const AGREEING = { ask: () => Promise.resolve("accept") };
const SECRET_NOTE = `wiki/diary/${MARKER}.md`;

function hideIn({ brain }: Pick<TestBrain, "brain">, entries: Partial<HiddenList>): Promise<boolean> {
  return hide(brain.seenBy("user"), list(entries));
}

async function listed({ call }: Pick<TestBrain, "call">): Promise<string[]> {
  const { notes } = await call("list");
  return notes.map(({ path }: { path: string }) => path).sort();
}

Deno.test("a tag or `private` hides a note however it is written and saved", () => {
  const hiding = new Hiding("/nowhere", list({ tags: ["Saúde"], private: true }));
  const utf16 = (text: string): Uint8Array =>
    Uint8Array.from([0xff, 0xfe, ...[...text].flatMap((c) => [c.charCodeAt(0), 0])]);
  const hidden = [
    "Text #saúde",
    "Text #SAÚDE/dentes".normalize("NFD"),
    "\ufeff---\r\nTags: [a, saúde]\r\n---\r\nText",
    "---\ntag: saúde\n---\n",
    '---\ntags: ["sa\\xFAde"]\n---\n',
    "---\ntags: [saúde\n---\n",
    "\n---\ntags:\n  - saúde\n---\n",
    "---\nPrivate: yes\n---\n",
    "private:: true\n",
    "Text #private",
  ];
  const otherEncodings = [utf16("Text #saúde"), Uint8Array.from("Text #saúde", (c) => c.charCodeAt(0))];
  for (const bytes of [...hidden.map(encode), ...otherEncodings]) {
    assert.ok(hiding.hidesContent("wiki/a.md", bytes), new TextDecoder().decode(bytes));
  }
  for (const text of ["Saúde, and a private word", "#saúdes", "`#saúde`", "---\nprivate: false\n---\n"]) {
    assert.ok(!hiding.hidesContent("wiki/a.md", encode(text)), text);
  }
});

Deno.test("a path hides all below it in any spelling, and nothing beside it", () => {
  const hiding = new Hiding("/nowhere", readHiddenList({ hidden: { paths: ["./Diário/", "wiki\\a", "logs/20*"] } }));
  const hidden = [
    "diário/x.md".normalize("NFD"),
    "DIÁRIO/a/b.png",
    "wiki/a.md",
    "logs/2024/x.md",
    "memory/_archive/diário/x.md",
  ];
  for (const path of [...hidden, "wiki/a.sync-conflict-20240101-000000.md"]) assert.ok(hiding.hidesPath(path), path);
  for (const path of ["diários/x.md", "wiki/diário/x.md", "wiki/ab.md", "logs/1999.md"]) {
    assert.ok(!hiding.hidesPath(path), path);
  }
});

Deno.test("no agent writes to a hidden place, hides a note or changes the list, confirmed or not", async () => {
  await using test = inProcessBrain({ [SECRET_NOTE]: "Mine.\n", "wiki/a.md": "A.\n", "wiki/b.md": "B #health\n" });
  const { machine, call } = test;
  await hideIn(test, { paths: ["wiki/diary"], tags: ["health"] });
  const before = machine.state();
  const refused: [string, object][] = [
    ["write_page", { path: SECRET_NOTE, content: "x", mode: "append" }],
    ["write_page", { path: "wiki/DIARY/new.md", content: "x" }],
    ["write_page", { path: "wiki/B.md", content: "x" }],
    ["write_page", { path: "wiki/b.md", content: "x" }],
    ["write_page", { path: "wiki/new.md", content: "x #health" }],
    ["set_properties", { path: "wiki/a.md", set: { tags: ["health"] } }],
    ["move", { from: "wiki/a.md", to: "wiki/diary/" }],
    ["move", { from: "wiki/a.md", to: "wiki/b.md" }],
    ["patch_page", { path: ".cabecao.json", old: '"schemaVersion"', new: '"hidden": {}, "schemaVersion"' }],
    ["patch_page", { path: ".cabecao.json", old: '"schemaVersion"', new: '"Hidden": 1, "schemaVersion"' }],
  ];
  for (const [name, input] of refused) {
    const { error } = await call(name, input, AGREEING);
    assert.equal(error?.code, "human_only", JSON.stringify([input, error]));
  }
  const undone = await call("undo", { op: machine.git("rev-parse", "HEAD") }, AGREEING);
  assert.equal(undone.error.code, "not_found");
  assert.deepEqual(machine.state(), before);

  // The other settings can still be changed, and the list stays.
  const { note, content_hash } = await call("read", { path: ".cabecao.json" });
  const content = JSON.stringify({ ...JSON.parse(note.content), relations: ["cites"] });
  const saved = await call("write_page", { path: ".cabecao.json", content, mode: "overwrite", content_hash }, AGREEING);
  assert.equal(saved.changed, true);
  const { relations, hidden } = JSON.parse(machine.read(".cabecao.json"));
  assert.deepEqual([relations, hidden.paths, hidden.tags], [["cites"], ["wiki/diary"], ["health"]]);
});

Deno.test("a move mends links in hidden files silently, and its undo puts them back", async () => {
  const canvas = "wiki/diary/board.canvas";
  const files = { [SECRET_NOTE]: "See [[tea]].\n", [canvas]: '{"nodes": [{"file": "wiki/tea.md"}]}' };
  await using test = inProcessBrain({ ...files, "wiki/tea.md": "Tea.\n", "wiki/a.md": "[[tea]]\n" });
  const { machine, call } = test;
  await hideIn(test, { paths: ["wiki/diary"] });

  const moved = await call("move", { from: "wiki/tea.md", to: "wiki/chai.md" });
  assert.deepEqual([moved.notes_relinked, moved.paths.length], [1, 3]);
  assert.equal(machine.read(SECRET_NOTE), "See [[chai]].\n");
  assert.match(machine.read(canvas), /wiki\/chai\.md/);
  const { entries } = await call("history");
  assert.equal(entries[0].summary, "move wiki/tea.md to wiki/chai.md; relink wiki/a.md");

  const undone = await call("undo");
  assertNoMarker([moved, entries, undone, await call("history")], "A move");
  assert.deepEqual(Object.keys(files).map(machine.read, machine), Object.values(files));
  assert.equal(machine.git("status", "--porcelain"), "");

  // What stops the mending is not named.
  machine.write({ [SECRET_NOTE]: `See [[tea]]. ${fakeToken()}\n` });
  const stopped = await call("move", { from: "wiki/tea.md", to: "wiki/chai.md" });
  assert.equal(stopped.error.code, "secret_detected");
  assertNoMarker(stopped, "A refused move");
});

Deno.test("an agent cannot undo what also changed a hidden note, and a consolidation keeps what it mended", async () => {
  await using test = inProcessBrain({ [SECRET_NOTE]: "See [[tea]].\n", "wiki/tea.md": "Tea.\n" });
  const { machine, call } = test;
  await hideIn(test, { paths: ["wiki/diary"] });
  machine.write({ [SECRET_NOTE]: "See [[tea]] again.\n", "wiki/tea.md": "Green tea.\n" });
  await call("sync");
  const { entries } = await call("history", { path: "wiki/tea.md" });
  assert.equal((await call("undo", { op: entries[0].op }, AGREEING)).error.code, "human_only");

  const { consolidation_id: session_handle } = await call("consolidate");
  await call("move", { from: "wiki/tea.md", to: "wiki/chai.md", session_handle });
  await call("write_page", { path: "wiki/b.md", content: "B.", session_handle });
  assertNoMarker(await call("consolidate", { action: "finish" }), "A consolidation");
  assert.equal(machine.git("show", `HEAD:${SECRET_NOTE}`), "See [[chai]] again.");
  assert.equal(machine.git("status", "--porcelain"), "");
});

Deno.test("a note is hidden as soon as it is tagged, with its copies and the versions that had the tag", async () => {
  const copy = "wiki/a.conflict-laptop-20240101-000000.md";
  await using test = inProcessBrain({ "wiki/a.md": "A.\n", [copy]: "Other.\n", "wiki/b.md": `${MARKER} #health\n` });
  const { machine, call } = test;
  await hideIn(test, { tags: ["health"] });
  // The index reads a file again for two seconds after it changed, which would hide the copy by chance.
  await sleep(2_200);
  assert.deepEqual(await listed(test), [copy, "wiki/a.md"]);
  machine.write({ "wiki/a.md": "A. #health\n", "wiki/b.md": "Clean now.\n" });
  assert.deepEqual(await listed(test), ["wiki/b.md"]);

  machine.git("commit", "-qam", "Edits");
  for (const revision of machine.git("log", "--format=%H").split("\n")) {
    assertNoMarker(await call("history", { path: "wiki/b.md", revision }), revision);
  }
  await unhide(test.brain.seenBy("user"), list({ tags: ["#Health"] }));
  assert.equal((await listed(test)).length, 3);
  assert.equal((await call("history", { path: "wiki/b.md" })).entries.length, 2);
  assert.doesNotMatch(machine.read(".cabecao.json"), /hidden/);
});

Deno.test("a note that was renamed by hand into a hidden folder loses its old name before any commit", async () => {
  await using test = inProcessBrain({ [`wiki/${MARKER}.md`]: "Mine.\n", "wiki/diary/a.md": "A.\n" });
  await hideIn(test, { paths: ["wiki/diary"] });
  Deno.renameSync(`${test.machine.root}/wiki/${MARKER}.md`, `${test.machine.root}/wiki/diary/b.md`);
  assert.equal((await test.call("history", { path: `wiki/${MARKER}.md` })).error.code, "not_found");
});

Deno.test("what the user moves or forgets stays hidden, or they are told", async () => {
  await using test = inProcessBrain({ "wiki/a.md": "A.\n", "wiki/diary/b.md": "B.\n", "wiki/diary/c.md": "C.\n" });
  const { call } = test;
  await hideIn(test, { paths: ["a", "wiki/diary"] });
  await call("move", { from: "wiki/a.md", to: "wiki/z.md" }, USER);
  await call("move", { from: "wiki/diary", to: "wiki/days" }, USER);
  await call("forget", { id: "wiki/days/b.md" }, USER);
  assert.deepEqual([await listed(test), (await call("list", { folder: "memory/_archive" })).notes], [[], []]);

  const { warnings } = await call("move", { from: "wiki/days/c.md", to: "wiki/c.md" }, USER);
  assert.deepEqual([warnings, await listed(test)], [["no_longer_hidden"], ["wiki/c.md"]]);
  await assert.rejects(hideIn(test, { paths: ["wiki/dairy"] }), { code: "not_found" });
  await assert.rejects(unhide(test.brain.seenBy("user"), list({ paths: ["wiki/c.md"] })), { code: "not_found" });
  const { entries } = await reportHidden(test.brain);
  assert.deepEqual(entries.filter(({ notes }) => notes > 0).map(({ value }) => value), ["wiki/days", "wiki/z.md"]);
});

Deno.test("an invalid list hides everything, says why without a name, and stops neither the user nor sync", async () => {
  await using test = inProcessBrain({ "wiki/a.md": "Tea.\n" });
  const { machine, call } = test;
  const sections = [[MARKER], { paths: MARKER }, { [MARKER]: [] }, { paths: [`../${MARKER}`] }, { tags: [1] }, {
    private: "yes",
  }];
  for (const hidden of sections) {
    machine.write({ ".cabecao.json": JSON.stringify({ hidden }) });
    for (const [name, input] of [["search", { query: "tea" }], ["read", { path: ".cabecao.json" }], ["history", {}]]) {
      const { error } = await call(name, input);
      assert.match(error.message, /Every note is hidden from agents, because "hidden" in .cabecao.json is not valid: /);
      assertNoMarker(error, name);
    }
  }
  assert.equal((await call("search", { query: "tea" }, USER)).hits.length, 1);
  assert.equal((await call("write_page", { path: "wiki/b.md", content: "B." }, USER)).changed, true);
  const { status, warnings } = await call("sync");
  assert.deepEqual([status, /not valid/.test(warnings[0])], ["ok", true]);
});

Deno.test("a merge of the settings keeps every entry of both sides", async () => {
  const names = fc.uniqueArray(fc.constantFrom("a", "b", "c", "d"));
  const section = fc.option(fc.record({ paths: names, tags: names, private: fc.boolean() }), { nil: undefined });
  const settings = (hidden?: HiddenList): Uint8Array => encode(JSON.stringify({ hidden }));
  const property = fc.property(section, section, section, (base, ours, theirs) => {
    const merged = readHiddenList(
      JSON.parse(new TextDecoder().decode(mergeSettings(settings(base), settings(ours), settings(theirs)))),
    );
    const changed = [ours, theirs].filter((side) => JSON.stringify(side) !== JSON.stringify(base));
    const kept = changed.length > 0 ? changed : [base];
    for (const key of ["paths", "tags"] as const) {
      assert.deepEqual(new Set(merged[key]), new Set(kept.flatMap((side) => side?.[key] ?? [])));
    }
    assert.equal(merged.private, kept.some((side) => side?.private));
  });
  await fc.assert(property, { seed: 17, numRuns: 500 });
});

Deno.test("hidden notes sync, with both machines' lists, and an agent hears nothing of their trouble", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair({ [SECRET_NOTE]: "One.\n", "wiki/b.md": "B.\n" });
  for (const [peer, path, word] of [[laptop, "wiki/diary", "Two"], [desktop, "wiki/b.md", "Three"]] as const) {
    await hideIn(peer, { paths: [path] });
    // Another setting clashes, so the settings get a conflict copy.
    const settings = { ...JSON.parse(peer.read(".cabecao.json")), commit: { message: word } };
    peer.write({ [SECRET_NOTE]: `${word}.\n`, ".cabecao.json": JSON.stringify(settings) });
    assertNoMarker(await peer.sync(), "A sync");
  }
  assert.deepEqual(JSON.parse(desktop.read(".cabecao.json")).hidden.paths, ["wiki/b.md", "wiki/diary"]);
  assert.match(desktop.copies.join(), new RegExp(MARKER));
  assertNoMarker([desktop.read("index.md"), desktop.read("log.md")], "The catalog or the log");

  desktop.write({ [SECRET_NOTE]: fakeToken() });
  using opened = openBrain(desktop);
  assertNoMarker(
    [await desktop.sync("blocked"), await opened.call("status"), await opened.call("history")],
    "A blocked sync",
  );
  assert.match((await opened.call("status", {}, USER)).sync.last.message, new RegExp(MARKER));
});

Deno.test("ask sends no hidden note, whoever asks, and still masks a hidden private note's name", async () => {
  await using test = await askingBrain({
    ...NOTES,
    ".cabecao.json": JSON.stringify({ noteDirs: ["."], hidden: { paths: ["diary"], private: true } }),
    "diary/door.md": `${QUOTE}, says ${MARKER}.\n`,
    "wiki/Quillfeather.md": "---\nprivate: true\n---\nThe keeper.\n",
    "wiki/keeper.md": "The lighthouse door was painted by [[Quillfeather]].\n",
  });
  for (const kind of ["user", "agent"]) {
    assertNoMarker([await test.ask(undefined, { kind, client: "tester", channel: "cli" }), test.prompt()], "ask");
    assert.match(test.prompt(), /painted by \[WITHHELD\]/);
  }
});

Deno.test("a history that was read before a note was hidden forgets it", async () => {
  await using it = inProcessBrain({ "wiki/tea.md": "Green.\n" });
  await it.call("write_page", { path: "wiki/walrus.md", content: "Tusks." });
  assert.match(JSON.stringify(await it.call("history")), /walrus/);
  const config = JSON.parse(it.machine.read(".cabecao.json"));
  it.machine.write({ ".cabecao.json": JSON.stringify({ ...config, hidden: { paths: ["wiki/walrus.md"] } }) });
  const { entries } = await it.call("history");
  assert.equal(entries.length, 1);
  assert.doesNotMatch(JSON.stringify(entries), /walrus/);
});
