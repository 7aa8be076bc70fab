import * as fc from "fast-check";
import assert from "node:assert/strict";
import {
  appendBlock,
  composeNote,
  editFrontmatter,
  editSection,
  findSection,
  LinkResolver,
  linkTargetFor,
  parseNote,
  patchText,
  replaceBody,
  retargetLinks,
} from "../../core/formats/notes/mod.ts";

const parse = (text: string) => parseNote("n.md", text);
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

Deno.test("a frontmatter edit keeps the style it finds", () => {
  const cases: [string, Record<string, unknown>, string][] = [
    ["a:  'x'  # why\n", { a: "it's" }, "a:  'it''s'  # why\n"],
    ["a: # why\nb: 1\n", { a: "x" }, "a: x # why\nb: 1\n"],
    ["a: [x,'y']\n", { a: ["x", "y", "z"] }, "a: [x,'y','z']\n"],
    ["a: [ x, y, z ]\n", { a: ["x", "z"] }, "a: [ x, z ]\n"],
    ["a:\n- x # one\n# two\n- y\nb: 1\n", { a: ["y", "[[z]]"] }, 'a:\n# two\n- y\n- "[[z]]"\nb: 1\n'],
    ["a: x # why\n", { a: ["x", "y"] }, "a: # why\n  - x\n  - y\n"],
    ["a: |\n  x\n  y\n\n# b\nb: 1\n", { a: "2024-01-02" }, "a: 2024-01-02\n\n# b\nb: 1\n"],
    ["a:\n    b: 1 # one\n    c: 2\n", { a: { b: 1, c: 3, d: "no" } }, 'a:\n    b: 1 # one\n    c: 3\n    d: "no"\n'],
    ["Trust: high\n", { trust: "low" }, "Trust: low\n"],
    ["a: 0x10\nb: 2024/1/2\n", { a: 16, b: "2024/1/2", c: undefined }, "a: 0x10\nb: 2024/1/2\n"],
  ];
  for (const [before, set, after] of cases) {
    assert.equal(editFrontmatter(`---\n${before}---\nx`, set), `---\n${after}---\nx`);
  }
  assert.equal(editFrontmatter("\uFEFFx\r\ny", { a: [1] }), "\uFEFF---\r\na:\r\n  - 1\r\n---\r\nx\r\ny");
  assert.equal(editFrontmatter("---\napproved_by: a\nApproved_By: b\n---", {}, ["approved_by"]), "---\n---");
  assert.equal(composeNote({ title: "a: b", id: undefined }, "x"), '---\ntitle: "a: b"\n---\nx\n');
});

Deno.test("an edit that cannot be made safely is refused", () => {
  assert.equal(editFrontmatter("---\ra: 1\r---\r", { b: 1 }), "---\ra: 1\rb: 1\r---\r");
  assert.throws(() => editFrontmatter("---\na: [\n---\n", { b: 1 }), { code: "invalid_note" });
  assert.throws(() => editFrontmatter("---\na: &x 1\nb: *x\n---\n", { a: 2 }), { code: "invalid_note" });
  assert.throws(() => editFrontmatter("", { a: "x".repeat(70_000) }), { code: "too_large" });
  assert.throws(() => editFrontmatter("", { a: JSON.parse("[".repeat(25) + "]".repeat(25)) }), { code: "too_large" });
});

Deno.test("any value can replace any other, and no other byte moves", async () => {
  const spellings = [
    ...[" x", "", " # c", ' "q" # c', " [a, 'b']", " []", " [a,\n  b, # c\n  ]", " {a: 1}", " ~", " !!str 1", " &n x"],
    ...["\n- a\n- b", " # c\n  - a # c\n  # c\n  -\n  - b: 1\n    c: 2", "\n  a: 1\n  b:\n    - a", "\n  x", "\n  [a]"],
    ...[
      " |\n  a\n\n  b",
      " >- # c\n  a",
      " a\n  b",
      ' "a\n  b"',
      " [[a]]",
      "\n  - |\n    a",
      " [a: 1]",
      " !!seq\n  - a",
    ],
  ];
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string(),
    fc.constantFrom("a", "b", "1e3", "---", "a\n---\n"),
  );
  const value = fc.oneof(text, fc.array(text, { maxLength: 3 }), fc.jsonValue({ maxDepth: 2 }));
  const file = fc.record({ ending: fc.constantFrom("\n", "\r\n"), bom: fc.constantFrom("", "\uFEFF") });
  await fc.assert(
    fc.property(fc.constantFrom(...spellings), value, file, fc.boolean(), (spelling, next, { ending, bom }, last) => {
      const head = `${bom}---\n# top\nfirst:   'a' # c\n`.replaceAll("\n", ending);
      const tail = `# below\n${last ? "" : "last: 2024/1/2\n"}---\nbody`.replaceAll("\n", ending);
      const before = head + `k:${spelling}\n`.replaceAll("\n", ending) + tail;
      const after = editFrontmatter(before, { k: next });
      assert.ok(after.startsWith(`${head}k:`) && after.endsWith(tail), after);
      assert.deepEqual(plain(parse(after).frontmatter.k), plain(next));
      assert.equal(after.replace(/\r?\n/g, ending), after);
      assert.equal(editFrontmatter(after, { k: next }), after);
      assert.equal(editFrontmatter(before, {}, ["k"]), head + tail);
    }),
    { seed: 3, numRuns: 2000 },
  );
  await fc.assert(
    fc.property(fc.dictionary(text, value, { maxKeys: 3 }), (values) => {
      assert.deepEqual(plain(parse(composeNote(values, "x")).frontmatter), plain(values));
    }),
    { seed: 4, numRuns: 500 },
  );
});

Deno.test("a patch is literal, single, and blind to line endings and Unicode form", async () => {
  assert.equal(patchText("a\r\nb\r\nc", "a\nb", "$&\n$1"), "$&\r\n$1\r\nc");
  assert.equal(patchText("e\u0301 cafe\u0301 é", "café", "tea"), "e\u0301 tea é");
  assert.equal(patchText("café cafe", "cafe", "x"), "café x");
  const run = "a".repeat(200_000);
  assert.equal(patchText(`${run}${run}b${run}`, `${run}b${run}`, "!"), `${run}!`);
  assert.throws(() => patchText("aaa", "aa", ""), { code: "ambiguous_patch" });
  assert.throws(() => patchText("x\n\nx", "x", ""), { message: /lines 1, 3/ });
  assert.throws(() => patchText("a\nOne\nb", "one\nc", ""), { code: "patch_not_found", message: /line 2/ });
  const around = fc.array(fc.constantFrom("a", "é", "e\u0301", "\r\n", "\n", "한", "🌵")).map((parts) =>
    parts.join("")
  );
  await fc.assert(
    fc.property(around, around, around, (before, middle, after) => {
      const old = `<${middle.normalize().replaceAll("\r", "")}>`;
      assert.equal(patchText(`${before}<${middle}>${after}`, old, "!"), `${before}!${after}`);
    }),
    { seed: 5 },
  );
});

Deno.test("bodies and sections", () => {
  assert.equal(appendBlock("a\r\n", "b\nc"), "a\r\n\r\nb\r\nc\r\n");
  assert.equal(appendBlock("a\n\n", "\nb\n"), "a\n\nb\n");
  assert.equal(appendBlock("a", "b"), "a\n\nb");
  assert.equal(replaceBody("\uFEFF---\r\na: 1\r\n---", "b\n"), "\uFEFF---\r\na: 1\r\n---\r\nb\r\n");
  const note = parse("# A\n\n## X\n\n- one\n\n# B\n## X\ntext\n### Y\n# C");
  assert.equal(findSection(note, "b > x").line, 8);
  assert.equal(findSection(note, "### Y").line, 10);
  assert.throws(() => findSection(note, "X"), { code: "ambiguous_patch", message: /3, 8/ });
  assert.throws(() => findSection(note, "Z"), { code: "not_found", nextStep: /"A", "X"/ });
  assert.equal(editSection(note, "A#X", "append", "- two\n"), note.text.replace("one", "one\n- two"));
  assert.equal(editSection(note, "A#X", "prepend", "p"), note.text.replace("- one", "p\n\n- one"));
  assert.equal(editSection(note, "B#X", "replace", "new"), note.text.replace("text\n### Y", "new"));
  assert.equal(editSection(note, "Y", "append", "y"), note.text.replace("Y", "Y\ny"));
  assert.equal(editSection(note, "C", "replace", "c"), `${note.text}\nc`);
});

Deno.test("links resolve by exact path, own folder, then shortest path, in any order of files", () => {
  const paths = [
    "n.md",
    "a/n.md",
    "a/m.md",
    "bb/m.md",
    "a/b/c.md",
    "Vue.js.md",
    "p/i.png",
    "Sa\u0303o.md",
    "k/X.md",
    "k/x.md",
  ];
  for (const resolver of [new LinkResolver(paths), new LinkResolver(paths.toReversed())]) {
    const wiki = (target: string, from = "z.md") => resolver.resolve({ target, syntax: "wiki" }, from);
    assert.deepEqual(
      [
        wiki("n", "a/m.md"),
        wiki("m", "bb/z.md"),
        wiki("M.md"),
        wiki("b/c"),
        wiki("vue.js"),
        wiki("i.png"),
        wiki("são"),
      ],
      ["n.md", "bb/m.md", "a/m.md", "a/b/c.md", "Vue.js.md", "p/i.png", "Sa\u0303o.md"],
    );
    assert.deepEqual([wiki("X"), wiki("x"), wiki("../n", "a/b/c.md"), wiki("")], [
      "k/X.md",
      "k/x.md",
      "a/n.md",
      "z.md",
    ]);
    for (const target of ["i", "b/m", "../m", "./m", "/m", "Vue"]) assert.equal(wiki(target), undefined, target);
    assert.equal(resolver.resolve({ target: "n.md", syntax: "markdown" }, "a/m.md"), "a/n.md");
    resolver.add("no break.md");
    assert.equal(wiki("No\u00a0break"), "no break.md");
    resolver.remove("n.md");
    assert.equal(wiki("n"), "a/n.md");
  }
});

Deno.test("retargeted links lead to the new path from every kind of place", async () => {
  const text = `---\na: "[[old]]"\nb: ['[[old|l]]']\nc: [[old]]\nd: see [[old]]\n---\n` +
    "| [[old#H\\|l]] | ![[x/old.md]] [l](../x/old.md#H) [l](<../x/old.md>) [[./old]] `[[old]]`";
  const name = fc.array(fc.constantFrom(..."ab é'(),&!中", "% "), { maxLength: 5 }).map((parts) =>
    `n${parts.join("")}n`
  );
  await fc.assert(
    fc.property(fc.constantFrom("", "x/", "y/", "y/z z/"), name, fc.boolean(), (folder, base, twin) => {
      const to = `${folder}${base}.md`;
      const resolver = new LinkResolver(twin ? [to, `${base}.md`, `y/${base}.md`] : [to]);
      const note = parseNote("y/from.md", text);
      const moved = parseNote(note.path, retargetLinks(note, (link) => linkTargetFor(link, note.path, to, resolver)));
      assert.deepEqual(moved.links.map((link) => resolver.resolve(link, note.path)), Array(9).fill(to));
      assert.ok(moved.text.includes("#H\\|l]] |") && moved.text.endsWith("`[[old]]`"));
    }),
    { seed: 6, numRuns: 300 },
  );
});

Deno.test("appended text continues a list or a table, and stays above what closes the note", () => {
  const settings = "%% kanban:settings\n```\n{}\n```\n%%\n";
  const cases = [
    ["| a |\n| - |\n| 1 |\n", "| 2 |", "| a |\n| - |\n| 1 |\n| 2 |\n"],
    ["a | b\n--|--\n1 | 2\n\n", "3 | 4", "a | b\n--|--\n1 | 2\n3 | 4\n\n"],
    ["| a |\n| - |\n", "| b |\n| - |", "| a |\n| - |\n\n| b |\n| - |\n"],
    ["- a\n  more\n", "- b", "- a\n  more\n- b\n"],
    ["- a\r- b\r", "- c\n- d", "- a\r- b\r- c\r- d\r"],
    [`- a\n\n\n${settings}`, "- b", `- a\n- b\n\n\n${settings}`],
    ["a\n\n<!-- Links -->\n[k]: k.md\n[^1]: b\n    c\n", "d", "a\n\nd\n\n<!-- Links -->\n[k]: k.md\n[^1]: b\n    c\n"],
    ["# a\n[k]: k.md\n", "d", "# a\n\nd\n\n[k]: k.md\n"],
    ["a\n\n[k]: k.md\n", "[l]: l.md", "a\n\n[k]: k.md\n\n[l]: l.md\n"],
    ["a\n\n<!-- end of list -->\n", "b", "a\n\n<!-- end of list -->\n\nb\n"],
    ["```\n[k]: k.md\n```\n", "b", "```\n[k]: k.md\n```\n\nb\n"],
  ];
  for (const [text, content, wanted] of cases) assert.equal(appendBlock(text, content), wanted);
  const board = parse(`## Done\n\n- a\n\n${settings}`);
  assert.equal(editSection(board, "Done", "replace", "- b"), board.text.replace("- a", "- b"));
  assert.equal(editSection(board, "Done", "replace", `- b\n\n${settings}`), board.text.replace("- a", "- b"));
  const quoted = parse("# A\n> # B\n> b\n\na\n");
  assert.equal(editSection(quoted, "A", "replace", "c"), "# A\nc\n");
  assert.throws(() => editSection(quoted, "B", "append", "c"), { code: "invalid_argument" });
});
