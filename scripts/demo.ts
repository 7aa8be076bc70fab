// A real MCP client on a throwaway brain, in a throwaway home folder.
// @ts-types="@modelcontextprotocol/sdk/client"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { fileURLToPath } from "node:url";
import { styleText } from "node:util";
import type { Recalled } from "../core/features/memory/recalled.ts";
import type { ProblemJson } from "../core/base/problem.ts";
import { fillPlaceholders } from "../core/formats/rules/examples.ts";
import type { WriteReceipt } from "../core/change/plan.ts";

type Reply = Partial<Recalled & WriteReceipt & { error: ProblemJson }>;

const command = fileURLToPath(new URL(`../dist/cabecao${Deno.build.os === "windows" ? ".cmd" : ""}`, import.meta.url));
const home = Deno.makeTempDirSync({ prefix: "cabecao-demo-" });
const brain = `${home}/brain`;
const env = { PATH: Deno.env.get("PATH") ?? "", HOME: home, USERPROFILE: home, CABECAO_CONFIG_DIR: `${home}/config` };

function step(title: string): void {
  console.log(`\n${styleText("bold", title)}`);
}

/** Each line that the demo prints as an outcome is first checked to be true. */
function show(holds: unknown, outcome: string): void {
  if (!holds) throw new Error(`The demo went wrong at: ${outcome}`);
  console.log(outcome.replace(/^/gm, "   "));
}

function run(program: string, ...args: string[]): string {
  const { success, stdout, stderr } = new Deno.Command(program, { args, env, clearEnv: true }).outputSync();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim();
}

/** Calls one tool on a connection of its own, so that nothing can come from a server's memory. */
async function call(name: string, input: Record<string, unknown>, shown = input): Promise<Reply> {
  const client = new Client({ name: "demo", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: ["mcp", "--brain", brain], env }));
  try {
    console.log(styleText("cyan", `   → ${name} ${JSON.stringify(shown)}`));
    const { content } = await client.callTool({ name, arguments: input });
    return JSON.parse((content as { text: string }[])[0].text);
  } finally {
    await client.close();
  }
}

try {
  step("1. A new brain");
  show(true, run(command, "init", "--dir", brain, "--no-clients").split("\n")[0]);

  step("2. An agent remembers something");
  const saved = await call("remember", { type: "gotcha", content: "The staging database is wiped every Sunday." });
  show(saved.commit, `Saved as ${saved.path}, in one commit:`);
  show(true, styleText("dim", run("git", "-C", brain, "log", "-1", "--format=%b")));

  step("3. In a new connection, it recalls it");
  const [gotcha] = (await call("recall", { task: "load test data into staging" })).gotchas ?? [];
  show(gotcha, `${gotcha?.content} (origin ${gotcha?.origin}, trust ${gotcha?.trust})`);

  step("4. It is refused a secret");
  const secret = { content: fillPlaceholders("Deploy with ghp_{{random:36}}") };
  const { error } = await call("remember", secret, { content: "Deploy with ghp_…" });
  show(error?.code === "secret_detected", `${error?.code}: ${error?.message}`);

  step("5. It undoes the first write");
  const undone = await call("undo", { op: saved.op });
  const { gotchas } = await call("recall", {});
  show(undone.commit && gotchas?.length === 0, `${saved.path} is gone, and git has both steps.`);
} finally {
  Deno.removeSync(home, { recursive: true });
}
