import { sleep } from "../../../core/base/files.ts";
import { sendSignal } from "../../../core/base/program.ts";

const GRACE_MS = 2_000;
const GIVE_UP_MS = 10_000;
const LOOK_MS = 40;

/** Adds the leader's group, whoever carries the mark in their environment, and their descendants. Gives the living. */
async function findMembers(known: Set<number>, leader: number, mark: string): Promise<number[]> {
  const columns = ["pid", "ppid", "pgid", "stat", "command"].flatMap((name) => ["-o", `${name}=`]);
  const { stdout } = await new Deno.Command("ps", { args: ["axeww", ...columns], detached: true }).output();
  const rows = new TextDecoder().decode(stdout).split("\n").flatMap((line) => {
    const [, pid, parent, group, state] = line.match(/^ *(\d+) +(\d+) +(\d+) +(\S)/) ?? [];
    const own = Number(group) === leader || line.includes(` ${mark}`);
    return pid && state !== "Z" ? [{ pid: Number(pid), parent: Number(parent), own }] : [];
  });
  for (let before = -1; before !== known.size;) {
    before = known.size;
    for (const { pid, parent, own } of rows) if (own || known.has(parent)) known.add(pid);
  }
  return rows.map(({ pid }) => pid).filter((pid) => known.has(pid));
}

/** Ends a detached process and all that came from it: asks once, then kills. `mark` is a `NAME=value` that it was given. */
export async function endTree(leader: number, mark: string): Promise<void> {
  if (Deno.build.os === "windows") {
    await new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", String(leader)] }).output();
    return;
  }
  const known = new Set<number>();
  const started = performance.now();
  // Without `ps`, the process group is all that can be reached.
  const living = (): Promise<number[]> => findMembers(known, leader, mark).catch(() => []);
  for (const pid of await living()) sendSignal(pid, "SIGTERM");
  for (let left; (left = await living()).length > 0 && performance.now() - started < GIVE_UP_MS;) {
    if (performance.now() - started > GRACE_MS) { for (const pid of [-leader, ...left]) sendSignal(pid, "SIGKILL"); }
    await sleep(LOOK_MS);
  }
  sendSignal(-leader, "SIGKILL");
}

/** Kills the leader's group and removes its folder should this process be killed, which closes the pipe to it. */
export function startWatchdog(leader: number, folder: string): Disposable | undefined {
  if (Deno.build.os === "windows") return undefined;
  const watchdog = new Deno.Command("/bin/sh", {
    args: ["-c", 'read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2"', "cabecao-watchdog", String(leader), folder],
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  return { [Symbol.dispose]: () => sendSignal(watchdog.pid, "SIGKILL") };
}
