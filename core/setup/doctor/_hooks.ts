// A hook never tells of a failure, since it must not get in the way. This is where the user learns of one.
import type { Host } from "../../base/host.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { type HookRun, readRuns } from "../../features/hooks/runs.ts";
import type { HookRule } from "../../features/hooks/schema.ts";
import { switchedOff } from "../../features/hooks/switches.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type InstalledHooks, installedHooks, usesPlugin } from "../clients/hook_status.ts";
import { type Client, knownClients } from "../clients/mod.ts";
import type { ClientService } from "../clients/places.ts";
import { fixFrom, ok, skipped, type Verdict, warning } from "./finding.ts";

type HooksHost = Host<{
  clients: ClientService;
  brains: { locate(named?: string): Promise<string | undefined> };
}>;

function timeOf({ time }: HookRun): string {
  return `${time.slice(0, "0000-00-00T00:00".length).replace("T", " ")} UTC`;
}

/** A failure is a warning until that hook has run well again. */
function describeRuns(title: string, runs: HookRun[]): Verdict[] {
  const successes = runs.filter(({ failure }) => !failure);
  const verdicts: Verdict[] = [];
  if (successes.length > 0) {
    verdicts.push(ok(`${title} last ran ${successes.map((run) => `${run.event} at ${timeOf(run)}`).join(", ")}.`));
  }
  for (const run of runs) {
    if (!run.failure) continue;
    const hook = run.event ? `${run.event} hook` : "hook";
    const message = `${title}'s ${hook} last failed at ${timeOf(run)}: ${run.failure.message}`;
    const hasRecovered = successes.some(({ event, time }) => time > run.time && (run.event ?? event) === event);
    const fix = fixFrom(run.failure.nextStep, "If it goes on, report it.");
    verdicts.push(hasRecovered ? ok(`${message} It has run since.`) : warning(message, fix));
  }
  return verdicts;
}

/** What keeps installed hooks from running on this brain, if anything does. */
async function obstacle(
  host: HooksHost,
  client: Client,
  title: string,
  hooks: InstalledHooks,
  brain: Brain | undefined,
): Promise<Verdict | undefined> {
  const install = `cabecao install-client ${client.id}`;
  if (hooks.isOtherCopy) return warning(`${title}'s hooks start another copy of cabecao.`, `Run \`${install}\`.`);
  const served = hooks.brain && await host.launcher.brains.locate(hooks.brain).catch(toProblem);
  if (served instanceof Problem) {
    return warning(`${title}'s hooks read ${hooks.brain}, which is not a brain.`, `Run \`${install} --brain FOLDER\`.`);
  }
  const advice = client.rule.hooks?.trust?.advice;
  if (hooks.awaitsApproval && advice) return warning(`${title} is waiting for you to trust the hooks.`, advice);
  if (served && served !== brain?.root) return skipped(`${title}'s hooks read another brain, ${served}.`);
}

async function checkClient(
  host: HooksHost,
  client: Client,
  rule: HookRule,
  brain: Brain | undefined,
  runs: HookRun[],
): Promise<Verdict[]> {
  const title = rule.title ?? client.rule.title;
  const history = describeRuns(title, runs);
  let hooks: InstalledHooks | undefined;
  try {
    hooks = installedHooks(client, host.executable);
  } catch (error) {
    const { message, nextStep } = toProblem(error);
    return [warning(`${title} has hooks that cannot be read. ${message}`, nextStep), ...history];
  }
  if (!hooks && !usesPlugin(client)) {
    const absent = skipped(`${title} has none. \`cabecao install-client ${client.id}\` adds them.`);
    return client.found ? [absent, ...history] : history;
  }
  const hindrance = hooks && await obstacle(host, client, title, hooks, brain);
  if (hindrance) return [hindrance, ...history];
  if (history.length > 0) return history;
  if (rule.trust && hooks?.awaitsApproval === undefined) {
    return [warning(`${title} has run no hook yet, and may be waiting for you to trust it.`, rule.trust.advice)];
  }
  return [ok(`${title} has them, and has run none yet.`)];
}

function checkSwitches(brain: Brain): Verdict[] {
  try {
    const off = switchedOff(brain.config);
    return off.length > 0 ? [skipped(`Switched off in ${CONFIG_FILE}: ${off.join(", ")}.`)] : [];
  } catch (error) {
    const { message, nextStep } = toProblem(error);
    return [warning(message, nextStep)];
  }
}

export async function checkHooks(host: HooksHost, brain: Brain | undefined): Promise<Verdict[]> {
  const runs = brain ? readRuns(brain.stateDir) : [];
  const verdicts = brain ? checkSwitches(brain) : [];
  for (const client of await knownClients(host)) {
    const rule = client.rule.hooks;
    if (!rule) continue;
    verdicts.push(...await checkClient(host, client, rule, brain, runs.filter((run) => run.client === rule.name)));
  }
  return verdicts;
}
