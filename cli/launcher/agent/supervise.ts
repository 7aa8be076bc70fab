import { encode, sleep, writeAll } from "../../../core/base/files.ts";
import { warn } from "../../../core/base/warn.ts";
import { type Job, RUN_VARIABLE } from "./job.ts";
import { startWatchdog, treeEnder } from "./process_tree.ts";
import { serveRelay } from "./relay.ts";

const MAX_LOG_LENGTH = 4 * 1024 * 1024;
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
  const maxKeyLength = Math.max(0, ...keys.map(({ length }) => length));
  let room = MAX_LOG_LENGTH;
  function append(text: string): void {
    if (room <= 0) return;
    const fitting = text.length < room ? text : `${text.slice(0, room)}\n[cut short]\n`;
    writeAll(log, encode(fitting));
    room -= text.length;
  }

  // The end of an unfinished line may be the start of a key, so it waits for the next read.
  let pending = "";
  for await (const text of output.pipeThrough(new TextDecoderStream())) {
    let redacted = pending + text;
    for (const key of keys) redacted = redacted.replaceAll(key, "[key]");
    const safeLength = Math.max(redacted.lastIndexOf("\n") + 1, redacted.length - maxKeyLength);
    append(redacted.slice(0, safeLength));
    pending = redacted.slice(safeLength);
  }
  if (pending) append(`${pending}\n`);
}

/** Runs the agent until it exits or is stopped, and returns only when nothing of it is left. */
export async function supervise(job: Job, supervision: Supervision): Promise<Deno.CommandStatus> {
  const { container, folder, scratch, mcpConfig, env } = job;
  for (const path of [folder, scratch]) Deno.mkdirSync(path);
  Deno.writeTextFileSync(mcpConfig.path, JSON.stringify(mcpConfig.content, null, 2) + "\n", { mode: 0o600 });
  const contained = "command" in container;
  await using _relay = contained ? serveRelay(container.socket, container.server) : undefined;

  const [program, ...args] = contained ? [...container.command, ...job.command] : job.command;
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  // Detached, it leads a process group, and has no terminal with which to pass for the user.
  const agent = new Deno.Command(program, { args, cwd: folder, env, clearEnv: true, detached: true, ...pipes }).spawn();
  const endTree = treeEnder(agent, `${RUN_VARIABLE}=${env[RUN_VARIABLE]}`);
  using _watchdog = startWatchdog(agent.pid, supervision.temporary);
  const logs = [agent.stdout, agent.stderr].map((output) =>
    logOutput(output, supervision).catch((error) => warn("The agent's output could not be logged", error))
  );
  // An agent that does not read its prompt has failed, and its exit says so.
  new Blob([supervision.prompt]).stream().pipeTo(agent.stdin).catch(() => {});

  await Promise.race([agent.status, supervision.stopped]);
  await endTree();
  await Promise.race([Promise.all(logs), sleep(DRAIN_MS)]);
  return await agent.status;
}
