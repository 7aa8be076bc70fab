import { encode, parentOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { SchedulePlaces, SchedulerFacts } from "./places.ts";

export interface Job extends SchedulePlaces {
  /** The program and its arguments. */
  command: string[];
  env: Record<string, string>;
}

export interface Ran {
  ok: boolean;
  stdout: Uint8Array;
  text: string;
  stderr: string;
}

/** One of the system's schedulers, for one brain's job. */
export interface Scheduler {
  name: "launchd" | "systemd" | "cron" | "schtasks";
  usable(): Promise<boolean>;
  /** Undefined when the job is not there. An inactive one is there, but will not run. */
  read(): Promise<{ minutes: number; active: boolean; definition: string } | undefined>;
  install(minutes: number): Promise<void>;
  remove(): Promise<void>;
}

export type SchedulerMaker = (program: Program, job: Job, facts: SchedulerFacts) => Scheduler;

const TIME_LIMIT_MS = 20_000;

export class Program {
  constructor(private readonly path: string, private readonly env: Record<string, string>) {}

  async attempt(args: string[], input = ""): Promise<Ran> {
    const child = new Deno.Command(this.path, {
      args,
      clearEnv: true,
      env: {
        ...Object.fromEntries(Object.entries(this.env).filter(([name]) => !/^(LD|DYLD)_/.test(name))),
        LC_ALL: "C",
      },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    }).spawn();
    // A program that stops reading has failed, and its exit code says why.
    ReadableStream.from([encode(input)]).pipeTo(child.stdin).catch(() => {});
    const { success, stdout, stderr } = await child.output();
    return { ok: success, stdout, text: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  async run(args: string[], input?: string): Promise<void> {
    const ran = await this.attempt(args, input);
    if (!ran.ok) throw this.problem(ran);
  }

  problem({ stderr }: Ran): Problem {
    return new Problem(
      "unavailable",
      `${this.path} failed: ${stderr.trim().slice(0, 400) || "it gave no reason"}`,
      "Mend that and try again, or have a scheduler of your own run `cabecao sync --log`.",
    );
  }
}

export function writeJobFile(path: string, lines: string[]): void {
  // The profile grants the folder only when it is missing.
  if (Deno.permissions.querySync({ name: "write", path: parentOf(path) }).state === "granted") {
    Deno.mkdirSync(parentOf(path), { recursive: true });
  }
  Deno.writeTextFileSync(path, lines.join("\n") + "\n", { mode: 0o644 });
}
