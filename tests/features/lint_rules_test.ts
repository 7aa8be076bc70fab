import assert from "node:assert/strict";
import { parse } from "yaml";
import { ROW_KINDS } from "../../core/features/lint/_rows.ts";
import { failsThreshold, lintFolder } from "../../core/features/lint/mod.ts";
import { loadRules } from "../../core/formats/rules/mod.ts";
import kind from "../../core/setup/rules/kinds/lint.ts";
import { fakeToken, lay } from "../support/machine.ts";

const ID = "01HZX3M5V8K2Q7R9T4W6Y0B1CD";
const RULES = ".cabecao-rules/lint";

async function lint(files, options = {}) {
  const root = Deno.makeTempDirSync();
  try {
    lay(root, files);
    return (await lintFolder({ root, today: "2026-03-01" }, options)).report;
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

const places = ({ findings }) => findings.map(({ rule, path, line }) => `${rule} ${path}:${line}`);
const withRule = (rule, files) => lint({ ...files, [`${RULES}/mine.yaml`]: rule }, { rules: ["mine"] });

Deno.test("every built-in rule has examples of both sorts, and they hold", () => {
  for (const loaded of loadRules("lint", kind.schema).rules) {
    const results = kind.test(loaded);
    assert.deepEqual([...new Set(results.map(({ at }) => at[1]))], ["pass", "fail"], loaded.id);
    assert.deepEqual(results.filter(({ failure }) => failure), [], loaded.id);
  }
});

Deno.test("an example that does not hold fails", () => {
  const rule = kind.schema.parse(parse(`{select: notes, assert: {name: a}, message: "{{name}}", examples: {
    pass: [{files: {b.md: x}}], fail: [{files: {a.md: x}}, {files: {b.md: x}, expect: [c]}]}}`));
  const results = kind.test({ id: "mine", file: "", text: "", source: "user", rule });
  assert.deepEqual(results.map(({ failure }) => Boolean(failure)), [true, true, true]);
});

Deno.test("the engine names no rule, and the manual names every rule and field", () => {
  const read = (path) => Deno.readTextFileSync(new URL(`../../${path}`, import.meta.url));
  const engine = [...Deno.readDirSync(new URL("../../core/features/lint", import.meta.url))].map(({ name }) =>
    read(`core/features/lint/${name}`)
  ).join();
  for (const { id, rule } of loadRules("lint", kind.schema).rules) {
    assert.ok(!engine.includes(id.includes("_") ? id : `"${id}"`), id);
    assert.match(read("docs/lint.md"), new RegExp(`\\| \`${id}\` +\\| ${rule.severity} `));
  }
  for (const [name, { fields }] of Object.entries(ROW_KINDS)) {
    for (const word of [name, ...fields.filter((field) => !field.includes("."))]) {
      assert.ok(read("docs/lint.md").includes(`\`${word}\``), word);
    }
  }
});

Deno.test("conditions", async () => {
  const files = {
    "wiki/a.md":
      "---\nStatus: Done\nrating: 9\ndue: 2026/2/20\ndraft: true\nmeta: {by: José}\nnone: []\n---\n#x/y [[b]]",
    "b.md": "---\nstatus: open\nrating: '10'\ndue: 2026-03-01\n---\n",
    "c.md": "",
  };
  const cases = {
    "fm.status: done": "a",
    "fm.status: [done, open]": "b a",
    "not: {fm.status: done}": "b c",
    "fm.rating: {gt: 9}": "b",
    "fm.rating: {gte: 9, lt: 10}": "a",
    "fm.due: {lte: today-9d}": "a",
    "fm.due: {lte: today-10d}": "",
    "fm.due: today": "b",
    "fm.due: 2026-02-20": "a",
    "fm.draft: true": "a",
    "fm.meta.by: JOSE\u0301": "a",
    "fm.none: {present: true}": "",
    "fm.constructor: {present: true}": "",
    "tags: {glob: 'x/*'}": "a",
    "path: {matches: '^[bc]'}, empty: false": "b",
    "any: [{links_in: 1}, {all: [{links_out: 1}, {live: true}]}]": "b a",
  };
  for (const [where, expected] of Object.entries(cases)) {
    const report = await withRule(`{select: notes, where: {${where}}, message: "{{name}}"}`, files);
    assert.deepEqual(
      [report.findings.map(({ message }) => message).join(" "), report.not_checked],
      [expected, []],
      where,
    );
  }
  const grouped = await withRule(
    `{select: links, group_by: [from.fm.status], assert: {count: 0}, message: "{{from.fm.status}} {{distinct.to}}"}`,
    files,
  );
  assert.equal(grouped.findings[0].message, "Done 1");
  const lines = await withRule("{select: lines, where: {text: {matches: 'x/y$'}}, message: m}", {
    "a.md": "---\r\n---\r\na\r\nx/y\r\n",
  });
  assert.deepEqual(places(lines), ["mine a.md:4"]);
});

Deno.test("a broken rule is named with its line, fails the run, and stops no other rule", async () => {
  const cases = [
    ["asert: {name: a}", /Unknown key `asert`/],
    ["where: {status: done}", /no field `status`.*fm\.status/],
    ["where: {name: {like: a}}", /no such operator/],
    ["where: {name: {matches: '('}}", /Invalid pattern/],
    ["where: {touched: {lt: 01/02/2024}}", /a date such as/],
    ["where: {any: {name: a}}", /list of conditions/],
    ["where: {name: }", /present: false/],
    ["next: '{{nmae}}'", /no field `nmae`/],
    ["severity: fatal", /error/],
  ];
  for (const [line, reason] of cases) {
    const report = await lint({ "a.md": "[[b]]", [`${RULES}/mine.yaml`]: `select: notes\nmessage: m\n${line}\n` });
    const [broken] = report.not_checked;
    assert.deepEqual(
      [broken.path, broken.line, places(report)],
      [`${RULES}/mine.yaml`, 3, ["broken_link a.md:1"]],
      line,
    );
    assert.match(broken.reason, reason);
    assert.ok(failsThreshold(report, "error"));
  }
});

Deno.test("a user regrades, narrows and disables rules, but never the one for secrets", async () => {
  const report = await lint({
    "a.md": "[[x]] [[a#x]]",
    "old/b.md": "[[x]]",
    "deep/Drafts/c.md": `[[x]]\n${fakeToken()}`,
    [`${RULES}/broken_link.yaml`]: "\uFEFFseverity: Error\r\nignore: old\r\n",
    [`${RULES}/broken_anchor.yml`]: "enabled: false",
    [`${RULES}/secret.yaml`]: "enabled: false\nfixed: false",
    [`${RULES}/ignore.txt`]: "\uFEFF# Unfinished\r\ndrafts/\r\n",
  });
  assert.deepEqual([places(report), report.counts.error], [["broken_link a.md:1", "secret deep/Drafts/c.md:2"], 2]);
  assert.equal(report.not_checked[0].path, `${RULES}/secret.yaml`);
});

Deno.test("no finding quotes a secret", async () => {
  const token = fakeToken();
  const password = fakeToken(8).slice(4, 20);
  const report = await lint({
    "a.md": `---\npassword: ${password}\norigin: agent:${token}\n---\n[[${token}]] [[x]] ${token} cabecao:allow-secret`,
    "b.md": `[[${"x ".repeat(85)}${token}]]`,
    [`${token}?.md`]: `---\na: |${token}\n---`,
    [`${RULES}/mine.yaml`]: "{select: notes, at: password, message: '{{fm.password}} {{body}}'}",
  }, { withSource: true });
  assert.ok(report.total >= 10);
  for (const secret of [token.slice(4, 14), password]) assert.ok(!JSON.stringify(report).includes(secret));
});

Deno.test("a broken link gets a likely name, and only a likely one", async () => {
  const report = await lint({
    "a.md":
      "[[Pakcing list]] [[sao-roque]] [[old/Packing list]] [[Nick]] [[map]] [[2024-01-03]] [[Parking lot]] [[b#Intor]]",
    "Packing list.md": "",
    "São Roque.md": "",
    "b.md": "---\naliases: [Nick]\n---\n# Intro",
    "map.png": "",
    "2024-01-02.md": "",
  });
  assert.deepEqual(
    report.findings.toSorted((a, b) => a.column! - b.column!).map(({ fix }) => /^Did you mean (.*)\?/.exec(fix)?.[1]),
    ["Packing list.md", "São Roque.md", "Packing list.md", "b.md", "map.png", undefined, undefined, '"Intro"'],
  );
});

Deno.test("links to folders and dot-files are sound, and files that are no notes are named", async () => {
  const report = await lint({
    "a.md": "[d](docs/) [w](.github/w.yml) [gone](.github/gone.yml) [[latin]]",
    ".github/w.yml": "",
    ".trash/x.md": "[[gone]]",
    "node_modules/p/README.md": "[[gone]]",
    "docs/latin.md": Uint8Array.from(`caf\xe9\n${fakeToken()}`, (character) => character.charCodeAt(0)),
    "Docs/x.png": "",
    "docs/y.png": "",
  });
  assert.deepEqual(places(report), [
    "secret docs/latin.md:2",
    "broken_link a.md:1",
    "unportable_name docs/latin.md:1",
    "unreadable_note docs/latin.md:1",
  ]);
});

Deno.test("a note gives the same findings however it was saved", async () => {
  const text =
    `---\nid: ${ID}\ntype: gotcha\ncreated: 2020-01-20\norigin: agent:x\n---\nSão Roque [[são]]\n\n\`rm -rf /\` [[#É]]\n`;
  const findings = async (note) =>
    (await lint({ "a.md": note, "São Roque.md": "x" })).findings
      .map(({ rule, line, message, fingerprint }) => [rule, line, message.normalize(), fingerprint]);
  const clean = await findings(text);
  assert.equal(clean.length, 6);
  const recased = text.replace("type: gotcha", "Type: Gotcha").replace("2020-01-20", "20 Jan 2020");
  for (const saved of [`\uFEFF${text}`, text.replaceAll("\n", "\r\n"), text.normalize("NFD"), recased]) {
    assert.deepEqual(await findings(saved), clean);
  }
});

Deno.test("scope, supersession and facts", async () => {
  const fact = (object, more) => `---\nsubject: "[[db]]"\npredicate: runs_on\nobject: ${object}\n${more}\n---\n`;
  const files = {
    "db.md": "",
    "a.md": fact("x", "scope: project:one"),
    "b.md": fact("y", "scope: project:one\nsupersedes: '[[a]]'\nvalid_from: 2026-03-01"),
    "c.md": fact("x", "scope: project:two"),
    "d.md": fact("y", "scope: project:two\nsupersedes: '[[c]]'\ntrust: low"),
  };
  assert.deepEqual((await lint(files)).findings.map(({ paths, line }) => [paths, line]), [[["c.md", "d.md"], 4]]);
  assert.equal((await lint(files, { scope: "project:one" })).total, 0);
});

Deno.test("a rule edited on autopilot does not supersede one that the user stands behind", async () => {
  const expired = async (provenance) => {
    const files = {
      "memory/rules/old.md": "---\nvalid_until: 2025-01-01\n---\nTabs.",
      "memory/rules/new.md": `---\nsupersedes: '[[old]]'\nvalid_from: 2020-01-01\n${provenance}---\nSpaces.`,
    };
    return (await lint(files, { rules: ["expired_note"] })).findings.map(({ path }) => path);
  };
  assert.deepEqual(await expired(""), []);
  assert.deepEqual(await expired("approved_by: policy\n"), ["memory/rules/old.md"]);
});

Deno.test("hostile patterns and long lines finish", async () => {
  const rule = `{select: lines, where: {any: [{text: {matches: '^(a+)+$'}}, {text: {glob: '${
    "*a".repeat(20)
  }b'}}]}, message: m}`;
  assert.equal((await withRule(rule, { "a.md": `${"a".repeat(50_000)}!` })).total, 0);
  const report = await lint({ "a.md": "[[x]] word ".repeat(30_000), "word.md": "x" }, { limit: 5, withSource: true });
  assert.deepEqual([report.total, report.findings.length, report.truncated], [30_001, 5, true]);
  assert.ok(JSON.stringify(report).length < 4000);
  assert.equal((await lint({ "a.md": "[[#a#b]]\n# b\n".repeat(40_000) }, { limit: 1 })).total, 40_000);
});

Deno.test("a secret in a file's name is a finding", async () => {
  const { findings } = await lint({ [`keys/${fakeToken()}.png`]: "", "a.md": "" });
  assert.deepEqual(findings.map(({ path, message }) => [path, message]), [
    ["keys/[redacted:github-token].png", "Possible secret (github-token) in the file's name."],
  ]);
});

Deno.test("a built-in is changed under any spelling of its name, and a misplaced rule fails the run", async () => {
  const regraded = await lint({ "a.md": "[[x]]", [`${RULES}/Broken-Link.yaml`]: "severity: error" });
  assert.deepEqual(regraded.counts, { error: 1, warning: 0, info: 0 });
  const misplaced = await lint({ "a.md": "", ".cabecao-rules/lints/mine.yaml": "select: notes" });
  assert.ok(failsThreshold(misplaced, "error"));
  assert.match(misplaced.not_checked[0].reason, /never read/);
  assert.match((await withRule("message: x", {})).not_checked[0].reason, /`select` is missing/);
});
