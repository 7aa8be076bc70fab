// Where a brain's scheduled job lives. The launcher grants exactly these, and finds the programs.
import { digest, encode } from "../../base/files.ts";
import type { HostFacts } from "../../base/host.ts";

export const SCHEDULER_PROGRAMS = ["launchctl", "systemctl", "crontab", "schtasks"] as const;
const NAME_HASH_LENGTH = 8;

export interface SchedulePlaces {
  /** Each brain has a job of its own. */
  name: string;
  plist: string;
  service: string;
  timer: string;
}

/** What only the launcher can find out. */
export interface SchedulerFacts {
  os: string;
  uid: number | null;
  programs: Partial<Record<typeof SCHEDULER_PROGRAMS[number], string>>;
}

export async function schedulePlaces({ home, env }: HostFacts, root: string): Promise<SchedulePlaces> {
  const hash = await digest(encode(root));
  const name = `cabecao-sync-${hash.slice(0, NAME_HASH_LENGTH)}`;
  const configHome = env.XDG_CONFIG_HOME || `${home}/.config`;
  const units = `${configHome}/systemd/user`;
  return {
    name,
    plist: `${home}/Library/LaunchAgents/${name}.plist`,
    service: `${units}/${name}.service`,
    timer: `${units}/${name}.timer`,
  };
}

/** The files that hold a job. Task Scheduler and cron keep theirs to themselves, and leave Linux's unused. */
export function jobFiles({ plist, service, timer }: SchedulePlaces, os: string): string[] {
  return os === "darwin" ? [plist] : [service, timer];
}

/** The launcher's `scheduler` service. */
export interface SchedulerService {
  facts(): Promise<SchedulerFacts>;
}
