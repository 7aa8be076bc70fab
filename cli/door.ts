// The one door between a worker and the launcher. Both sides take their types from `LauncherServices`.
import type { Host } from "../core/base/host.ts";
import type { ProblemJson } from "../core/base/problem.ts";
import type { ThreadService } from "../core/base/thread.ts";
import type { ProviderChoice, ProviderStatus } from "../core/features/ask/setup.ts";
import type { AgentExit } from "../core/features/consolidate/run.ts";
import type { HookService } from "../core/features/hooks/call.ts";
import type { Consent, Gate, Program } from "../core/formats/providers/consent.ts";
import type { ScanTarget } from "../core/formats/secrets/folder.ts";
import type { ClientChange } from "../core/setup/clients/mod.ts";
import type { ClientService } from "../core/setup/clients/places.ts";
import type { InitTarget } from "../core/setup/init/mod.ts";
import type { SchedulerService } from "../core/setup/schedule/places.ts";
import type { SelfTestReport } from "../core/setup/self_test/mod.ts";
import type { FolderListing } from "../core/store/index/directory_scan.ts";
import type { ServeConfig } from "../mcp/http/service/config.ts";
import type { Job } from "./launcher/agent/job.ts";
import type { Launch } from "./launcher/launch.ts";
import type { SandboxReport } from "./launcher/services/sandbox.ts";
import type { Probe } from "./probes.ts";
import type { Project } from "../core/change/caller.ts";

export interface ScreenSize {
  columns: number;
  rows: number;
}

/** A key is its character, or a name such as `up`, `enter` or `interrupt`. */
export type ScreenEvent = { kind: "key"; key: string } | { kind: "paste"; text: string } | { kind: "resize" };

/**
 * All that the launcher does for a worker. Each service but `thread` is a file in `launcher/services/`, and a worker
 * may call only those that its profile lists. Arguments and results are cloned on the way.
 */
export interface LauncherServices {
  agent: {
    /** What `run` would do. */
    preview(consolidation: string): Promise<Job>;
    run(consolidation: string, prompt: string): Promise<AgentExit>;
    stop(): Promise<void>;
  };
  brains: {
    /** The folder of the brain that is named, else of the one in use. It throws when that is no longer a brain. */
    locate(named?: string): Promise<string | undefined>;
  };
  clients: ClientService;
  detach_sync: {
    /** Starts a sync that outlives this process and holds none of its pipes. Gives its process id. */
    start(): Promise<number>;
  };
  hook: HookService;
  init: {
    target(): Promise<InitTarget>;
    registerClients(keepBrain: boolean): Promise<ClientChange[]>;
  };
  llm: Gate;
  llm_setup: {
    program(name: string, keptVariables?: string[]): Promise<Program | undefined>;
    status(): Promise<ProviderStatus>;
    /** Whether this settings folder is the one that agents use. */
    servesAgents(): Promise<boolean>;
    choose(provider: string): Promise<ProviderChoice>;
    savedKeys(): Promise<string[]>;
    turnOn(consent: Consent, keys: string[]): Promise<void>;
    turnOff(): Promise<void>;
    /** Gives the number of keys that the keychain would not delete. */
    remove(): Promise<number>;
  };
  models: {
    /** The folder that the user named as the model, if it is one. */
    folder(): Promise<string | undefined>;
    trustSystemCertificates(): Promise<void>;
  };
  project: {
    /**
     * The project of the first of these folders that has one. The home folder and the brain have none. A folder outside
     * git is one only with `any_folder`, which is for a folder that somebody chose to work in.
     */
    find(folders: string[], accept: "any_folder" | "repository"): Promise<Project | undefined>;
  };
  relay: {
    /** Joins stdin and stdout to the server outside a consolidation's container. */
    connect(): Promise<void>;
  };
  rule_roots: {
    defaultFolder(): Promise<string>;
    scanTargets(): Promise<ScanTarget[]>;
    rulesRoot(): Promise<string>;
  };
  sandbox: {
    /** The probed profiles with their real paths; the others with the names of their grants. */
    inspect(): Promise<SandboxReport>;
  };
  scheduler: SchedulerService;
  screen: {
    open(): Promise<void>;
    close(): Promise<void>;
    size(): Promise<ScreenSize>;
    /** One line for each row. */
    draw(lines: string[]): Promise<void>;
    next(): Promise<ScreenEvent>;
    /** Runs the user's editor on a draft in the brain's own folder, and gives its exit code. */
    edit(draft: string): Promise<number>;
  };
  self_test: {
    /** Uses this copy of the program in a throwaway home folder. */
    run(): Promise<SelfTestReport>;
  };
  serve: {
    config(): Promise<ServeConfig>;
    /** Returns at the first signal to stop. A second one ends the process at once. */
    untilStopped(): Promise<void>;
  };
  terminal: {
    /** Undefined when the user ends the input. */
    line(prompt: string, hidden: boolean): Promise<string | undefined>;
    key(prompt: string, keys: string): Promise<string | undefined>;
  };
  thread: ThreadService;
}

export type ServiceName = keyof LauncherServices;
export type WorkerHost = Host<LauncherServices>;

/** A service on the launcher's side: each function also gets the launch, and need not be asynchronous. */
export type Service<Name extends ServiceName> = {
  [Method in keyof LauncherServices[Name]]: LauncherServices[Name][Method] extends
    (...args: infer Args) => Promise<infer Result> ? (launch: Launch, ...args: Args) => Result | Promise<Result>
    : never;
};

/** What a worker can be started for, and what it ends with. */
export interface TaskResults {
  /** The exit code. */
  command: number;
  recover: void;
  probe: Probe[];
  register: ClientChange[];
}
export type Task = keyof TaskResults;

export interface ServiceCall {
  id: number;
  service: string;
  method: string;
  args: unknown[];
}

export type ServiceReply = { id: number; value: unknown } | { id: number; problem: ProblemJson };
export type FromWorker<Result = TaskResults[Task]> = { call: ServiceCall } | { done: Result };
export type ToWorker = { task: Task; launch: Launch } | { directoryScan: FolderListing[] } | ServiceReply;
