// The sandboxed side of the door: runs one task, and turns calls on `host.launcher` into messages.
import { Problem } from "../core/base/problem.ts";
import { warningListeners } from "../core/base/warn.ts";
import type { FolderListing } from "../core/store/index/directory_scan.ts";
import type { FromWorker, LauncherServices, ServiceReply, Task, TaskResults, ToWorker, WorkerHost } from "./door.ts";
import type { Launch } from "./launcher/launch.ts";
import { printLine } from "./output.ts";
import { recoverBrain, runCommand } from "./run.ts";

declare const self: Pick<Worker, "postMessage" | "onmessage">;

const waiting = new Map<number, PromiseWithResolvers<unknown>>();
const directoryScan = Promise.withResolvers<FolderListing[]>();
let lastCallId = 0;

function send(message: FromWorker, ports: MessagePort[] = []): void {
  // A list of ports, even an empty one, takes 3 ms to set up for.
  if (ports.length > 0) self.postMessage(message, ports);
  else self.postMessage(message);
}

function callLauncher(service: string, method: string, args: unknown[]): Promise<unknown> {
  const id = ++lastCallId;
  const reply = Promise.withResolvers<unknown>();
  waiting.set(id, reply);
  send({ call: { id, service, method, args } }, args.filter((arg) => arg instanceof MessagePort));
  return reply.promise;
}

function settleCall(reply: ServiceReply): void {
  const { resolve, reject } = waiting.get(reply.id)!;
  waiting.delete(reply.id);
  if ("value" in reply) return resolve(reply.value);
  const { code, message, next_step, ...details } = reply.problem;
  reject(new Problem(code, message, next_step, details));
}

/** An object that makes each property when it is asked for. It has no `then`, so it is not taken for a promise. */
function onDemand<Shape extends object>(property: (name: string) => unknown): Shape {
  return new Proxy<Shape>(Object.create(null), {
    get: (_target, name: string) => name === "then" ? undefined : property(name),
  });
}

const launcher = onDemand<LauncherServices>((service) =>
  onDemand((method) => (...args: unknown[]) => callLauncher(service, method, args))
);

const TASKS: { [Name in Task]: (launch: Launch, host: WorkerHost) => Promise<TaskResults[Name]> } = {
  command: (launch, host) => runCommand(launch, host, launch.scansAhead ? directoryScan.promise : undefined),
  recover: recoverBrain,
  async probe(launch) {
    const { probe } = await import("./probes.ts");
    return await probe(launch);
  },
  async register({ brain, args }, host) {
    const { installFoundClients } = await import("../core/setup/clients/mod.ts");
    return await installFoundClients(host, {
      brain,
      keepBrain: args["keep-brain"] === true,
      noHooks: args["no-hooks"] === true,
    });
  },
};

warningListeners.add((message) => printLine(Deno.stderr, message));

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ("task" in data) {
    const host = { ...data.launch.host, launcher };
    const result = await TASKS[data.task](data.launch, host);
    send({ done: result });
  } else if ("directoryScan" in data) {
    directoryScan.resolve(data.directoryScan);
  } else {
    settleCall(data);
  }
};
