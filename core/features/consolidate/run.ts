// An unattended run: start it, watch the agent, and keep its work only if it ends well.
import { parentOf, removeAll, sleep, syncFolder } from "../../base/files.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { isPaused, modeOf, MODES } from "../../change/policy/modes.ts";
import type { Kept } from "../../change/undo/revert.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { unattendedPrompt } from "./instructions.ts";
import { type Allowed, appendToLog, type Consolidation, holdRun, journalPath, logPath, readRecord } from "./record.ts";
import { rollBack } from "./rollback.ts";
import { begin, summarize, type Summary } from "./session.ts";

export interface AgentExit {
  code: number;
  signal: string | null;
  /** Whether this process was told to stop, as by Ctrl-C. */
  interrupted: boolean;
}

/** Starting and ending programs is beyond a worker, so the launcher does it. */
export interface Supervisor {
  /** Returns once the agent, all that it started, and its server are gone. */
  run(id: string, prompt: string): Promise<AgentExit>;
  stop(): Promise<void>;
}

export interface RunRequest {
  id: string;
  agent: string;
  allowed: Allowed;
  timeoutMinutes: number;
}

interface Failure {
  reason: "timeout" | "paused" | "mode" | "interrupted" | "agent_failed" | "not_finished";
  message: string;
}

export interface FailedRun extends Failure {
  status: "failed";
  consolidation_id: string;
  restore_point: string;
  reverted: number;
  not_reverted: Kept[];
  /** Why nothing could be reverted yet. The next command tries again. */
  revert_pending?: string;
}

export type RunResult = ((Summary & { status: "ok" }) | FailedRun) & { agent: string; log: string };

const WATCH_MS = 100;

/** Why this agent may not write with nobody watching, if so. */
function hindrance(brain: Brain, agent: string): Failure | undefined {
  if (isPaused(brain)) return { reason: "paused", message: "agents were paused" };
  const mode = modeOf(brain, agent);
  if (MODES[mode].ordinary !== "run") return { reason: "mode", message: `${agent} is in ${mode} mode` };
}

export function requireUnhindered(brain: Brain, agent: string): void {
  const { reason, message } = hindrance(brain, agent) ?? {};
  if (reason === "paused") throw new Problem("paused", "Agents' writes are paused.", "Run `cabecao resume`.");
  if (!reason) return;
  const next = `Run \`cabecao mode hands-off --client ${agent}\` at a terminal.`;
  throw new Problem("human_only", `Nothing can be written unattended: ${message}.`, next);
}

async function watchAgent(brain: Brain, request: RunRequest, supervisor: Supervisor): Promise<Failure | undefined> {
  const { id, agent, allowed, timeoutMinutes } = request;
  const deadline = Date.now() + timeoutMinutes * 60_000;
  const late: Failure = { reason: "timeout", message: `it timed out after ${plural(timeoutMinutes, "minute")}` };
  const running = supervisor.run(id, unattendedPrompt(id, allowed));
  let over = false;
  running.catch(() => {}).then(() => over = true);
  let stopped: Failure | undefined;
  try {
    while (!over && !stopped) {
      await sleep(WATCH_MS);
      stopped = hindrance(brain, agent) ?? (!over && Date.now() > deadline ? late : undefined);
    }
  } finally {
    await supervisor.stop();
  }
  const { code, signal, interrupted } = await running;
  if (interrupted) return { reason: "interrupted", message: "it was interrupted" };
  if (stopped) return stopped;
  if (code !== 0) {
    return {
      reason: "agent_failed",
      message: `the agent ${signal ? `died of ${signal}` : `exited with code ${code}`}`,
    };
  }
  if (readRecord(brain, id)?.state === "finished") return undefined;
  return { reason: "not_finished", message: "the agent exited without finishing" };
}

async function revert(brain: Brain, { id, restorePoint }: Consolidation, failure: Failure): Promise<FailedRun> {
  const failed = { status: "failed", ...failure, consolidation_id: id, restore_point: restorePoint } as const;
  try {
    const { reverted, kept } = await rollBack(brain, id, failure.message);
    return { ...failed, reverted, not_reverted: kept };
  } catch (error) {
    const { message, nextStep } = toProblem(error);
    appendToLog(brain, id, `Failed: ${failure.message}. Not reverted yet: ${message}`);
    return { ...failed, reverted: 0, not_reverted: [], revert_pending: `${message} ${nextStep}` };
  }
}

export async function runUnattended(brain: Brain, request: RunRequest, supervisor: Supervisor): Promise<RunResult> {
  const { id, agent, allowed } = request;
  using _alive = holdRun(brain, id);
  const record = await begin(brain, id, agent, allowed);
  const about = { agent, log: logPath(brain, id) };
  appendToLog(
    brain,
    id,
    `Started ${agent}. Allowed: ${JSON.stringify(allowed)}. Restore point: ${record.restorePoint}`,
  );
  const failure = await watchAgent(brain, request, supervisor)
    .catch((error): Failure => ({ reason: "agent_failed", message: toProblem(error).message.replace(/\.$/, "") }));
  if (failure) return { ...await revert(brain, record, failure), ...about };

  const summary = await summarize(brain, record);
  removeAll(journalPath(brain, id));
  await syncFolder(parentOf(journalPath(brain, id)));
  for (const { line } of summary.changes) appendToLog(brain, id, line);
  appendToLog(brain, id, `Finished. ${summary.undo ? `Undo with: ${summary.undo}` : "Nothing changed."}`);
  return { status: "ok", ...summary, ...about };
}
