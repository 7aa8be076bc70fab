// What the four schedulers have in common.
import { Problem } from "../../base/problem.ts";
import { outputOf, startProgram } from "../../base/program.ts";
import { makeParentIfGranted } from "../clients/foreign_file.ts";
import type { SchedulePlaces, SchedulerFacts } from "./places.ts";

export interface Job extends SchedulePlaces {
  /** The program and its arguments. */
  command: string[];
  env: Record<string, string>;
  /** A file in which to hand over the job, for a scheduler that keeps its own copy. */
  draft: string;
}

export interface RunResult {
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

export type SchedulerFactory = (program: Program, job: Job, facts: SchedulerFacts) => Scheduler;

const TIME_LIMIT_MS = 20_000;
const MAX_STDERR_LENGTH = 400;

export const MINUTES_PER_HOUR = 60;
export const MINUTES_PER_DAY = 24 * MINUTES_PER_HOUR;

/** A scheduler's control program, such as `systemctl`. `attempt` gives a failure back, and `run` throws it. */
export class Program {
  constructor(private readonly path: string, private readonly env: Record<string, string>) {}

  async attempt(args: string[], input = ""): Promise<RunResult> {
    const child = startProgram(this.path, args, { input, env: { ...this.env, LC_ALL: "C" } });
    const { code, stdout, stderr } = await outputOf(child, TIME_LIMIT_MS);
    return { ok: code === 0, stdout, text: new TextDecoder().decode(stdout), stderr };
  }

  async run(args: string[], input?: string): Promise<void> {
    const result = await this.attempt(args, input);
    if (!result.ok) throw this.problem(result);
  }

  problem({ stderr }: RunResult): Problem {
    return new Problem(
      "unavailable",
      `${this.path} failed: ${stderr.trim().slice(0, MAX_STDERR_LENGTH) || "it gave no reason"}`,
      "Mend that and try again, or have a scheduler of your own run `cabecao sync --log`.",
    );
  }
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
}

export function writeJobFile(path: string, lines: string[]): void {
  makeParentIfGranted(path);
  Deno.writeTextFileSync(path, lines.join("\n") + "\n", { mode: 0o644 });
}
