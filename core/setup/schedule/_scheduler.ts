import { parentOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { outputOf, startProgram } from "../../base/program.ts";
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
    const child = startProgram(this.path, args, { input, env: { ...this.env, LC_ALL: "C" } });
    const { code, stdout, stderr } = await outputOf(child, TIME_LIMIT_MS);
    return { ok: code === 0, stdout, text: new TextDecoder().decode(stdout), stderr };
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
