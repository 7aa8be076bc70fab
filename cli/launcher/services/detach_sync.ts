import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";

export default {
  start({ host, brain, as }: Launch): number {
    const args = ["sync", "--log", "--brain", brain!];
    if (as) args.push(`--as=${as}`);
    const child = new Deno.Command(host.executable, {
      args,
      detached: true,
      stdin: "null",
      stdout: "null",
      stderr: "null",
    }).spawn();
    child.unref();
    return child.pid;
  },
} satisfies Service<"detach_sync">;
