import { sleep } from "../../../core/base/files.ts";
import { warn } from "../../../core/base/warn.ts";
import { type AuditEntry, auditListeners } from "../../../core/change/audit/log.ts";
import { syncBrain } from "../../../core/features/sync/mod.ts";
import { operationModules } from "../../../core/operations/runner/registry.ts";
import { Brain, type BrainHost } from "../../../core/store/brain/brain.ts";
import type { Clock } from "./bounded_map.ts";
import { brainRoots, type ServeConfig, type ServedBrain } from "./config.ts";
import { SHUTDOWN_GRACE_MS } from "./limits.ts";
import { Metrics } from "./metrics.ts";
import { Pusher } from "./pusher.ts";

export interface ServiceOptions {
  config: ServeConfig;
  host: BrainHost;
  /** Takes each audit entry and each event. */
  output(line: object): void;
  now?: Clock;
}

async function hasRemote({ git }: Brain): Promise<boolean> {
  try {
    return Boolean(await git.maybe(["remote"]));
  } catch (error) {
    // A push runs on a timer, so there is no reply for this to go into.
    warn("Nothing was pushed, since the remotes could not be listed", error);
    return false;
  }
}

/** What the routes of one running server share: its brains, its log and its metrics. */
export class Service {
  readonly config: ServeConfig;
  readonly now: Clock;
  readonly metrics: Metrics = new Metrics();
  readonly #output: (line: object) => void;
  /** One for each folder, however many users have it. */
  readonly #brains = new Map<string, Brain>();
  readonly #pushers = new Map<Brain, Pusher>();

  constructor({ config, host, output, now = Date.now }: ServiceOptions) {
    this.config = config;
    this.now = now;
    this.#output = output;
    const publicVariables = Object.entries(host.env).filter(([name]) => !config.secretVariables.includes(name));
    const env = Object.fromEntries(publicVariables);
    for (const root of brainRoots(config)) {
      const brain = new Brain(root, { ...host, env }, { watch: true, now: (): Date => new Date(now()) });
      this.#brains.set(root, brain);
      if (config.pushAfterWrite) this.#pushers.set(brain, new Pusher(() => this.#push(brain)));
    }
    auditListeners.add(this.#onAudit);
  }

  brain({ root }: ServedBrain): Brain {
    return this.#brains.get(root)!;
  }

  log(event: string, fields: object = {}): void {
    this.#output({ time: new Date(this.now()).toISOString(), event, ...fields });
  }

  /** Finishes the writes in progress, and then pushes them. */
  async close(): Promise<void> {
    await Promise.all([...this.#brains.values()].map(async (brain) => {
      await brain.settled();
      // The last write's audit line, which asks for its push, comes just after it lets go of the lock.
      await sleep(0);
      await this.#pushers.get(brain)?.finish();
      brain.close();
    }));
    auditListeners.delete(this.#onAudit);
  }

  readonly #onAudit = (entry: AuditEntry, brain: Brain): void => {
    if (this.#brains.get(brain.root) !== brain) return;
    this.#output({ ...entry, brain: brain.root });
    const { tool, outcome, duration_ms, op } = entry;
    if (Object.hasOwn(operationModules, tool) && duration_ms !== undefined) {
      this.metrics.count("tool_calls_total", { tool, outcome });
      this.metrics.time("tool_call_duration_seconds", { tool }, duration_ms);
    }
    if (op) this.#pushers.get(brain)?.request();
  };

  /** False when it should be tried again. */
  async #push(brain: Brain): Promise<boolean> {
    if (!await hasRemote(brain)) return true;
    const { status, code } = await syncBrain(brain, { waitMs: SHUTDOWN_GRACE_MS });
    this.log("push", { brain: brain.root, outcome: status, code });
    this.metrics.count("pushes_total", { outcome: status });
    return status === "ok";
  }
}
