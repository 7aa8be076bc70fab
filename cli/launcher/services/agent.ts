// Runs the agent of an unattended consolidation. The worker chooses neither the program nor its arguments.
import { removeAll } from "../../../core/base/files.ts";
import { warningListeners } from "../../../core/base/warn.ts";
import { agentKeys } from "../../../core/features/consolidate/agents.ts";
import { logPath, requireRecord } from "../../../core/features/consolidate/record.ts";
import type { AgentExit } from "../../../core/features/consolidate/run.ts";
import { STATE_DIR } from "../../../core/formats/paths/layout.ts";
import type { Service } from "../../door.ts";
import { printLine } from "../../output.ts";
import { type Job, jobFor } from "../agent/job.ts";
import { supervise } from "../agent/supervise.ts";
import type { Launch } from "../launch.ts";

const stopped = Promise.withResolvers<void>();
let interrupted = false;

warningListeners.add((message) => printLine(Deno.stderr, message));

/** The listeners stay until the process ends, so that a second Ctrl-C does not end it before the revert. */
function stopOnSignals(): void {
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) {
    Deno.addSignalListener(signal, () => {
      interrupted = true;
      stopped.resolve();
    });
  }
}

export default {
  preview: (launch: Launch, id: string): Promise<Job> => jobFor(launch, id, "/tmp/cabecao-run"),

  async run(launch: Launch, id: string, prompt: string): Promise<AgentExit> {
    stopOnSignals();
    const state = { stateDir: `${launch.brain}/${STATE_DIR}` };
    const record = requireRecord(state, id);
    using log = Deno.openSync(logPath(state, record.id), { append: true, create: true, mode: 0o600 });
    const temporary = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-run-" }));
    try {
      const job = await jobFor(launch, id, temporary);
      const keys = agentKeys(job.agent, launch.host.env);
      const { code, signal } = await supervise(job, { temporary, prompt, log, keys, stopped: stopped.promise });
      return { code, signal, interrupted };
    } finally {
      removeAll(temporary);
    }
  },

  stop: (_launch: Launch): void => stopped.resolve(),
} satisfies Service<"agent">;
