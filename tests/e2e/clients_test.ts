import * as fc from "fast-check";
import assert from "node:assert/strict";
import { entryFields } from "../../core/setup/clients/_entry.ts";
import { SettingsText } from "../../core/setup/clients/_settings_text.ts";
import { clientRules } from "../../core/setup/clients/places.ts";
import { lay, Machine, snapshot } from "../support/machine.ts";

const [cursor, codex] = ["cursor", "codex"].map((id) => clientRules().get(id));
const ENTRY = { command: 'C:\\Users\\João "J"\\cabecao.exe', args: ["mcp"] };
const CURSOR = ".cursor/mcp.json";

function machineWith(files) {
  const machine = new Machine();
  lay(machine.home, files);
  machine.text = (path) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(`${machine.home}/${path}`));
  machine.entry = () => new SettingsText(cursor, machine.text(CURSOR)).entry;
  return machine;
}

const withoutBackups = (files) => Object.fromEntries(Object.entries(files).filter(([path]) => !path.endsWith(".bak")));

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
    args: ["/d", "/c", "C:\\My Tools\\cabecao.cmd", "mcp", "--brain", "C:\\brain"],
  });
});

Deno.test("installing in every client and removing leaves each file as it was", async () => {
  const files = {
    ".claude.json": '{"numStartups":3,"projects":{"/a":{"mcpServers":{}}}}',
    ".codex/config.toml": "\ufeff# Mine\r\nmodel = 'small'",
    [CURSOR]: '{ "mcpServers": {\n\n} }\n',
    ".gemini/settings.json": '\ufeff{\r\n\t"theme": "dark" // Mine\r\n}',
    ".gemini/config/mcp_config.json": "",
    ".config/opencode/opencode.jsonc": "// Nothing yet",
  };
  await using machine = machineWith(files);
  const before = snapshot(machine.home);
  const { data, code } = await machine.json(["install-client", "--all"]);
  assert.deepEqual([code, data.clients.map(({ action }) => action)], [0, Array(8).fill("added")]);
  for (const [path, text] of Object.entries(files)) assert.equal(machine.text(`${path}.bak`), text);
  const installed = snapshot(machine.home);
  assert.ok((await machine.json(["install-client", "--all"])).data.clients.every((one) => one.action === "unchanged"));
  assert.equal((await machine.run(["install-client", "--all", "--print"])).code, 0);
  assert.deepEqual(snapshot(machine.home), installed);
  assert.equal((await machine.run(["install-client", "--all", "--remove"])).code, 0);
  assert.deepEqual(withoutBackups(snapshot(machine.home)), before);
});

Deno.test("what the client and the user changed meanwhile is kept, and so is their own backup", async () => {
  await using machine = machineWith({ [CURSOR]: '{\n  "n": 1\n}\n', [`${CURSOR}.bak`]: "mine" });
  await machine.run(["install-client", "Cursor"]);
  const { command } = machine.entry();
  const edited = machine.text(CURSOR).replace('"n": 1', '"n": 2').replace('"mcp"', '"mcp", "--mode", "read-only"')
    .replace(/"command": ".*"/, '"command": "moved", "timeout": 9');
  lay(machine.home, { [CURSOR]: edited });
  assert.equal((await machine.json(["install-client", "cursor"])).data.clients[0].action, "updated");
  assert.deepEqual({ ...machine.entry() }, { command, timeout: 9, args: ["mcp", "--mode", "read-only"] });
  const { data } = await machine.json(["install-client", "cursor", "--remove"]);
  assert.equal(machine.text(CURSOR), '{\n  "n": 2\n}\n');
  assert.match(Deno.readTextFileSync(data.clients[0].backup), /read-only/);
  assert.equal(machine.text(`${CURSOR}.bak`), "mine");
});

Deno.test("a file that does not parse is left alone and named, and the others are done", async () => {
  const utf16 = new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]);
  await using machine = machineWith({ [CURSOR]: '{\n"a": 1\n"b": 2}', ".claude.json": utf16 });
  const before = snapshot(machine.home);
  const { code, stdout } = await machine.run(["install-client", "cursor", "claude", "codex"]);
  assert.equal(code, 1);
  assert.match(stdout, /left alone .*mcp\.json\n.*comma expected on line 3[^]*\.claude\.json\n.*not UTF-8/);
  const { ".codex/config.toml": added, ...rest } = snapshot(machine.home);
  assert.ok(added);
  assert.deepEqual(rest, before);
  assert.equal((await machine.json(["install-client", "emacs"])).code, 2);
});

Deno.test("init registers the clients that it finds, and a second brain does not take them over", async () => {
  await using machine = machineWith({ [CURSOR]: "{}", ".gemini/settings.json": "{" });
  await machine.run(["init", "--dir", machine.root, "--no-clients"]);
  assert.equal(machine.text(CURSOR), "{}");
  const { code, stdout } = await machine.run(["init", "--dir", machine.root]);
  assert.equal(code, 0);
  assert.match(stdout, /Cursor +added[^]*Gemini CLI +left alone[^]*Try:[^]*Then restart/);
  const { data } = await machine.json(["init", "--dir", `${machine.home}/second`]);
  assert.ok(!data.clients.some(({ client }) => client === "claude-desktop"));
  const { command, args } = machine.entry();
  assert.deepEqual(args, ["mcp", "--brain", machine.root.replaceAll("\\", "/")]);
  assert.equal((await machine.run(args, { program: command })).code, 0);
});

Deno.test("init leaves alone an entry that reaches a brain elsewhere", async () => {
  const entry = (fields) => JSON.stringify({ mcpServers: { cabecao: fields } });
  const files = {
    [CURSOR]: entry({ command: "ssh", args: ["desk", "cabecao", "mcp"] }),
    ".claude.json": entry({ type: "http", url: "https://brain.example.invalid/mcp" }),
  };
  await using machine = machineWith(files);
  assert.equal((await machine.run(["init"])).code, 0);
  for (const [path, text] of Object.entries(files)) assert.equal(machine.text(path), text);
  const { data } = await machine.json(["install-client", "cursor", "claude-code"]);
  assert.deepEqual(data.clients.map(({ action }) => action), ["updated", "failed"]);
});
