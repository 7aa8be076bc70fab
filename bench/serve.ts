// Many signed-in clients read and write one brain through `cabecao serve`. Exits 1 on a lost write, a 5xx or growth.
// Usage: deno run -A bench/serve.ts [CLIENTS] [SECONDS]
import { sleep } from "../core/base/files.ts";
import { callTool, signInAndConnect } from "../tests/support/remote_client.ts";
import { BIN } from "./_cabecao.ts";

const [CLIENTS = 50, SECONDS = 60] = Deno.args.map(Number);
const NOTES = 1_000;
const SHARED = "wiki/Shared.md";
/** The last quarter's memory over the second's. The first is for warming up. */
const MAX_GROWTH = 1.15;

const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-bench-" }));
const root = `${home}/brain`;
const password = crypto.randomUUID();
const options = { env: { HOME: home, PATH: Deno.env.get("PATH") ?? "", LOGIN: password }, clearEnv: true, cwd: home };

async function run(program: string, ...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, ...options }).output();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

function quantile(values: number[], share: number): number {
  return Math.round(values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)]);
}

async function makeBrain(): Promise<void> {
  Deno.mkdirSync(`${root}/wiki`, { recursive: true });
  for (let note = 0; note < NOTES; note++) {
    const words = Array.from({ length: 250 }, (_, at) => `word${(note * 31 + at * at) % 5_000}`);
    Deno.writeTextFileSync(`${root}/wiki/Note ${note}.md`, `${words.join(" ")} [[Note ${(note + 1) % NOTES}]]\n`);
  }
  Deno.writeTextFileSync(`${root}/${SHARED}`, "Everyone appends here.\n");
  await run(BIN, "init", "--dir", root, "--no-clients");
  await run(BIN, "reindex");
}

async function startServer(): Promise<{ child: Deno.ChildProcess; url: string }> {
  const limits = { calls_per_minute: 1_000_000, registrations_per_hour: CLIENTS };
  const users = [{ name: "bench", password: "env:LOGIN", brains: [root] }];
  Deno.writeTextFileSync(`${home}/serve.yaml`, JSON.stringify({ users, limits }));
  const args = ["serve", "--config", "serve.yaml", "--listen", "127.0.0.1:0"];
  const child = new Deno.Command(BIN, { args, stdout: "piped", ...options }).spawn();
  const log = child.stdout.getReader();
  const { url } = JSON.parse(new TextDecoder().decode((await log.read()).value));
  log.releaseLock();
  child.stdout.pipeTo(new WritableStream());
  return { child, url };
}

const tally = { serverErrors: 0, failedCalls: 0 };
const callTimes: Record<"reads" | "writes", number[]> = { reads: [], writes: [] };
const acknowledged: { path: string; line: string; commit: string }[] = [];

async function countingFetch(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request);
  if (response.status >= 500) tally.serverErrors++;
  return response;
}

/** With no pause: a search, a read, and a write that is by turns a new note and a line in the shared one. */
async function work(client: Parameters<typeof callTool>[0], who: number, until: number): Promise<void> {
  async function timed(times: number[], tool: string, input: Record<string, unknown>): Promise<unknown> {
    const started = performance.now();
    const result = await callTool(client, tool, input).catch((error) => ({ error: String(error), commit: undefined }));
    times.push(performance.now() - started);
    if (result.error) {
      if (tally.failedCalls === 0) console.error(tool, result.error);
      tally.failedCalls++;
    }
    return result.commit;
  }
  for (let turn = 0; Date.now() < until; turn++) {
    const pick = who * 97 + turn * 13;
    await timed(callTimes.reads, "search", { query: `word${pick % 5_000} word${turn}` });
    await timed(callTimes.reads, "read", { path: `wiki/Note ${pick % NOTES}.md` });
    const line = `Client ${who} wrote this on turn ${turn}.`;
    const appends = (who + turn) % 2 === 1;
    const path = appends ? SHARED : `wiki/New ${who}-${turn}.md`;
    const mode = appends ? "append" : "create";
    const commit = await timed(callTimes.writes, "write_page", { path, mode, content: line });
    if (typeof commit === "string") acknowledged.push({ path, line, commit });
  }
}

async function countLost(): Promise<number> {
  const log = await run("git", "-C", root, "rev-list", "HEAD");
  const commits = new Set(log.split("\n"));
  const kept = acknowledged.filter(({ path, line, commit }) => {
    const occurrences = commits.has(commit) ? Deno.readTextFileSync(`${root}/${path}`).split(line).length - 1 : 0;
    return occurrences === 1;
  });
  return acknowledged.length - kept.length;
}

await makeBrain();
const { child, url } = await startServer();
const megabytes: number[] = [];
try {
  const clients = [];
  while (clients.length < CLIENTS) {
    const { client } = await signInAndConnect(url, ["bench", password], { fetch: countingFetch });
    clients.push(client);
  }
  const until = Date.now() + SECONDS * 1000;
  const working = Promise.all(clients.map((client, who) => work(client, who, until)));
  while (Date.now() < until) {
    const kilobytes = await run("ps", "-o", "rss=", "-p", String(child.pid));
    megabytes.push(Number(kilobytes) / 1024);
    await sleep(500);
  }
  await working;
  await Promise.all(clients.map((client) => client.close()));
} finally {
  child.kill("SIGTERM");
  await child.status;
}

const quarter = Math.floor(megabytes.length / 4);
const memory = [0, 1, 2, 3].map((at) => quantile(megabytes.slice(at * quarter, (at + 1) * quarter), 0.5));
const lost = await countLost();
Deno.removeSync(home, { recursive: true });
console.log(`${CLIENTS} clients for ${SECONDS} s on ${NOTES} notes`);
for (const [kind, times] of Object.entries(callTimes)) {
  console.log(
    `${times.length} ${kind}: median ${quantile(times, 0.5)} ms, 99th percentile ${quantile(times, 0.99)} ms`,
  );
}
console.log(`lost writes: ${lost}, failed calls: ${tally.failedCalls}, 5xx: ${tally.serverErrors}`);
console.log(`resident memory by quarter: ${memory.join(", ")} MB`);
const sound = acknowledged.length > 0 && lost + tally.failedCalls + tally.serverErrors === 0;
Deno.exit(sound && memory[3] <= memory[1] * MAX_GROWTH ? 0 : 1);
