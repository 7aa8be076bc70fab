import { type Listing, survey } from "../../core/store/index/survey.ts";
import { Problem, type ProblemJson, toProblem } from "../../core/base/problem.ts";
import type { ThreadName } from "../../core/base/thread.ts";
import { serviceModules } from "./_services.ts";
import type { Launch } from "./launch.ts";
import { pathOfUrl } from "./machine.ts";
import { fillProfile, profiles } from "./profile.ts";
import { runThread, sandboxedWorker } from "./sandbox.ts";

/** A file in `cli/launcher/services/`: what the launcher does for a worker. Arguments are cloned both ways. */
export type Service = Record<string, (launch: Launch, ...args: never[]) => unknown>;

export interface ServiceCall {
  id: number;
  service: string;
  method: string;
  args: unknown[];
}
export type FromWorker = { call: ServiceCall } | { done: unknown };
export type ToWorker = { launch: Launch } | { survey: Listing[] } | {
  id: number;
  value?: unknown;
  problem?: ProblemJson;
};

/** Runs a launch in a worker that holds only its profile's permissions, and gives what the worker ends with. */
export async function runWorker<Result>(launch: Launch): Promise<Result> {
  const profile = profiles()[launch.profile];
  const permissions = await fillProfile(profile, launch);
  // The portable build loads its own code from disk as it goes.
  if (!Deno.build.standalone) permissions.read.push(pathOfUrl(new URL("./", launch.mainUrl).href));
  const worker = sandboxedWorker(new URL("./cli/worker.js", launch.mainUrl), permissions);
  const send = (message: ToWorker): void => worker.postMessage(message);

  async function serve({ id, service, method, args }: ServiceCall): Promise<void> {
    try {
      if (service === "thread") {
        return send({
          id,
          value: await runThread(launch.host.assetsUrl, permissions, ...args as [ThreadName, MessagePort]),
        });
      }
      if (!profile.services?.includes(service)) {
        throw new Problem("internal", `The ${launch.profile} profile may not use ${service}.`, "Report this.");
      }
      send({ id, value: await (await serviceModules[service]()).default[method](launch, ...args as never[]) });
    } catch (error) {
      send({ id, problem: toProblem(error).toJSON() });
    }
  }

  return await new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) =>
      "call" in data ? serve(data.call) : resolve(data.done as Result);
    worker.onerror = (event: ErrorEvent) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    send({ launch });
    // This thread would otherwise wait for about as long as it takes to look at ten thousand files.
    if (launch.surveyed && launch.task === "command") {
      send({ survey: [...survey(launch.brain!).filter((listing) => listing !== undefined)] });
    }
  });
}
