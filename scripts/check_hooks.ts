// Plays two sessions of each real client against a mock model that never calls a cabecao tool, and shows that memory
// reached the model through the hooks alone. It needs git, npm and a build. The clients run in a temporary home.
// Usage: deno run -A scripts/check_hooks.ts [--tools FOLDER] [CLIENT...]. FOLDER keeps the clients for the next run.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { ulid } from "ulid";
import { decode, parentOf, statOf } from "../core/base/files.ts";
import { DIST, messageOf, scratchFolder } from "./_script.ts";
import { REAL_CLIENTS, type RealClient } from "./hooks/clients.ts";
import { MockModel, type ToolCall } from "./hooks/mock_model.ts";

const CABECAO = Deno.env.get("CABECAO_BIN") ?? `${DIST}/cabecao`;
const NODE = "node@22";
const TIME_LIMIT_MS = 300_000;

const PREFERENCE = "Answer in short sentences, with British spelling";
const FOR_PROMPT = "The invoice exporter rounds totals half to even, as the auditors require";
const FOR_FILE = "Amounts here are whole cents and never floats";
const REQUEST = "Change how the invoice exporter rounds totals";
const READ_FILE = "src/money.ts";
const WRITTEN_FILE = "src/rounding.ts";
/** Newer memories, enough that the start has no room for the two above. */
const FILLERS = 150;
const LONG_AGO = "2020-01-01";

type Run = (words: string[]) => Promise<string>;

async function run([program, ...args]: string[], options: Deno.CommandOptions): Promise<string> {
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  const { success, stdout, stderr } = await new Deno.Command(program, { args, signal, stdin: "null", ...options })
    .output();
  assert.ok(success, `${program} ${args.join(" ")}\n${decode(stdout)}${decode(stderr)}`);
  return decode(stdout);
}

function writeFiles(root: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(parentOf(`${root}/${path}`), { recursive: true });
    Deno.writeTextFileSync(`${root}/${path}`, text);
  }
}

async function install(clients: RealClient[], tools: string): Promise<void> {
  const packages = [NODE, ...clients.map((client) => client.package)];
  const names = packages.map((spec) => spec.slice(0, spec.lastIndexOf("@")));
  if (names.every((name) => statOf(`${tools}/node_modules/${name}`))) return;
  // Some of them put their executable in place with an install script.
  const allowScripts = Object.fromEntries(names.map((name) => [name, true]));
  if (!statOf(`${tools}/package.json`)) writeFiles(tools, { "package.json": JSON.stringify({ allowScripts }) });
  await run(["npm", "install", "--no-audit", "--no-fund", ...packages], { cwd: tools });
}

async function fillBrain(brain: string, inProject: Run): Promise<void> {
  const today = new Date().toISOString().slice(0, 10);
  const save = (type: string, text: string, properties: object): void => {
    const id = ulid();
    const frontmatter = JSON.stringify({ id, type, scope: "project:shop", ...properties });
    writeFiles(brain, { [`memory/${type}s/${id}.md`]: `---\n${frontmatter}\n---\n${text}\n` });
  };
  await inProject([CABECAO, "remember", PREFERENCE, "--type", "preference"]);
  save("fact", FOR_PROMPT, { created: LONG_AGO });
  save("fact", FOR_FILE, { created: LONG_AGO, files: [READ_FILE] });
  for (let n = 0; n < FILLERS; n++) {
    const text = `Greenhouse bench ${n} gets watered at dawn, and its seedlings wilt by noon otherwise.`;
    save(n % 2 ? "gotcha" : "fact", text, { created: today });
  }
}

/** Each thing that should have reached the model, and whether it did. */
function judge(first: string[], second: string[]): Record<string, boolean> {
  const count = (request: string | undefined, text: string): number => (request ?? "").split(text).length - 1;
  const handoff = second[0]?.split("# Automatic handoff")[1] ?? "";
  return {
    "the start text": count(first[0], PREFERENCE) === 1,
    "a prompt's memory": count(first[0], FOR_PROMPT) === 1 && count(second[0], FOR_PROMPT) === 0,
    "a file's memory": count(first[0], FOR_FILE) === 0 && count(first.at(-1), FOR_FILE) === 1,
    "the automatic handoff": [REQUEST, WRITTEN_FILE, "trunk"].every((text) => handoff.includes(text)),
  };
}

async function check(name: string, tools: string, home: string): Promise<Record<string, boolean>> {
  const client = REAL_CLIENTS[name];
  await using model = new MockModel();
  const project = `${home}/shop`;
  writeFiles(home, {
    ".gitconfig": "[user]\nname = Check\nemail = check@example.invalid\n",
    [`shop/${READ_FILE}`]: "export const total = 0;\n",
    ...client.files(model.url),
  });
  const PATH = `${tools}/node_modules/.bin:${Deno.env.get("PATH")}`;
  const proxies = { HTTPS_PROXY: model.url, HTTP_PROXY: model.url, NO_PROXY: "127.0.0.1" };
  const env = { PATH, HOME: home, PWD: project, NO_COLOR: "1", ...proxies, ...client.env(model.url) };
  const inProject: Run = (words) => run(words, { cwd: project, clearEnv: true, env });

  async function playSession(prompt: string, calls: ToolCall[]): Promise<string[]> {
    model.requests = [];
    model.script = calls;
    await inProject(client.command(prompt));
    return model.requests;
  }

  await inProject(["git", "init", "--quiet", "--initial-branch=trunk"]);
  await inProject([CABECAO, "init"]);
  await fillBrain(`${home}/cabecao`, inProject);
  const first = await playSession(REQUEST, client.calls(`${project}/${READ_FILE}`, `${project}/${WRITTEN_FILE}`));
  const second = await playSession("Where were we?", []);
  // It waits its turn behind the syncs that the hooks started, so none is left writing to the folder.
  await inProject([CABECAO, "sync", "--log"]);
  writeFiles(tools, { [`${name}.log`]: [...first, "", ...second, ""].join("\n") });
  return judge(first, second);
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { tools: { type: "string" } } });
const names = positionals.length > 0 ? positionals : Object.keys(REAL_CLIENTS);
assert.ok(names.every((name) => name in REAL_CLIENTS), `Choose from ${Object.keys(REAL_CLIENTS).join(", ")}.`);
using scratch = scratchFolder();
const tools = resolve(values.tools ?? `${scratch.path}/tools`);
await install(names.map((name) => REAL_CLIENTS[name]), tools);
for (const name of names) {
  try {
    for (const [what, reached] of Object.entries(await check(name, tools, `${scratch.path}/${name}`))) {
      console.log(`${reached ? "ok    " : "FAILED"}  ${name}: ${what}`);
      if (!reached) Deno.exitCode = 1;
    }
  } catch (error) {
    console.log(`FAILED  ${name}\n${messageOf(error)}`);
    Deno.exitCode = 1;
  }
}
