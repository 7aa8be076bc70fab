import assert from "node:assert/strict";
import { fillPlaceholders } from "../../core/formats/rules/examples.ts";
import { loadRules } from "../../core/formats/rules/mod.ts";
import { compilePattern } from "../../core/formats/rules/pattern.ts";
import { loadScanner } from "../../core/formats/secrets/mod.ts";
import { secretRuleSchema } from "../../core/formats/secrets/schema.ts";
import { needs } from "../support/needs.ts";

const RULE = "message: Acme token\nkeywords: [acme_]\npattern: 'acme_(?<secret>[a-z0-9]{12})'\n";
const SAMPLE = fillPlaceholders("Use acme_{{random:12:lower}} here");

function withRules(files) {
  const root = Deno.makeTempDirSync();
  const folder = `${root}/.cabecao-rules/secrets`;
  Deno.mkdirSync(folder, { recursive: true });
  const save = (name, content) =>
    Deno.writeFileSync(`${folder}/${name}`, typeof content === "string" ? new TextEncoder().encode(content) : content);
  for (const [name, content] of Object.entries(files)) save(name, content);
  const found = async (text) => (await loadScanner(root)).scan(text, { honourAllow: false }).map(({ rule }) => rule);
  return { root, folder, save, found, [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }) };
}

Deno.test("a rule works however it was saved", async () => {
  const forms = [
    ["acme.yaml", RULE],
    ["acme.yml", RULE.trimEnd()],
    ["acme.YAML", `\ufeff${RULE.replaceAll("\n", "\r\n")}`],
    ["acme.yaml", `---\r${RULE.replaceAll("\n", "\r")}`],
    ["acme.yaml", RULE.replace("[acme_]", "[ACME_]")],
    ["acme.yaml", RULE.replace("[acme_]", "[e_]")],
    ["acme.yaml", RULE.replace("keywords: [acme_]\n", "")],
  ];
  for (const [name, text] of forms) {
    using rules = withRules({ [name]: text, "README.md": "Ours.", ".DS_Store": "" });
    assert.deepEqual(await rules.found(SAMPLE), ["acme"], text);
  }
});

Deno.test("a broken rule stops the scanner, with its file, line and cause", async () => {
  const bomb = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`).join("\n");
  const broken: [string | Uint8Array, RegExp][] = [
    [`${RULE}min_entrophy: 3\n`, /:4: Unknown key `min_entrophy`/],
    [`${RULE}examples:\r\n  pass: []\r\n  fails: []\r\n`, /:6: Unknown key `examples.fails`/],
    [`${RULE}min_entropy: high\n`, /:4: `min_entropy`/],
    [`${RULE}allow:\n  - ok\n  - '('\n`, /:6: Invalid pattern/],
    [`${RULE}pattern: again\n`, /:4: Invalid YAML/],
    [`${RULE}---\n${RULE}`, /:4: A file holds one rule/],
    ["message: x\n", /:1: The key `pattern` is missing/],
    ['message: x\npattern: "\\d+"\n', /:2: .*single quotes/],
    ["message: x\npattern: 'a(?=b)'\n", /:2: .*lookahead/],
    ["message: x\npattern: 'a*'\n", /:2: The pattern matches empty text/],
    ["message: x\npattern: '(a{1000}){1000}'\n", /:2: /],
    ["```yaml\n" + RULE + "```", /:1: This is a Markdown code fence/],
    [RULE.replace("pattern: ", "pattern:\u00a0"), /:3: .*no-break space/],
    ["", /:1: A rule is a list/],
    [`k0: &k0 [a]\n${bomb}`, /alias/],
    ["message: &a [*a]", /nests too deeply/],
    [`message: ${"[".repeat(20_000)}`, /Invalid YAML/],
    [`# ${"x".repeat(70_000)}`, /larger than 64 KB/],
    [new Uint8Array([0xff, 0xfe, 0x6d, 0]), /not UTF-8/],
  ];
  for (const [content, message] of broken) {
    using rules = withRules({ "acme.yaml": content });
    await assert.rejects(rules.found(""), { code: "invalid_rule", message });
    await assert.rejects(rules.found(""), { message: /^\.cabecao-rules\/secrets\/acme\.yaml:/ });
  }
});

Deno.test(needs("symlinks", "a symbolic link is refused, not followed or skipped"), async () => {
  using rules = withRules({});
  using other = withRules({ "acme.yaml": RULE });
  Deno.symlinkSync(`${other.folder}/acme.yaml`, `${rules.folder}/acme.yaml`);
  await assert.rejects(rules.found(""), { code: "invalid_rule", message: /Symbolic links/ });
  Deno.removeSync(rules.folder, { recursive: true });
  Deno.symlinkSync(other.folder, rules.folder);
  await assert.rejects(rules.found(""), { code: "invalid_rule", message: /symbolic link/ });
});

Deno.test("no file switches off or weakens a built-in scanner rule", async () => {
  const text = fillPlaceholders("cabecao:allow-secret\n\n\nghp_{{random:36}}");
  using rules = withRules({ "github-token.yaml": "message: x\npattern: never\nallow: ['.*']\n" });
  assert.deepEqual(await rules.found(text), ["github-token"]);
  rules.save("wide.yaml", "message: x\npattern: '(?s).+'\n");
  const finds = (await loadScanner(rules.root)).scan(text, { honourAllow: true });
  assert.deepEqual(finds.map(({ rule }) => rule), ["github-token"]);
  rules.save("github-token.yaml", "enabled: false\n");
  await assert.rejects(rules.found(text), { code: "invalid_rule" });
});

Deno.test("an edit to a rule counts at once, even when it keeps the file's size", async () => {
  using rules = withRules({ "acme.yaml": RULE });
  assert.deepEqual(await rules.found(SAMPLE), ["acme"]);
  assert.equal(await loadScanner(rules.root), await loadScanner(rules.root));
  rules.save("acme.yaml", RULE.replaceAll("acme_", "apex_"));
  assert.deepEqual(await rules.found(SAMPLE), []);
});

Deno.test("where a kind allows it, a file named like a built-in changes only the keys it gives", () => {
  using rules = withRules({ "JWT.yaml": "message: Session\n" });
  const loaded = loadRules("secrets", secretRuleSchema, `${rules.root}/.cabecao-rules`, "override");
  const matching = loaded.rules.filter(({ id }) => id.toLowerCase() === "jwt");
  assert.deepEqual(matching.map(({ source, rule }) => [source, rule.message, rule.keywords]), [
    ["changed", "Session", ["eyj"]],
  ]);
});

Deno.test("a pattern that would backtrack for ever finishes", () => {
  const text = `${"a".repeat(100_000)}!`;
  assert.equal(compilePattern("^(a+)+$").test(text), false);
  assert.deepEqual([...compilePattern("(a|aa)+(?<secret>!)").matches(text)], [{ from: 0, start: 1e5, end: 1e5 + 1 }]);
});

Deno.test("a scanner rule's ^ and $ match at each line, whatever ends it", async () => {
  using rules = withRules({ "pin.yaml": "message: Door code\npattern: '^door:\\n(?<secret>\\d{4})$'\n" });
  const scanner = await loadScanner(rules.root);
  for (const lineEnd of ["\n", "\r\n", "\r"]) {
    const text = ["a", "", "door:", "4821", "door:", "48210", "door:", "7305", ""].join(lineEnd);
    const finds = scanner.scan(text, { honourAllow: false });
    assert.deepEqual(finds.map(({ line, start, end }) => [line, text.slice(start, end)]), [[4, "4821"], [8, "7305"]]);
  }
});
