import { Git } from "../../base/git/git.ts";
import type { Host } from "../../base/host.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { commandLine } from "../../base/shell.ts";
import { plural } from "../../base/style.ts";
import { isPaused, modeOf } from "../../change/policy/modes.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type ClientStatus, clientStatuses } from "../clients/mod.ts";
import type { ClientService } from "../clients/places.ts";
import { SCHEDULER_CLIENT, scheduleStatus } from "../schedule/mod.ts";
import type { SchedulerService } from "../schedule/places.ts";
import { checkHooks } from "./_hooks.ts";
import { checkHiding, withoutHiddenFiles } from "./_hiding.ts";
import {
  checkBrainFolder,
  checkGitVersion,
  checkIdentity,
  checkLastSync,
  checkLocks,
  checkRemote,
  checkSigning,
} from "./_repository.ts";
import { check, error, type Finding, ok, skipped, type Verdict, warning } from "./finding.ts";

export type { Finding };

type DoctorHost = Host<{
  sandbox: { inspect(): Promise<{ probes: { profile: string; attempt: string; denied: boolean }[] }> };
  brains: { locate(named?: string): Promise<string | undefined> };
  clients: ClientService;
  scheduler: SchedulerService;
}>;

async function checkSandbox(host: DoctorHost): Promise<Verdict> {
  const { probes } = await host.launcher.sandbox.inspect();
  const allowed = probes.find(({ denied }) => !denied);
  if (!allowed) return ok(`All ${probes.length} attempts to leave it were denied.`);
  return error(
    `The ${allowed.profile} profile could ${allowed.attempt}.`,
    "See `cabecao sandbox`, and install cabecao again.",
  );
}

/** When the brain was looked for in a folder that has moved, `locate` throws that cause, which becomes the finding. */
async function explainMissingBrain(host: DoctorHost): Promise<Verdict> {
  await host.launcher.brains.locate();
  return error("None was found.", "Run `cabecao init`, or name one with --brain.");
}

async function checkClient(host: DoctorHost, status: ClientStatus): Promise<Verdict> {
  const { client, title, state, brain, error, missingOptions = [] } = status;
  const install = `cabecao install-client ${client}`;
  if (error) return warning(`${title} has settings that cannot be read. ${error.message}`, error.next_step);
  if (state === "plugin") return ok(`${title} starts cabecao through the plugin.`);
  if (state === "absent") return warning(`${title} has no entry for cabecao in its settings.`, `Run \`${install}\`.`);
  if (state === "other_copy") return warning(`${title} starts another copy of cabecao.`, `Run \`${install}\`.`);
  if (state === "elsewhere") return skipped(`${title} reaches cabecao through another program or a server.`);
  try {
    if (brain) await host.launcher.brains.locate(brain);
  } catch {
    // Whatever keeps the brain from being found here keeps the client's server from starting too.
    return warning(`${title} starts cabecao on ${brain}, which is not a brain.`, `Run \`${install} --brain FOLDER\`.`);
  }
  const starts = brain ? `${title} starts cabecao on ${brain}` : `${title} starts cabecao`;
  if (missingOptions.length === 0) return ok(`${starts}.`);
  return warning(
    `${starts}, without \`${missingOptions.join(" ")}\`, which would give it more of what a project needs.`,
    `Run \`${install}${brain ? ` --brain ${commandLine([brain])}` : ""}\`.`,
  );
}

async function checkClients(host: DoctorHost): Promise<Verdict[]> {
  const statuses = await clientStatuses(host);
  const present = statuses.filter(({ found, state }) => found || state !== "absent");
  if (present.length === 0) return [skipped("No MCP client was found on this machine.")];
  return await Promise.all(present.map((status) => checkClient(host, status)));
}

async function checkSchedule(host: DoctorHost, brain: Brain): Promise<Verdict> {
  const status = await scheduleStatus(brain, host.launcher.scheduler).catch(toProblem);
  // Many accounts are barred from cron, and need no schedule.
  if (status instanceof Problem) return warning(status.message, status.nextStep);
  const { enabled, scheduler, interval, problem } = status;
  if (problem) return warning(problem, "Run `cabecao schedule on` again.");
  if (!enabled || interval === null) return ok("Off. `cabecao schedule on` syncs in the background.");
  if (isPaused(brain)) return warning("Scheduled syncs do nothing while agents are paused.", "Run `cabecao resume`.");
  if (modeOf(brain, SCHEDULER_CLIENT) === "read-only") {
    const fix = `Run \`cabecao mode standard --client ${SCHEDULER_CLIENT}\`.`;
    return warning("Scheduled syncs do nothing in read-only mode.", fix);
  }
  return ok(`Every ${plural(interval, "minute")}, through ${scheduler}.`);
}

/** One fault, such as settings that do not parse, can stop several checks. The first of them reports it. */
function withoutRepeatedFaults(findings: Finding[]): Finding[] {
  return findings.filter(({ message, fix }, at) =>
    !fix || findings.findIndex((other) => other.message === message) === at
  );
}

/** Looks at everything that cabecao depends on, and changes nothing. */
export async function diagnose(host: DoctorHost, brain: Brain | undefined, offline: boolean): Promise<Finding[]> {
  const git = brain?.git ?? new Git(host.cwd, host);
  // The checks run at the same time, and are reported in this order.
  const checks = [check("git", () => checkGitVersion(git))];
  if (host.git) {
    checks.push(check("identity", () => checkIdentity(git)));
    checks.push(check("signing", () => checkSigning(git)));
  }
  if (brain) {
    checks.push(check("brain", () => checkBrainFolder(brain)));
    if (host.git) checks.push(check("remote", () => checkRemote(brain, offline)));
    checks.push(check("hiding", () => checkHiding(brain)));
    checks.push(check("sync", () => checkLastSync(brain)));
    checks.push(check("schedule", () => checkSchedule(host, brain)));
    checks.push(check("locks", () => checkLocks(brain)));
  } else {
    checks.push(check("brain", () => explainMissingBrain(host)));
  }
  checks.push(check("sandbox", () => checkSandbox(host)));
  checks.push(check("clients", () => checkClients(host)));
  checks.push(check("hooks", () => checkHooks(host, brain)));
  const findings = withoutRepeatedFaults((await Promise.all(checks)).flat());
  return brain ? await withoutHiddenFiles(brain, findings) : findings;
}
