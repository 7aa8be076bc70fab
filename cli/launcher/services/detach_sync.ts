import type { Launch } from "../launch.ts";

export default {
  /** Starts a sync that outlives this process and holds none of its pipes. Gives its process id. */
  start({ host, brain, as }: Launch): number {
    const child = new Deno.Command(host.executable, {
      args: ["sync", "--log", "--brain", brain!, ...as ? [`--as=${as}`] : []],
      detached: true,
      stdin: "null",
      stdout: "null",
      stderr: "null",
    }).spawn();
    child.unref();
    return child.pid;
  },
};
