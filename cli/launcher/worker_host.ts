// The launcher's side of the door: starts a worker, and answers its calls until it is done.
import { Problem, toProblem } from "../../core/base/problem.ts";
import { scanDirectories } from "../../core/store/index/directory_scan.ts";
import type { FromWorker, ServiceCall, Task, TaskResults, ToWorker } from "../door.ts";
import { serviceModules } from "./_services.ts";
import type { Launch } from "./launch.ts";
import { fillProfile, type Permissions, profiles } from "./profile.ts";
import { runThread, sandboxedWorker } from "./sandbox.ts";

/** A call comes from inside the sandbox, so nothing in it is taken on trust. */
export async function answerCall(launch: Launch, permissions: Permissions, call: ServiceCall): Promise<unknown> {
  const { service, method, args } = call;
  if (service === "thread") return await runThread(launch.code, permissions, args[0], args[1]);
  if (!profiles()[launch.profile].services?.includes(service)) {
    throw new Problem("internal", `The ${launch.profile} profile may not use ${service}.`, "Report this.");
  }
  const { default: methods } = await serviceModules[service]();
  return await methods[method](launch, ...args);
}

/** Runs a task in a worker that holds only its profile's permissions, and gives what the worker ends with. */
export async function runWorker<Name extends Task>(
  task: Name,
  launch: Launch,
  meanwhile?: () => void,
): Promise<TaskResults[Name]> {
  const permissions = await fillProfile(profiles()[launch.profile], launch);
  const worker = sandboxedWorker(launch.code.worker, launch.code, permissions);
  const send = (message: ToWorker): void => worker.postMessage(message);

  async function serve(call: ServiceCall): Promise<void> {
    try {
      send({ id: call.id, value: await answerCall(launch, permissions, call) });
    } catch (error) {
      send({ id: call.id, problem: toProblem(error).toJSON() });
    }
  }

  return await new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<FromWorker<TaskResults[Name]>>) => {
      if ("call" in data) serve(data.call);
      else resolve(data.done);
    };
    worker.onerror = (event: ErrorEvent) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    send({ task, launch });
    meanwhile?.();
    // The worker takes about as long to start as this thread takes to list ten thousand files.
    if (launch.scansAhead && task === "command") {
      send({ directoryScan: [...scanDirectories(launch.brain!).filter((listing) => listing !== undefined)] });
    }
  });
}
