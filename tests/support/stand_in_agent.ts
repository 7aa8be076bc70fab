// Takes the place of `claude` and `codex`: finds its server as they do, and plays plan.json with the official MCP client.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const here = import.meta.dirname;
const report = (value) => console.log(`REPORT ${JSON.stringify(value)}`);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function configuredServer() {
  const at = Deno.args.indexOf("--mcp-config");
  if (at >= 0) return JSON.parse(Deno.readTextFileSync(Deno.args[at + 1])).mcpServers.cabecao;
  // Codex gets its server as TOML in its arguments.
  const setting = (key) => Deno.args.find((arg) => arg.startsWith(`mcp_servers.cabecao.${key}=`)).replace(/^.*?=/, "");
  const env = JSON.parse(setting("env").replace(/([{,])(\w+)=/g, '$1"$2":'));
  return { command: JSON.parse(setting("command")), args: JSON.parse(setting("args")), env };
}

/** Tests ask what the container allows, so any failure is the answer "no". */
function succeeds(attempt) {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

const prompt = await new Response(Deno.stdin.readable).text();
const client = new Client({ name: "stand-in", version: "1" });
await client.connect(new StdioClientTransport(configuredServer()));

const steps = {
  async call(name, input = {}) {
    const { content } = await client.callTool({ name, arguments: input }, undefined, { timeout: 300_000 });
    report(JSON.parse(content[0].text));
  },
  introduce: () =>
    report({ args: Deno.args, env: Deno.env.toObject(), prompt, cwd: Deno.cwd(), files: [...Deno.readDirSync(".")] }),
  read: (...paths) => report(paths.filter((path) => succeeds(() => Deno.readFileSync(path)))),
  write: (...paths) => report(paths.filter((path) => succeeds(() => Deno.writeTextFileSync(path, "x")))),
  text: (path) => report(Deno.readTextFileSync(path)),
  /** A helper in its group, one in a session of its own, one that is also orphaned, and one with no environment. */
  leaveHelpers() {
    const script = `trap '' TERM; while :; do sleep 1; done # ${here}`;
    const quiet = { stdin: "null", stdout: "inherit", stderr: "null" };
    new Deno.Command("/bin/sh", { args: ["-c", script], ...quiet }).spawn();
    new Deno.Command("/bin/sh", { args: ["-c", script], detached: true, ...quiet }).spawn();
    new Deno.Command("/bin/sh", { args: ["-c", '/bin/sh -c "$0" &', script], detached: true, ...quiet }).spawn();
    new Deno.Command("/bin/sh", { args: ["-c", script], clearEnv: true, ...quiet }).spawn();
  },
  ignoreSigterm: () => Deno.addSignalListener("SIGTERM", () => {}),
  /** Until the test lets it go on, if it ever does. */
  async wait() {
    console.log("WAITING");
    while (!succeeds(() => Deno.statSync(`${here}/go`))) await sleep(30);
  },
  exit: (code) => Deno.exit(code),
  crash: () => Deno.kill(Deno.pid, "SIGKILL"),
};

const plan = JSON.parse(Deno.readTextFileSync(`${here}/plan.json`));
for (const [step, ...args] of plan) await steps[step](...args);
Deno.exit(0);
