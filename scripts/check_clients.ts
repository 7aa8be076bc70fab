// Installs cabecao as users do, and shows it to the real clients and validators, which it gets from npm unless they
// are on PATH. They run in a temporary home, with no login and no model. Needs Node 22, git and actionlint.
import assert from "node:assert/strict";
import { fileURLToPath, pathToFileURL } from "node:url";
import { findProgram } from "../cli/launcher/machine.ts";
import { VERSION } from "../core/base/version.ts";
import { ROOT } from "./_bake.ts";
import { messageOf, scratchFolder } from "./_script.ts";
import { platformOf } from "./compile.ts";

const PACKAGES = {
  "claude": "@anthropic-ai/claude-code",
  "codex": "@openai/codex",
  "mcpb": "@anthropic-ai/mcpb",
  "mcp-inspector": "@modelcontextprotocol/inspector",
};
const TIME_LIMIT_MS = 300_000;

using scratch = scratchFolder();
const root = fileURLToPath(ROOT);
const work = scratch.path;
const home = `${work}/home`;
// Whatever a client would send to its maker ends here, and so does Deno's download of its base.
await using refusingProxy = Deno.serve(
  { hostname: "127.0.0.1", port: 0, onListen() {} },
  () => new Response(null, { status: 403 }),
);
const proxy = `http://127.0.0.1:${refusingProxy.addr.port}`;
const OFFLINE = {
  HTTPS_PROXY: proxy,
  HTTP_PROXY: proxy,
  https_proxy: proxy,
  http_proxy: proxy,
  NO_PROXY: "",
  no_proxy: "",
};

/** Gives all that it printed. */
async function run(words: string[], options: Deno.CommandOptions = {}): Promise<string> {
  const [program, ...args] = words;
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  const command = new Deno.Command(program, { args, cwd: root, signal, ...options });
  const { success, stdout, stderr } = await command.output();
  const text = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  assert.ok(success, `${words.join(" ")}\n${text}`);
  return text;
}

function runAtHome(words: string[], folder = home): Promise<string> {
  Deno.mkdirSync(folder, { recursive: true });
  const PATH = `${work}/npm/bin:${work}/tools/node_modules/.bin:${Deno.env.get("PATH")}`;
  const env = {
    PATH,
    HOME: folder,
    CI: "true",
    NO_COLOR: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    ...OFFLINE,
  };
  return run(words, { cwd: folder, clearEnv: true, env });
}

async function tryMainFlow(cabecao: string, folder: string): Promise<void> {
  await runAtHome([cabecao, "init"], folder);
  await runAtHome([cabecao, "remember", "Green tea turns bitter over 80 °C", "--type", "gotcha"], folder);
  assert.match(await runAtHome([cabecao, "recall", "tea"], folder), /bitter/);
  await runAtHome([cabecao, "sandbox"], folder);
}

async function inspect(server: object): Promise<void> {
  Deno.writeTextFileSync(`${work}/servers.json`, JSON.stringify({ mcpServers: { cabecao: server } }));
  const options = ["--config", `${work}/servers.json`, "--server", "cabecao", "--method", "tools/list", "--strict"];
  assert.match(await runAtHome(["mcp-inspector", "--cli", ...options]), /"name": "recall"/);
}

const CHECKS: Record<string, () => Promise<unknown>> = {
  async "install from the tarball"() {
    await run([Deno.execPath(), "task", "package", "--output-dir", work]);
    await run(["npm", "install", "--global", "--prefix", `${work}/npm`, `${work}/cabecao-${VERSION}.tgz`]);
    await tryMainFlow("cabecao", home);
  },
  async "install from a git URL, with the clone deleted"() {
    const clone = `${work}/clone`;
    await run(["git", "clone", "--quiet", pathToFileURL(root).href, clone]);
    await run([Deno.execPath(), "install", "--frozen"], { cwd: clone });
    await run([Deno.execPath(), "task", "install", "--prefix", `${work}/local`], { cwd: clone, env: OFFLINE });
    Deno.removeSync(clone, { recursive: true });
    await tryMainFlow(`${work}/local/bin/cabecao`, `${work}/second-home`);
  },
  "claude mcp list": async () => assert.match(await runAtHome(["claude", "mcp", "list"]), /^cabecao: .* Connected/m),
  "codex mcp list": async () => assert.match(await runAtHome(["codex", "mcp", "list"]), /^cabecao .* enabled/m),
  "the MCP Inspector's strict tools/list": () =>
    inspect(JSON.parse(Deno.readTextFileSync(`${home}/.claude.json`)).mcpServers.cabecao),
  async "both clients read their files after --remove"() {
    await runAtHome(["cabecao", "install-client", "--remove"]);
    for (const client of ["claude", "codex"]) assert.match(await runAtHome([client, "mcp", "list"]), /No MCP servers/);
  },
  async "claude plugin validate"() {
    for (const path of [root, `${root}core/setup/clients/plugin`]) {
      await runAtHome(["claude", "plugin", "validate", "--strict", path]);
    }
  },
  async "claude plugin install, and its server"() {
    await runAtHome(["claude", "plugin", "marketplace", "add", root]);
    await runAtHome(["claude", "plugin", "install", "cabecao@cabecao"]);
    assert.match(await runAtHome(["claude", "mcp", "list"]), /^plugin:cabecao:cabecao: .* Connected/m);
  },
  async "mcpb validate, and the unpacked server"() {
    await run([Deno.execPath(), "task", "mcpb", "--output-dir", work]);
    await runAtHome(["mcpb", "unpack", `${work}/cabecao-${platformOf()}.mcpb`, `${work}/bundle`]);
    await runAtHome(["mcpb", "validate", `${work}/bundle/manifest.json`]);
    const filled = Deno.readTextFileSync(`${work}/bundle/manifest.json`)
      .replaceAll("${__dirname}", `${work}/bundle`).replaceAll("${user_config.brain}", `${home}/cabecao`);
    await inspect(JSON.parse(filled).server.mcp_config);
  },
  "actionlint": () => run(["actionlint"]),
};

const missing = Object.entries(PACKAGES).filter(([program]) => !findProgram(program, Deno.env.toObject()));
if (missing.length > 0) await run(["npm", "install", "--prefix", `${work}/tools`, ...missing.map(([, name]) => name)]);
for (const [name, check] of Object.entries(CHECKS)) {
  try {
    await check();
    console.log(`ok      ${name}`);
  } catch (error) {
    console.log(`FAILED  ${name}\n${messageOf(error)}`);
    Deno.exitCode = 1;
  }
}
