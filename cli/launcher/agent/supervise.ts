import { encode, sleep, writeAll } from "../../../core/base/files.ts";
import { type Job, RUN_VARIABLE } from "./job.ts";
import { endTree, startWatchdog } from "./process_tree.ts";
import { serveRelay } from "./relay.ts";

const MOST_LOG_CHARACTERS = 4 * 1024 * 1024;
/** A process that got away may hold the pipes open for ever. */
const DRAIN_MS = 1_000;

export interface Supervision {
  temporary: string;
  prompt: string;
  log: Deno.FsFile;
  /** Values to keep out of the log. */
  keys: string[];
  stopped: Promise<void>;
}

/** Copies output to the log without the keys, also where one is split between two reads. */
async function logOutput(output: ReadableStream<BufferSource>, { log, keys }: Supervision): Promise<void> {
  const longest = Math.max(0, ...keys.map(({ length }) => length));
  let [held, room] = ["", MOST_LOG_CHARACTERS];
  const put = (text: string): void => {
    if (room > 0) writeAll(log, encode(text.length < room ? text : `${text.slice(0, room)}\n[cut short]\n`));
    room -= text.length;
  };
  for await (const text of output.pipeThrough(new TextDecoderStream())) {
    const clean = keys.reduce((rest, key) => rest.replaceAll(key, "[key]"), held + text);
    const safe = Math.max(clean.lastIndexOf("\n") + 1, clean.length - longest);
    put(clean.slice(0, safe));
    held = clean.slice(safe);
  }
  if (held) put(`${held}\n`);
}

/** Runs the agent until it exits or is stopped, and returns only when nothing of it is left. */
export async function supervise(job: Job, supervision: Supervision): Promise<Deno.CommandStatus> {
  const { container, folder, scratch, mcpConfig, env } = job;
  for (const path of [folder, scratch]) Deno.mkdirSync(path);
  Deno.writeTextFileSync(mcpConfig.path, JSON.stringify(mcpConfig.content, null, 2) + "\n", { mode: 0o600 });
  const contained = "command" in container;
  await using _relay = contained ? serveRelay(container.socket, container.server) : undefined;

  const [program, ...args] = [...contained ? container.command : [], ...job.command];
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  // Detached, it leads a process group, and has no terminal with which to pass for the user.
  const agent = new Deno.Command(program, { args, cwd: folder, env, clearEnv: true, detached: true, ...pipes }).spawn();
  using _watchdog = startWatchdog(agent.pid, supervision.temporary);
  const logged = Promise.allSettled([agent.stdout, agent.stderr].map((output) => logOutput(output, supervision)));
  // An agent that does not read its prompt has failed, and its exit says so.
  new Blob([supervision.prompt]).stream().pipeTo(agent.stdin).catch(() => {});

  await Promise.race([agent.status, supervision.stopped]);
  await endTree(agent.pid, `${RUN_VARIABLE}=${env[RUN_VARIABLE]}`);
  await Promise.race([logged, sleep(DRAIN_MS)]);
  return await agent.status;
}
