import assert from "node:assert/strict";
import { SettingsText } from "../../core/setup/clients/_settings_text.ts";
import { clientRules } from "../../core/setup/clients/places.ts";
import { lay, Machine, snapshot } from "../support/machine.ts";

const cursor = clientRules().get("cursor");
const CURSOR = ".cursor/mcp.json";
const USUAL = ["--format", "lines", "--scope", "auto"];

function machineWith(files) {
  const machine = new Machine();
  lay(machine.home, files);
  machine.text = (path) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(`${machine.home}/${path}`));
  machine.entry = () => new SettingsText(cursor, machine.text(CURSOR)).entry;
  return machine;
}

const withoutBackups = (files) => Object.fromEntries(Object.entries(files).filter(([path]) => !path.endsWith(".bak")));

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
  const { command, args } = machine.entry();
  const launcher = args.slice(0, args.indexOf("mcp"));
  const edited = machine.text(CURSOR).replace('"n": 1', '"n": 2').replace('"mcp"', '"mcp", "--mode", "read-only"')
    .replace(/"command": ".*"/, '$&, "timeout": 9').replace(/"[^"\n]*[\\/]cabecao[^"\\/]*"/, '"moved"');
  lay(machine.home, { [CURSOR]: edited });
  assert.equal((await machine.json(["install-client", "cursor"])).data.clients[0].action, "updated");
  assert.deepEqual({ ...machine.entry() }, {
    command,
    timeout: 9,
    args: [...launcher, "mcp", "--mode", "read-only", ...USUAL],
  });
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
  const { ".codex/config.toml": added, ".codex/hooks.json": hooks, ...rest } = snapshot(machine.home);
  assert.ok(added && hooks);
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
  // On Windows, cmd and the batch file come first.
  assert.deepEqual(args.slice(args.indexOf("mcp")), ["mcp", "--brain", machine.root, ...USUAL]);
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
