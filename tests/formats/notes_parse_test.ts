import * as fc from "fast-check";
import assert from "node:assert/strict";
import { parseFlatYaml } from "../../core/formats/notes/_flat_yaml.ts";
import { parseFullYaml } from "../../core/formats/notes/_yaml.ts";
import {
  conflictOf,
  decodeNote,
  hasAnchor,
  parseDay,
  parseNote,
  portabilityProblem,
  proseOf,
  startsWithFrontmatter,
  today,
  validityOn,
  wikilinkTarget,
} from "../../core/formats/notes/mod.ts";

const ID = "01HZX3M5V8K2Q7R9T4W6Y0B1CD";
const parse = (text: string) => parseNote("n.md", text);
const targets = (text: string) => parse(text).links.map((link) => link.target);
const textFrom = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));
const markdown = textFrom(
  [..."ab é#^|!()[]`\\>-=\t", "\n", "\n", "\n\n", "[[", "]]", "](", "```", "~~~", "%%", "$$", "<!--", "-->", "- ", "# "]
    .concat("---\n", "[[x]]", "k: ", "    ", "- [ ] ", " #t", '"', "&a ", "*a"),
  40,
);

Deno.test("every form of link is read with its place", () => {
  const text = `---\nsee: "[[A|a]]" # [[comment]]\nraw: [[B]]\nlist:\n  - '[[It''s]]'\n---\n` +
    `![[pic.png|20]] [[C#H#I|c]] [[#^id]]\n| [[D\\|d]] |\n[e](e%20f.md#G%20h "t") [![i](<i j.png>)](k(1).md)\n` +
    `[web](https://x.test) [[1]](https://x.test) \\[[no]] [[Rent [flat]]] [100](100%.md)`;
  assert.deepEqual(
    parse(text).links.map((
      link,
    ) => [link.target, link.anchor, link.property, link.line, text.slice(link.start, link.end)]),
    [
      ["A", undefined, "see", 2, "A"],
      ["B", undefined, "raw", 3, "B"],
      ["It's", undefined, "list", 5, "It''s"],
      ["pic.png", undefined, undefined, 7, "pic.png"],
      ["C", "H#I", undefined, 7, "C"],
      ["", "^id", undefined, 7, ""],
      ["D", undefined, undefined, 8, "D"],
      ["e f.md", "G h", undefined, 9, "e%20f.md"],
      ["i j.png", undefined, undefined, 9, "i j.png"],
      ["k(1).md", undefined, undefined, 9, "k(1).md"],
      ["Rent [flat]", undefined, undefined, 10, "Rent [flat]"],
      ["100%.md", undefined, undefined, 10, "100%.md"],
    ],
  );
  assert.deepEqual(targets("- ~~~struck [[a]]\n  [[b]]\n- [[c]]"), ["c"]);
  assert.deepEqual(targets("[[[[a]] and [[b]]]] [see [[c]]]"), ["a", "b", "c"]);
  assert.deepEqual(["[[a#b|c]]", "[[a]] [[b]]", "a"].map(wikilinkTarget), ["a", undefined, undefined]);
});

Deno.test("code, formulas and comments hold no links or tags", () => {
  for (
    const hidden of [
      "`[[x]] #x`",
      "``a ` [[x]]``",
      "a `b\n[[x]]` c",
      "````\n```\n[[x]]\n````",
      "- item\n  ```\n  [[x]]\n\n  ```",
      "> ```\n> [[x]]",
      "text\n\n    [[x]]\n\t#x",
      "%% [[x]]\n\n```\n#x %%",
      "<!-- [[x]] -->",
      "$$\n[[x]]\n$$",
    ]
  ) {
    const note = parse(`${hidden}\n\n[[seen]] #seen`);
    assert.deepEqual([note.links.map((link) => link.target), note.tags], [["seen"], ["seen"]], hidden);
  }
  for (
    const shown of ["- a\n\n    [[x]]", "a\n    [[x]]", "it`s\n\n[[x]] `", "- a`\n- [[x]]`", "100%% [[x]]", "\\`[[x]]`"]
  ) {
    assert.deepEqual(targets(shown), ["x"], shown);
  }
  assert.equal(proseOf(parse("---\na: b\n---\nx `y` [[z]] #t w")).replace(/[\0\n]/g, ""), "x    w");
});

Deno.test("tags, headings, blocks and tasks", () => {
  const note = parse(
    "---\ntags: one, #two\n---\n# C# ##\n#a/b #1984 #y1 x#no #中文，#🌵 #A/B\n\nOld\n===\n## Q: why?\n- [ ] a ^b-1\n- [x] b\n1. [ ] c\n",
  );
  assert.deepEqual(note.tags, ["one", "a/b", "y1", "中文"]);
  assert.deepEqual(note.headings.map(({ level, text }) => `${level} ${text}`), ["1 C#", "1 Old", "2 Q: why?"]);
  assert.equal(note.openTasks, 2);
  for (const anchor of ["q why", "Old#Q why", "q-why", "^B-1", "C#"]) assert.ok(hasAnchor(note, anchor), anchor);
  for (const anchor of ["Q", "C#Q why", "^b"]) assert.ok(!hasAnchor(note, anchor), anchor);
});

Deno.test("the schema binds managed notes only, in any letter case", () => {
  const fields = "Type: Recipe\ncreated: 01/02/2024\norigin: Kenya\n";
  const own = parse(`---\nid: 7\n${fields}---\n`);
  assert.deepEqual([own.managed, own.problems, own.origin, own.trust], [false, [], "human", "high"]);
  assert.deepEqual(parse(`---\nID: ${ID}\n${fields}---\n`).problems.map(({ line }) => line), [3, 4, 5]);
  const note = parse(
    `---\nid: ${ID.toLowerCase()}\nTYPE: Fact\nOrigin: Agent:Codex\nScope: Project:Site\nsubject: [[Ana]]\n` +
      "predicate: lives_in\nobject: 12\nvalid_until: 2025-03-01\nexpires_at: 2025/1/2\naliases: One, two\n---\n",
  );
  assert.deepEqual(
    [note.problems, note.id, note.type, note.origin, note.trust, note.scope, note.validUntil, note.aliases, note.fact],
    [[], ID, "fact", "agent:Codex", "medium", "project:Site", "2025-01-02", ["One, two"], {
      subject: "[[Ana]]",
      predicate: "lives_in",
      object: "12",
    }],
  );
  assert.equal(parseNote("raw/a.md", "x").trust, "low");
});

Deno.test("a private mark is seen however it is spelled", () => {
  const front = [
    "Private: TRUE",
    "private: yes",
    "private: 'true'",
    "private: false\nPRIVATE: true",
    "Tags: [Private/x]",
  ];
  for (const text of [...front.map((line) => `---\n${line}\n---\n`), "a #Private.", "(#private)", "%% #private %%"]) {
    assert.ok(parse(text).private, text);
  }
  for (const text of ["---\nprivate: false\n---\n", "#privateer", "`#private`", "[[a#private]]", "private"]) {
    assert.ok(!parse(text).private, text);
  }
});

Deno.test("frontmatter that cannot be read is a problem with a line", () => {
  const bomb = "a0: &a0 [x]\n" +
    Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join("\n");
  const cases = [["a: 1\nb: c: d", 3], ["a: 1\na: 2", 3], ["private:true", 2], [bomb, 2], ["a: &a [*a]", 2], [
    "a: *b",
    2,
  ]]
    .concat([[`a: ${"[".repeat(30_000)}`, 2], [`a: ${"[".repeat(20)}${"]".repeat(20)}`, 2], [
      `a: ${"é".repeat(40_000)}`,
      2,
    ]]);
  for (const [yaml, line] of cases) {
    const note = parse(`---\n${yaml}\n---\nbody`);
    assert.deepEqual([note.problems.map((p) => [p.kind, p.line]), note.frontmatter, note.body], [
      [["syntax", line]],
      {},
      "body",
    ]);
  }
  assert.deepEqual(
    ["\uFEFFx", "---\n---", "---\r\na: 1\r\n---\r\n", "---\n\ntext", "a\n---\nb\n---"].map(startsWithFrontmatter),
    [true, true, true, false, false],
  );
  assert.ok(parse("---\rprivate: true\r---\r").private);
  assert.match(parse("---\na: 1\nb:\u00a02\n---\n").problems[0].message, /no-break space/);
  assert.equal(decodeNote(Uint8Array.of(0x63, 0xe9)), undefined);
  assert.equal(decodeNote(Uint8Array.of(0xef, 0xbb, 0xbf, 0x61)), "\uFEFFa");
});

Deno.test("the fast path agrees with the yaml package wherever it answers", async () => {
  const value = textFrom([..."aé 10.-:#,'\"[]{}ex~_", "true", "Null", "0x", '"[[a]]"', "2024-01-02", "b", "c"], 4);
  const start = fc.constantFrom("a: ", "b:", "c d: ", "toString:  ", "True: ", "- ", "  - ", "  -", "é: ", "");
  const line = fc.tuple(
    start,
    fc.oneof(value, fc.constant(""), fc.array(value, { maxLength: 3 }).map((v) => `[${v}]`)),
  );
  let answered = 0;
  await fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 3 }), fc.constantFrom("\n", "\r\n"), (lines, ending) => {
      const yaml = lines.map((parts) => parts.join("") + ending).join("");
      const fast = parseFlatYaml(yaml);
      if (!fast) return;
      answered++;
      assert.deepEqual(fast, parseFullYaml(yaml));
    }),
    { seed: 1, numRuns: 20_000 },
  );
  assert.ok(answered > 1000);
});

Deno.test("any text parses, and the same with CRLF, CR, a BOM or decomposed accents", async () => {
  function summary(text: string) {
    const { links, headings, tags, blockIds, openTasks, problems } = parse(text);
    for (const link of links) assert.ok(link.start <= link.end && link.end <= text.length);
    const found = [links.map((l) => [l.target, l.anchor, l.line]), headings.map((h) => [h.text, h.level, h.line])];
    return JSON.stringify([found, tags, blockIds, openTasks, problems.length]).normalize();
  }
  await fc.assert(
    fc.property(markdown, (text) => {
      for (
        const saved of [
          text.replaceAll("\n", "\r\n"),
          text.replaceAll("\n", "\r"),
          `\uFEFF${text}`,
          text.normalize("NFD"),
        ]
      ) {
        assert.equal(summary(saved), summary(text));
      }
    }),
    { seed: 2, numRuns: 5000 },
  );
});

const MORE_MARKS = [
  '<a b="',
  "<code>",
  "%% ",
  "\n[a]: b",
  "[](a(",
  '[](a "',
  "{#a",
  "\n- - a\n",
  "\n!!! a ",
  "]",
  "<a:",
];

Deno.test("long runs of any mark finish", () => {
  // Each would take minutes if the work grew with the square of the length.
  for (
    const piece of ["[", "[[a", "[](", "`a``", "<!--", " ", "> ", "- ", "#", " ^a", "$$ \n", "a\n=\n", "```\n>"].concat(
      MORE_MARKS,
    )
  ) {
    assert.deepEqual(targets(`[[x]]\n\nb${piece.repeat(200_000 / piece.length)}`), ["x"]);
  }
});

Deno.test("days are read in every spelling that has one meaning", () => {
  const spellings = [
    "2024-03-25",
    "2024/3/25",
    "2024-03-25T23:30:00-03:00",
    "25/03/2024",
    "3/25/2024",
    "25.3.2024",
    20240325,
  ];
  for (
    const day of [
      ...spellings,
      "March 25th, 2024",
      "Mon, 25 Mar 2024 10:00 GMT",
      "25 de março de 2024",
      "2024年3月25日",
    ]
  ) {
    assert.equal(parseDay(day), "2024-03-25", String(day));
  }
  for (const day of ["01/02/2024", "2023-02-29", "2024-13-01", "25/03/24", "soon", 2024, null]) {
    assert.equal(parseDay(day), undefined);
  }
  assert.equal(today(new Date(2024, 0, 5, 23, 59)), "2024-01-05");
  const period = { validFrom: "2024-01-02", validUntil: "2024-01-03" };
  assert.deepEqual(["01", "02", "03"].map((d) => validityOn(period, `2024-01-${d}`)), [
    "not_yet_valid",
    "current",
    "expired",
  ]);
});

Deno.test("conflict copies and names that do not travel", () => {
  for (
    const mark of [
      ".conflict-my-mac.local-20240102-030405",
      ".sync-conflict-20240102-030405-ABCDEF1",
      ".conflicted.1721431903785",
      " (Ana's conflicted copy 2024-01-02)",
      " (conflicted copy 2024-01-02 030405)",
      " (Conflicted copy iPhone 202401020304)",
    ]
  ) assert.equal(conflictOf(`a/b.c${mark}.md`), "a/b.c.md");
  for (const path of ["conflict-resolution.md", "On (conflicted copy handling).md"]) {
    assert.equal(conflictOf(path), undefined);
  }
  for (
    const path of ["a/NUL.md", "com1.x.md", "a?.md", "a./b.md", "a\u200B.md", "a\u200Db.md", "a\n.md", "é".repeat(128)]
  ) {
    assert.ok(portabilityProblem(path), path);
  }
  for (const path of ["console.md", "👩🏽‍💻 ❤️ 1️⃣ 🏳️‍🌈.md", "a".repeat(255), "می‌خواهم.md"]) {
    assert.equal(portabilityProblem(path), undefined, path);
  }
});

Deno.test("what other tools write is read as they read it", () => {
  const cases: [string, string[]][] = [
    ['<a HREF=a.md>a</a> <img\nsrc="b&amp;c.png?v=2"> <a href="https://x.test/d.md">', ["a.md", "b&c.png"]],
    ['=== "Tab"\n\n    ??? tip\n\n        [a](a.md)\n\n            [code](b.md)', ["a.md"]],
    ["[^1]: [a](a.md)\n\n    [[b]]", ["a.md", "b"]],
    ['<script src="a.js">\nx = [["b"]];\n</script>\n\nc <code>[[d]] e[0](f)</code>', ["a.js"]],
    ['<div markdown="1">\n[a](a) [[b]]\n</div>\n\n<div>\n[c](c) [[d]]\n</div>', ["a", "b", "d"]],
    ["a %% [[b]] #c %% [d](why?.md)\n\n[//]: # (e)\n[todo]: later", ["b", "why?.md"]],
  ];
  for (const [text, wanted] of cases) assert.deepEqual([targets(text), parse(text).tags], [wanted, []], text);
  assert.deepEqual(parse("title:: A/B\nalias:: [[c, d]], e\n\n- f").aliases, ["A/B", "c, d", "e"]);
});

Deno.test("anchors that sites make are found", () => {
  const note = parse(
    '## Fix\n## Fix\n## 🚀 Café [menu](m.md) &amp; `<b>`\n## Data {#pii}\n> ## Hours\n\n<a name="old"></a>\n',
  );
  for (const anchor of ["fix-1", "fix_1", "-café-menu--b", "cafe-menu-b", "pii", "data", "hours", "user-content-old"]) {
    assert.ok(hasAnchor(note, anchor), anchor);
  }
  for (const anchor of ["fix-2", "menu", "new"]) assert.ok(!hasAnchor(note, anchor), anchor);
});
