import type { Host } from "../../base/host.ts";
import type { Project } from "../../change/caller.ts";
import type { Context } from "../../change/context.ts";
import type { HookEvent } from "./event.ts";
import type { HookRule } from "./schema.ts";
import type { Session } from "./session.ts";
import type { Switch } from "./switches.ts";

/** What the launcher finds out about the project's files, of which the worker may read none. */
export interface HookService {
  /** Each path, whole and with links resolved. A relative one starts from `folder`. */
  resolve(folder: string, paths: string[]): Promise<{ path: string; isFile: boolean }[]>;
  /** Those of a memory's `files` that the project certainly does not have. */
  missing(root: string, files: string[]): Promise<string[]>;
  /** Changes when the folder's repository, its settings or its branch do. */
  repositoryStamp(folder: string): Promise<string>;
  /** Whether the client's own settings run the hooks. */
  isInstalled(client: string): Promise<boolean>;
}

export type HookHost = Host<{
  hook: HookService;
  project: { find(folders: string[], accept: "any_folder"): Promise<Project | undefined> };
  detach_sync: { start(): Promise<number> };
}>;

/** One event, with all that answering it takes. */
export interface HookCall extends Pick<Context, "brain" | "caller"> {
  host: HookHost;
  rule: HookRule;
  event: HookEvent;
  session: Session;
  /** Where the client works. */
  folder: string;
  /** The launcher looks for it while the worker does other things. */
  project: Promise<Project | undefined>;
  isOn(name: Switch): boolean;
  /** For a failure that must not stop the rest. */
  noteFailure(error: unknown): void;
}
