import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";

export default {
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
} satisfies Service<"detach_sync">;
