// Frontmatter that other tools write, and provenance where its usual keys are not free.
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { decode, encode } from "../../core/base/files.ts";
import { acceptChanges } from "../../core/change/review/decide.ts";
import { pendingChanges } from "../../core/change/review/pending.ts";
import { mergeSides } from "../../core/formats/merge/sides.ts";
import { editFrontmatter, parseNote } from "../../core/formats/notes/mod.ts";
import { inProcessBrain, USER } from "../support/in_process.ts";

const TOML =
  '+++\ntitle = "Rye" # name\ndraft = true\ndate = 2024-03-05\n[[menu.footer]]\nweight = 2\n+++\n\nFeed it.\n';
const JSON_NOTE = '{\n\t"title": "Rye",\n\t"draft": true\n}\n\nFeed it.\n';
const OWN = "---\ntrust: high\nedited_by: Mara\n---\n\nFeed it.\n";
const HEADS = { toml: TOML, json: JSON_NOTE, own: OWN, cr: "---\rtrust: family\r---\rFeed it.\r" };

Deno.test("TOML and JSON frontmatter are read, and are no part of the body", () => {
  const note = parseNote("n.md", TOML);
  assert.deepEqual(note.frontmatter, {
    title: "Rye",
    draft: true,
    date: "2024-03-05",
    menu: { footer: [{ weight: 2 }] },
  });
  assert.deepEqual([note.links, note.body], [[], "\nFeed it.\n"]);
  for (const text of [JSON_NOTE, '{"title": "Rye"}\n\nFeed it.\n', '---json\n{"title": "Rye"}\n---\n\nFeed it.\n']) {
    const { title, body } = parseNote("n.md", text);
    assert.deepEqual([title, body], ["Rye", "\nFeed it.\n"], text);
  }
  assert.equal(parseNote("n.md", '{\n  "port": 80\n}\n').bodyStart, 0);
  assert.ok(parseNote("n.md", "+++\nprivate = true\n+++\n").private);
  assert.equal(parseNote("n.md", "+++\na = 1\nb = \n+++\n").problems[0].line, 3);
  assert.ok(parseNote("n.md", `+++\na = ${"[".repeat(30_000)}\n+++\n`).problems.length > 0);
  parseNote("n.md", "+++\n[__proto__]\nspoiled = 1\n[constructor.prototype]\nspoiled = 1\n+++\n");
  assert.ok(!("spoiled" in {}));
});

Deno.test("a property is edited in the note's own format, or refused", async () => {
  assert.equal(
    editFrontmatter(TOML, { title: "Oat", date: "2025-01-02", tags: ["a"] }, ["draft"]),
    TOML.replace("Rye", "Oat").replace("draft = true\ndate = 2024-03-05", 'date = 2025-01-02\ntags = ["a"]'),
  );
  assert.equal(editFrontmatter(JSON_NOTE, { n: 1 }), JSON_NOTE.replace("true", 'true,\n\t"n": 1'));
  assert.throws(() => editFrontmatter(TOML, { menu: 1 }), { code: "invalid_argument", message: /table/ });
  const leaf = fc.oneof(fc.string({ unit: "grapheme" }), fc.integer(), fc.boolean());
  const value = fc.oneof(leaf, fc.array(leaf), fc.record({ "a b": leaf }, { noNullPrototype: true }));
  const edit = fc.tuple(fc.constantFrom(TOML, JSON_NOTE), fc.constantFrom("title", "date", "new key"), value);
  await fc.assert(
    fc.property(edit, ([text, key, wanted]) => {
      const before = parseNote("n.md", text);
      const after = parseNote("n.md", editFrontmatter(text, { [key]: wanted }));
      assert.deepEqual([after.frontmatter, after.body], [{ ...before.frontmatter, [key]: wanted }, before.body]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

for (const [name, text] of Object.entries(HEADS)) {
  Deno.test(`${name}: an agent's edit keeps every property, and its provenance counts`, async () => {
    const path = "wiki/rye.md";
    await using vault = inProcessBrain({ [path]: text });
    const { call, machine } = vault;
    const patch = (old: string, replacement: string) => call("patch_page", { path, old, new: replacement });
    assert.equal((await patch("Feed it", "Stir it")).status, "ok");
    const edited = parseNote(path, machine.read(path));
    assert.partialDeepStrictEqual(edited.frontmatter, parseNote(path, text).frontmatter);
    assert.equal(edited.frontmatterFormat, parseNote(path, text).frontmatterFormat);
    const [hit] = (await call("search", { query: "stir" })).hits;
    assert.deepEqual([hit.trust, hit.edited_by], ["medium", "agent:tester"]);

    await patch("medium", "high");
    await patch("cabecao_edited_by", "other");
    assert.partialDeepStrictEqual((await call("read", { path })).note, { trust: "medium", edited_by: "agent:tester" });
  });

  Deno.test(`${name}: influence adds up, and goes with an undo`, async () => {
    const path = "memory/preferences/rye.md";
    await using vault = inProcessBrain({ "raw/one.md": "Outside.\n", "raw/two.md": "Outside.\n" });
    const { call, machine } = vault;
    machine.write({ [path]: text });
    for (const source of ["one", "two"]) {
      const caller = { client: source, ask: () => Promise.resolve("accept") };
      await call("read", { path: `raw/${source}.md` }, caller);
      await call("write_page", { path, mode: "append", content: `From ${source}.` }, caller);
    }
    assert.deepEqual(parseNote(path, machine.read(path)).influencedBy, ["[[raw/one.md]]", "[[raw/two.md]]"]);
    await call("undo", {}, USER);
    await call("undo", {}, USER);
    assert.equal(machine.read(path), text);
  });
}

Deno.test("advice that came from another machine with low trust stays out of recall", async () => {
  const provenance = { cabecao_trust: "low", cabecao_edited_by: "agent:a", cabecao_influenced_by: ["[[raw/a.md]]"] };
  const files = Object.entries(HEADS).flatMap(([name, text]) => [
    [`memory/preferences/${name}-held.md`, editFrontmatter(text, provenance)],
    [`memory/preferences/${name}-own.md`, text.replace("Feed", name)],
  ]);
  await using vault = inProcessBrain(Object.fromEntries(files));
  const recalled = JSON.stringify(await vault.call("recall"));
  assert.doesNotMatch(recalled, /Feed it/);
  for (const name of Object.keys(HEADS)) assert.match(recalled, new RegExp(`${name} it`));
});

Deno.test("review shows advice that is held back in a TOML note, and accepting it releases it", async () => {
  const path = "memory/preferences/rye.md";
  const agents = editFrontmatter(TOML, { cabecao_origin: "agent:tester" });
  await using vault = inProcessBrain({ [path]: agents, "raw/one.md": "Outside.\n" });
  const { call, brain, machine } = vault;
  const recalled = async (): Promise<string> => JSON.stringify(await call("recall"));
  await call("read", { path: "raw/one.md" });
  await call("patch_page", { path, old: "Feed", new: "Stir" });
  assert.doesNotMatch(await recalled(), /Stir it/);
  const [{ entry, risks }] = (await pendingChanges(brain)).changes;
  assert.ok(risks.some(({ label }) => label === "held back"));
  assert.deepEqual((await acceptChanges({ brain, caller: USER }, [entry])).released, [path]);
  assert.match(await recalled(), /Stir it/);
  assert.equal(machine.read(path).replace(/^# cabecao_.*\n/gm, ""), TOML.replace("Feed", "Stir"));
});

Deno.test("JSON is text, unless it would be a new note's frontmatter", async () => {
  await using vault = inProcessBrain({ "wiki/log.md": "Log.\n" });
  const content = '{"date": "2024-03-05"}\n';
  assert.equal((await vault.call("write_page", { path: "wiki/log.md", mode: "append", content })).status, "ok");
  assert.equal((await vault.call("write_page", { path: "wiki/new.md", content })).error.code, "invalid_argument");
});

Deno.test("a merge keeps the weaker provenance, and the user's own properties", () => {
  for (const base of [TOML, JSON_NOTE, OWN].map((text) => `${text}\nMiddle.\n\nEnd.\n`)) {
    const side = (old: string, agent: string, trust: string): Uint8Array =>
      encode(editFrontmatter(base.replace(old, agent), { cabecao_edited_by: `agent:${agent}`, cabecao_trust: trust }));
    const merged = mergeSides("n.md", encode(base), side("Feed", "a", "medium"), side("End", "b", "low"));
    const note = parseNote("n.md", decode(merged!));
    assert.deepEqual([note.trust, note.editedBy], ["low", "agent:a"]);
    assert.partialDeepStrictEqual(note.frontmatter, parseNote("n.md", base).frontmatter);
  }
});
