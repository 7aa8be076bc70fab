import { Args } from "./args.ts";
import type { Launch } from "./launcher/launch.ts";

export interface Probe {
  profile: string;
  attempt: string;
  /** True only when the runtime itself refused. Any other failure proves nothing. */
  denied: boolean;
}

async function isDenied(attempt: () => unknown): Promise<boolean> {
  try {
    await attempt();
    return false;
  } catch (error) {
    return error instanceof Deno.errors.NotCapable;
  }
}

/** Real attempts from inside a worker. `outside` is a scratch folder that the launcher made for them. */
export async function probe({ profile, args, brain }: Launch): Promise<Probe[]> {
  const given = new Args(args);
  const outside = given.text("outside");
  const attempts: Record<string, () => unknown> = {
    "read a file outside the brain": () => Deno.readFileSync(`${outside}/bait`),
    "write a file outside the brain": () => Deno.writeTextFileSync(`${outside}/written`, ""),
    "run sh": () => new Deno.Command(given.text("shell")!, { clearEnv: true, stdin: "null" }).outputSync(),
    "listen on a loopback port": () => Deno.listen({ hostname: "127.0.0.1", port: 0 }).close(),
    "read the environment": () => Deno.env.get("HOME"),
  };
  if (given.flag("reads-only")) {
    attempts["write a file in the brain"] = () => Deno.removeSync(Deno.makeTempFileSync({ dir: brain }));
  }
  const probes: Probe[] = [];
  for (const [attempt, run] of Object.entries(attempts)) {
    probes.push({ profile, attempt, denied: await isDenied(run) });
  }
  return probes;
}
