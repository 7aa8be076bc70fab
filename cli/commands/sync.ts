import { Problem, toProblem } from "../../core/base/problem.ts";
import { warn } from "../../core/base/warn.ts";
import { requireWritable } from "../../core/change/policy/modes.ts";
import { syncBrain } from "../../core/features/sync/mod.ts";
import { appendSyncLog, syncLogPath } from "../../core/features/sync/report.ts";
import sync from "../../core/operations/sync.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { operationCommand, runOperation } from "../operation_command.ts";
import { requireUser } from "../run.ts";

/** With nobody waiting, a sync takes its turn: the one that is running may have passed the latest writes. */
const UNATTENDED_WAIT_MS = 120_000;

async function detach({ brain, caller, host }: Cli): Promise<Outcome> {
  // The new process has no terminal, so it is an agent's whoever starts it.
  requireWritable(brain, { ...caller, kind: "agent" });
  const pid = await host.launcher.detach_sync.start();
  const log = syncLogPath(brain);
  return {
    data: { status: "ok", detached: true, pid, log },
    text: `Syncing in the background. The result goes to ${log}`,
  };
}

/** A client's session must end quietly, even when the brain is paused or read-only. */
async function detachForHook(cli: Cli): Promise<Outcome> {
  try {
    const { data } = await detach(cli);
    return { data };
  } catch (error) {
    // A Problem is such a refusal. Anything else is a fault that the user should hear of.
    if (!(error instanceof Problem)) warn("The sync could not be started", error);
    return {};
  }
}

export default {
  ...operationCommand(sync),
  group: "Sync",
  details: "Plain git with your own credentials, and never a prompt. Exits with 1 when blocked, offline or failed.",
  options: [
    { name: "detach", description: "Sync in the background, with --log, and return at once" },
    { name: "log", description: "Also add the result to .cabecao/sync.log" },
    { name: "hook", description: "For a client's session hook: like --detach, but silent, and it never fails" },
    {
      name: "repair",
      description: "For the user: rewrite unpushed commits that hold a secret, from the cleaned files",
    },
    { name: "allow-deletions", description: "For the user: go on although most notes are gone" },
    { name: "allow-purged", description: "For the user: push commits back that the remote once had and has lost" },
  ],
  async run(args, cli) {
    const userOnlyFlag = ["repair", "allow-deletions", "allow-purged"].find((name) => args.flag(name));
    const logged = args.flag("log");
    if (args.flag("hook") && !userOnlyFlag) return await detachForHook(cli);
    if (args.flag("detach") && !userOnlyFlag) return await detach(cli);
    const options = {
      repair: args.flag("repair"),
      allowDeletions: args.flag("allow-deletions"),
      allowPurged: args.flag("allow-purged"),
      waitMs: logged ? UNATTENDED_WAIT_MS : undefined,
    };
    const run = (): ReturnType<typeof syncBrain> => {
      if (userOnlyFlag) requireUser(cli, `cabecao sync --${userOnlyFlag}`);
      return syncBrain(cli.brain, options);
    };
    try {
      const outcome = await runOperation({ ...sync, run }, {}, cli);
      if (logged) appendSyncLog(cli.brain, outcome.data!);
      return outcome;
    } catch (error) {
      if (logged) appendSyncLog(cli.brain, { status: "error", ...toProblem(error).toJSON() });
      throw error;
    }
  },
} satisfies Command;
