// An unattended run: start it, watch the agent, and keep its work only if it ends well.
import { parentOf, removeAll, sleep, syncFolder } from "../../base/files.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { isPaused, modeOf, MODES } from "../../change/policy/modes.ts";
import type { UnrevertedFile } from "../../change/undo/revert.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { unattendedPrompt } from "./instructions.ts";
import {
  appendToLog,
  type Consolidation,
  holdRunLock,
  journalPath,
  logPath,
  readRecord,
  type RunPermissions,
} from "./record.ts";
import { rollBack } from "./rollback.ts";
import { beginConsolidation, summarize, type Summary } from "./session.ts";

export interface AgentExit {
  code: number;
  signal: string | null;
  /** Whether this process was told to stop, as by Ctrl-C. */
  interrupted: boolean;
}

/** A worker may not start or end programs, so the launcher does it. */
export interface Supervisor {
  /** Returns once the agent, all that it started, and its server are gone. */
  run(id: string, prompt: string): Promise<AgentExit>;
  stop(): Promise<void>;
}

export interface RunRequest {
  id: string;
  agent: string;
  allowed: RunPermissions;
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
  not_reverted: UnrevertedFile[];
  /** Why nothing could be reverted yet. The next command tries again. */
  revert_pending?: string;
}

export type RunResult = ((Summary & { status: "ok" }) | FailedRun) & { agent: string; log: string };

const POLL_INTERVAL_MS = 100;
const MS_PER_MINUTE = 60_000;

/** Why this agent may not write with nobody watching, if so. */
function writeBlocker(brain: Brain, agent: string): Failure | undefined {
  if (isPaused(brain)) return { reason: "paused", message: "agents were paused" };
  const mode = modeOf(brain, agent);
  if (MODES[mode].ordinary !== "run") return { reason: "mode", message: `${agent} is in ${mode} mode` };
  return undefined;
}

export function requireCanWriteUnattended(brain: Brain, agent: string): void {
  const blocker = writeBlocker(brain, agent);
  if (!blocker) return;
  if (blocker.reason === "paused") throw new Problem("paused", "Agents' writes are paused.", "Run `cabecao resume`.");
  const next = `Run \`cabecao mode hands-off --client ${agent}\` at a terminal.`;
  throw new Problem("human_only", `Nothing can be written unattended: ${blocker.message}.`, next);
}

/** Waits for the agent to exit. Returns earlier, with the reason, when it has to be stopped. */
async function watchAgent(brain: Brain, request: RunRequest, exit: Promise<AgentExit>): Promise<Failure | undefined> {
  const { agent, timeoutMinutes } = request;
  const deadline = Date.now() + timeoutMinutes * MS_PER_MINUTE;
  let hasExited = false;
  const onExit = (): void => {
    hasExited = true;
  };
  // The caller awaits `exit` too, and gets its error there.
  exit.then(onExit, onExit);
  while (!hasExited) {
    await sleep(POLL_INTERVAL_MS);
    const blocker = writeBlocker(brain, agent);
    if (blocker) return blocker;
    if (!hasExited && Date.now() > deadline) {
      return { reason: "timeout", message: `it timed out after ${plural(timeoutMinutes, "minute")}` };
    }
  }
  return undefined;
}

/** Undefined when the agent finished the consolidation and exited cleanly. */
async function runAgent(brain: Brain, request: RunRequest, supervisor: Supervisor): Promise<Failure | undefined> {
  const { id, allowed } = request;
  const exit = supervisor.run(id, unattendedPrompt(id, allowed));
  let stopReason: Failure | undefined;
  try {
    stopReason = await watchAgent(brain, request, exit);
  } finally {
    await supervisor.stop();
  }
  const { code, signal, interrupted } = await exit;
  if (interrupted) return { reason: "interrupted", message: "it was interrupted" };
  if (stopReason) return stopReason;
  if (code !== 0) {
    const ending = signal ? `died of ${signal}` : `exited with code ${code}`;
    return { reason: "agent_failed", message: `the agent ${ending}` };
  }
  if (readRecord(brain, id)?.state === "finished") return undefined;
  return { reason: "not_finished", message: "the agent exited without finishing" };
}

/** A failure's message becomes part of a longer sentence, so it has no full stop. */
function failureFromError(error: unknown): Failure {
  return { reason: "agent_failed", message: toProblem(error).message.replace(/\.$/, "") };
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
  using _runLock = holdRunLock(brain, id);
  const record = await beginConsolidation(brain, id, agent, allowed);
  const runDetails = { agent, log: logPath(brain, id) };
  const started = `Started ${agent}. Allowed: ${JSON.stringify(allowed)}. Restore point: ${record.restorePoint}`;
  appendToLog(brain, id, started);
  const failure = await runAgent(brain, request, supervisor).catch(failureFromError);
  if (failure) return { ...await revert(brain, record, failure), ...runDetails };

  const summary = await summarize(brain, record);
  removeAll(journalPath(brain, id));
  await syncFolder(parentOf(journalPath(brain, id)));
  for (const { line } of summary.changes) appendToLog(brain, id, line);
  const outcome = summary.undo ? `Undo with: ${summary.undo}` : "Nothing changed.";
  appendToLog(brain, id, `Finished. ${outcome}`);
  return { status: "ok", ...summary, ...runDetails };
}
