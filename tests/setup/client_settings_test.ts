import * as fc from "fast-check";
import assert from "node:assert/strict";
import { entryFields } from "../../core/setup/clients/_entry.ts";
import { SettingsText } from "../../core/setup/clients/_settings_text.ts";
import { clientRules } from "../../core/setup/clients/places.ts";

const cursor = clientRules().get("cursor");
const codex = clientRules().get("codex");
const ENTRY = { command: 'C:\\Users\\João "J"\\cabecao.exe', args: ["mcp"] };

Deno.test("an entry goes into JSON with comments and comes out again, byte for byte", async () => {
  const gap = fc.constantFrom("", " ", "\n", "\n\n  ", " \n\t", " // a, }\n", " // b  \n", " /* c, */ ", "\n/* d */");
  const object = (members) =>
    fc.tuple(fc.array(gap, { minLength: 9, maxLength: 9 }), fc.boolean()).map(([[...gaps], trailing]) =>
      `{${members.map((member) => gaps.pop() + member + gaps.pop()).join(",")}${trailing ? "," : ""}${gaps.pop()}}`
    );
  const file = fc.subarray(['"a": {"command": "a"}', '"b" : {\n}'], { minLength: 1 }).chain(object)
    .chain((servers) => fc.shuffledSubarray(['"x": [1, "}"]', `"mcpServers": ${servers}`], { minLength: 1 }))
    .chain(object);
  await fc.assert(
    fc.property(file, fc.boolean(), fc.constantFrom("", "\ufeff"), (plain, crlf, bom) => {
      const text = bom + (crlf ? plain.replaceAll("\n", "\r\n") : plain);
      const installed = new SettingsText(cursor, text).withEntry(ENTRY);
      assert.equal(installed.entry.command, ENTRY.command);
      if (crlf && plain.includes("\n")) assert.doesNotMatch(installed.text, /[^\r]\n/);
      const removed = installed.withoutEntry().text;
      if (text.includes("mcpServers")) assert.equal(removed, text);
      else assert.deepEqual(removed.match(/\/\/.*|\/\*.*?\*\//g), text.match(/\/\/.*|\/\*.*?\*\//g));
    }),
    { seed: 6, numRuns: 1500 },
  );
});

Deno.test("an entry goes into TOML and comes out again, byte for byte", async () => {
  const lines = [
    "# Mine",
    "",
    'note = """\n[mcp_servers.cabecao]\n"""',
    "big = 9007199254740993",
    "[mcp_servers.other] # Keep\ncommand = 'other'",
    "[[list]]",
    "  ",
  ];
  await fc.assert(
    fc.property(fc.subarray(lines), fc.constantFrom("\n", "\r\n"), fc.boolean(), (chosen, newline, ends) => {
      const text = (chosen.join("\n") + (ends ? "\n" : "")).replaceAll("\n", newline);
      const installed = new SettingsText(codex, text).withEntry(ENTRY);
      assert.deepEqual(installed.entry, ENTRY);
      assert.equal(installed.withoutEntry().text, text);
    }),
    { seed: 6, numRuns: 300 },
  );
});

Deno.test("an entry that the user wrote in TOML is updated and removed where it stands", () => {
  const after = "\n# About the next\n[other]\nkey = 1\n";
  const entries = [
    '[mcp_servers."cabecao"]\ncommand = "old"\n\n[mcp_servers.cabecao.env]\nA = "b"\n',
    'mcp_servers.cabecao = { command = "old", env = { A = "b" } }\n',
    'mcp_servers.cabecao.command = "old"\nmcp_servers.cabecao.args = []\nmcp_servers.cabecao.env.A = "b"\n',
  ];
  for (const entry of entries) {
    const updated = new SettingsText(codex, `# Top\n${entry}${after}`).withEntry(ENTRY);
    assert.deepEqual(updated.entry, { ...ENTRY, env: { A: "b" } });
    assert.equal(updated.withoutEntry().text, `# Top\n${after}`);
  }
  const inline = new SettingsText(codex, 'mcp_servers = { other = { command = "x" } }\n');
  assert.throws(() => inline.withEntry(ENTRY), /cannot be edited/);
});

Deno.test("a Windows batch launcher is started through cmd", () => {
  const entry = entryFields(cursor, { executable: "C:\\My Tools\\cabecao.cmd", env: {} }, "C:\\brain");
  assert.deepEqual(entry, {
    command: "cmd",
    args: [
      "/d",
      "/c",
      "C:\\My Tools\\cabecao.cmd",
      "mcp",
      "--brain",
      "C:\\brain",
      "--format",
      "lines",
      "--scope",
      "auto",
    ],
  });
});
