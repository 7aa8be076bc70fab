import assert from "node:assert/strict";
import { warningListeners } from "../../core/base/warn.ts";
import { inProcessBrain } from "../support/in_process.ts";

const NOW = () => new Date(2026, 5, 15, 9, 30);
const SETTINGS = ".obsidian/daily-notes.json";
const append = (it, content, path = "daily:today") => it.call("write_page", { path, content, mode: "append" });

Deno.test("the day's note has the folder, name and template of Obsidian's settings", async () => {
  await using it = inProcessBrain({
    [SETTINGS]: "\ufeff" +
      JSON.stringify({ folder: "/wiki/Journal/", format: "YYYY/MMM Do, ddd", template: "wiki/Day" }),
    "wiki/Day.md": "# {{title}}\n\n{{time}}, after [[{{date-1d:YYYY-MM-DD}}]] <% tp.now() %>\n",
  }, NOW);
  const path = "wiki/Journal/2026/Jun 15th, Mon.md";
  assert.equal((await append(it, "Rang the plumber.")).path, path);
  await append(it, "He came.");
  const text =
    /# Jun 15th, Mon\n\n09:30, after \[\[2026-06-14\]\] <% tp.now\(\) %>\n+Rang the plumber\.\n+He came\.\n$/;
  assert.match(it.machine.read(path), text);
  assert.equal((await it.call("read", { path: "daily:2026-06-15" })).note.path, path);
  assert.equal((await append(it, "Late.", "daily:yesterday")).path, "wiki/Journal/2026/Jun 14th, Sun.md");
});

Deno.test("Moment's local formats name the day's note as Obsidian does", async () => {
  await using it = inProcessBrain({}, NOW);
  for (const [format, name] of [["LL", "June 15, 2026"], ["[Log] dd ll", "Log Mo Jun 15, 2026"]]) {
    it.machine.write({ [SETTINGS]: JSON.stringify({ folder: "wiki", format }) });
    assert.equal((await append(it, "Hello.")).path, `wiki/${name}.md`);
  }
});

Deno.test("the Periodic Notes plugin takes over from the built-in settings", async () => {
  await using it = inProcessBrain({
    [SETTINGS]: JSON.stringify({ folder: "wiki/old" }),
    ".obsidian/plugins/periodic-notes/data.json": JSON.stringify({ daily: { enabled: true, folder: "wiki/new" } }),
  }, NOW);
  assert.equal((await append(it, "Hello.")).path, "wiki/new/2026-06-15.md");
});

Deno.test("settings that are broken, or that point out of the brain, write nothing", async () => {
  for (const [settings, cause] of [["{folder", /not a JSON object/], ['{"folder": "../out"}', /unsafe_path/]]) {
    await using it = inProcessBrain({ [SETTINGS]: settings }, NOW);
    const head = it.machine.git("rev-parse", "HEAD");
    assert.match(JSON.stringify(await append(it, "Hello.")), cause);
    assert.equal(it.machine.git("rev-parse", "HEAD"), head);
  }
});

Deno.test("in a new brain with no settings, the day's note can be written and found", async () => {
  await using it = inProcessBrain({}, NOW);
  const { path } = await append(it, "Rang the plumber.");
  assert.equal(path, "wiki/daily/2026-06-15.md");
  assert.deepEqual((await it.call("search", { query: "plumber" })).hits.map((hit) => hit.path), [path]);
});

Deno.test("a template that is better protected than the day's note is copied only once confirmed", async () => {
  await using it = inProcessBrain({
    ".gitattributes": "wiki/sealed/** filter=cipher\n",
    "wiki/sealed/Day.md": "Pills taken?\n",
    "wiki/Mine.md": "---\nprivate: true\n---\nPills taken?\n",
    "wiki/about.md": "Each day starts from Mine, that is [[Mine]].\n",
  }, NOW);
  it.machine.write({ ".git/info/exclude": "wiki/local/\n", "wiki/local/Day.md": "Pills taken?\n" });
  async function reasonsWith(template: string, frontmatter?: object): Promise<string> {
    it.machine.write({ [SETTINGS]: JSON.stringify({ template }) });
    const input = { path: "daily:today", content: "Hi.", frontmatter, dry_run: true };
    return (await it.call("write_page", input)).reasons.join("\n");
  }
  assert.match(await reasonsWith("wiki/sealed/Day"), /no longer encrypted/);
  assert.match(await reasonsWith("wiki/local/Day"), /wiki\/local\/Day\.md.*git/);
  assert.match(await reasonsWith("wiki/Mine", { private: false }), /no longer private/);
  assert.equal(await reasonsWith("wiki/Mine"), "");
});

Deno.test("a missing template is a plain warning, and no unexpected failure", async () => {
  await using it = inProcessBrain({ [SETTINGS]: JSON.stringify({ template: "wiki/Gone" }) }, NOW);
  const warnings: string[] = [];
  const listen = (warning: string): void => void warnings.push(warning);
  warningListeners.add(listen);
  await append(it, "Hello.");
  warningListeners.delete(listen);
  assert.match(warnings[0], /without its template: The template/);
});
