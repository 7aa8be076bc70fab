// Runs programs and servers in a temporary home folder, and times them.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export interface Place {
  cwd: string;
  env: Record<string, string>;
}

export interface Server {
  /** From the spawn to the answer to `tools/list`. */
  startMs: number;
  call(tool: string, input: Record<string, unknown>): Promise<string>;
  /** The largest process of the server's tree, at its peak. Linux only. */
  peakMiB(): number | undefined;
  close(): Promise<void>;
}

const CALL_LIMIT_MS = 600_000;
const MIN_SAMPLES = 3;
const MAX_ERROR_LENGTH = 2_000;

/** A new home folder under `parent`, with a git identity. `bins` come first on its PATH. */
export function newHome(parent: string, bins: string[] = []): Place {
  const home = Deno.realPathSync(Deno.makeTempDirSync({ dir: parent }));
  Deno.writeTextFileSync(
    `${home}/.gitconfig`,
    "[user]\nname = Bench\nemail = bench@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n",
  );
  const PATH = [...bins, Deno.env.get("PATH")].join(":");
  return { cwd: home, env: { HOME: home, PATH, LANG: "C.UTF-8", NO_COLOR: "1", CI: "true", GIT_CONFIG_NOSYSTEM: "1" } };
}

/** Gives the program's output, and throws when it fails. */
export async function run([program, ...args]: string[], place: Place, input?: string): Promise<string> {
  const stdin = input === undefined ? "null" : "piped";
  const child = new Deno.Command(program, { args, ...place, clearEnv: true, stdin, stdout: "piped", stderr: "piped" })
    .spawn();
  const fed = input === undefined ? undefined : new Blob([input]).stream().pipeTo(child.stdin);
  const [{ success, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const decoder = new TextDecoder();
  if (!success) {
    const message = `${program} ${args.join(" ")} failed:\n${decoder.decode(stderr)}${decoder.decode(stdout)}`;
    throw new Error(message.slice(0, MAX_ERROR_LENGTH));
  }
  return decoder.decode(stdout);
}

export async function startServer([command, ...args]: string[], place: Place): Promise<Server> {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ command, args, ...place, stderr: "ignore" });
  const startMs = await timed(async () => {
    await client.connect(transport, { timeout: CALL_LIMIT_MS });
    await client.listTools();
  });
  return {
    startMs,
    async call(name, input): Promise<string> {
      const { content, isError } = await client.callTool({ name, arguments: input }, undefined, {
        timeout: CALL_LIMIT_MS,
      });
      const text = (content as { text?: string }[]).map((part) => part.text).join("");
      if (isError) throw new Error(`${command} refused ${name}: ${text.slice(0, 500)}`);
      return text;
    },
    peakMiB: () => Deno.build.os === "linux" ? peakMiB(String(transport.pid)) : undefined,
    close: () => client.close(),
  };
}

function peakMiB(pid: string): number {
  const status = Deno.readTextFileSync(`/proc/${pid}/status`);
  const [, kibibytes = "0"] = status.match(/VmHWM:\s+(\d+)/) ?? [];
  const own = Number(kibibytes) / 1024;
  const children = Deno.readTextFileSync(`/proc/${pid}/task/${pid}/children`).split(" ").filter(Boolean);
  return Math.max(own, ...children.map(peakMiB));
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Times the work on each item in turn. A slow program gets fewer turns: at least three, then until `limitMs`. */
export async function timeEach<Item>(
  items: Item[],
  work: (item: Item) => unknown,
  limitMs = 10_000,
): Promise<number[]> {
  const until = performance.now() + limitMs;
  const times: number[] = [];
  for (const item of items) {
    if (times.length >= MIN_SAMPLES && performance.now() > until) break;
    times.push(await timed(() => work(item)));
  }
  return times;
}

export function percentile(times: number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.min(times.length - 1, Math.floor(times.length * share))];
}

export const median = (times: number[]): number => percentile(times, 0.5);
export const turns = (count: number): number[] => [...Array(count).keys()];
