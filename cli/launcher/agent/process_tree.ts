// Makes sure that no process of an agent's run outlives it.
import { sleep } from "../../../core/base/files.ts";
import { HAS_PROCESS_GROUPS, sendSignal, treeKiller } from "../../../core/base/program.ts";
import { warn } from "../../../core/base/warn.ts";

const GRACE_MS = 2_000;
const GIVE_UP_MS = 10_000;
const POLL_MS = 40;

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** All that `ps` printed, with the command and its environment. */
  line: string;
}

/** Every process but the zombies. */
async function listProcesses(): Promise<ProcessRow[]> {
  const columns = ["pid", "ppid", "pgid", "stat", "command"].flatMap((name) => ["-o", `${name}=`]);
  let output: Deno.CommandOutput;
  try {
    output = await new Deno.Command("ps", { args: ["axeww", ...columns], detached: true }).output();
  } catch (error) {
    // Small systems have no `ps`. The process group is then all that can be reached.
    if (!(error instanceof Deno.errors.NotFound)) warn("The agent's processes could not be listed", error);
    return [];
  }
  return new TextDecoder().decode(output.stdout).split("\n").flatMap((line) => {
    const [, pid, parent, group, state] = line.match(/^ *(\d+) +(\d+) +(\d+) +(\S)/) ?? [];
    if (!pid || state === "Z") return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), line }];
  });
}

/** Adds to `known` the leader's group, whoever has the variable, and their descendants. Gives those still running. */
async function findMembers(known: Set<number>, leader: number, variable: string): Promise<number[]> {
  const processes = await listProcesses();
  let sizeBefore: number;
  do {
    sizeBefore = known.size;
    for (const { pid, parent, group, line } of processes) {
      if (group === leader || known.has(parent) || line.includes(` ${variable}`)) known.add(pid);
    }
  } while (known.size > sizeBefore);
  return processes.map(({ pid }) => pid).filter((pid) => known.has(pid));
}

/** Asks once, then kills. */
async function endGroup(leader: number, variable: string): Promise<void> {
  const known = new Set<number>();
  const started = performance.now();
  for (const pid of await findMembers(known, leader, variable)) sendSignal(pid, "SIGTERM");
  while (true) {
    const running = await findMembers(known, leader, variable);
    const waitedMs = performance.now() - started;
    if (running.length === 0 || waitedMs >= GIVE_UP_MS) break;
    if (waitedMs > GRACE_MS) {
      for (const pid of [-leader, ...running]) sendSignal(pid, "SIGKILL");
    }
    await sleep(POLL_MS);
  }
  sendSignal(-leader, "SIGKILL");
}

/** Gives a function that ends a detached process and all that came from it. It was given `variable`, a `NAME=value`. */
export function treeEnder(leader: Deno.ChildProcess, variable: string): () => void | Promise<void> {
  return HAS_PROCESS_GROUPS ? () => endGroup(leader.pid, variable) : treeKiller(leader);
}

/** Kills the leader's group and removes its folder should this process be killed, which closes the pipe to it. */
export function startWatchdog(leader: number, folder: string): Disposable | undefined {
  if (!HAS_PROCESS_GROUPS) return undefined;
  const watchdog = new Deno.Command("/bin/sh", {
    args: ["-c", 'read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2"', "cabecao-watchdog", String(leader), folder],
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  return { [Symbol.dispose]: () => sendSignal(watchdog.pid, "SIGKILL") };
}
