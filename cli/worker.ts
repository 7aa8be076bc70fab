import type { Host, Remote } from "../core/base/host.ts";
import type { Listing } from "../core/store/index/survey.ts";
import { Problem } from "../core/base/problem.ts";
import type { Launch } from "./launcher/launch.ts";
import type { FromWorker, ToWorker } from "./launcher/worker_host.ts";
import { recoverBrain, runCommand } from "./run.ts";

const port = self as unknown as Pick<Worker, "postMessage" | "onmessage">;
// A list of ports, even an empty one, takes 3 ms to set up for.
const send = (message: FromWorker, ports: MessagePort[] = []): void =>
  ports.length > 0 ? port.postMessage(message, ports) : port.postMessage(message);
const waiting = new Map<number, PromiseWithResolvers<unknown>>();
const survey = Promise.withResolvers<Listing[]>();
let lastCall = 0;

function service<Service>(name: string): Remote<Service> {
  return new Proxy({}, {
    get: (_target, method: string) =>
      method === "then" ? undefined : (...args: unknown[]): Promise<unknown> => {
        const reply = Promise.withResolvers<unknown>();
        waiting.set(++lastCall, reply);
        send({ call: { id: lastCall, service: name, method, args } }, args.filter((arg) => arg instanceof MessagePort));
        return reply.promise;
      },
  }) as Remote<Service>;
}

async function perform(launch: Launch): Promise<unknown> {
  const host: Host = { ...launch.host, service };
  if (launch.task === "probe") return await (await import("./probes.ts")).probe(launch);
  if (launch.task === "register") {
    const { installFoundClients } = await import("../core/setup/clients/mod.ts");
    return await installFoundClients(host, { brain: launch.brain, keepBrain: launch.args["keep-brain"] === true });
  }
  if (launch.task === "recover") return await recoverBrain(launch, host);
  return await runCommand(launch, host, launch.surveyed ? survey.promise : undefined);
}

port.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ("launch" in data) return send({ done: await perform(data.launch) });
  if ("survey" in data) return survey.resolve(data.survey);
  const { resolve, reject } = waiting.get(data.id)!;
  waiting.delete(data.id);
  if (!data.problem) return resolve(data.value);
  const { code, message, next_step, ...details } = data.problem;
  reject(new Problem(code, message, next_step, details));
};
