import type { Brain } from "../brain/brain.ts";
import { withoutCredentials } from "./git.ts";

/** Where the brain stands against its remote, as of the last fetch. Nothing here touches the network. */
export interface RepositoryState {
  branch: string | null;
  remote: string | null;
  ahead: number | null;
  behind: number | null;
  uncommitted: number;
}

export async function repositoryState({ git }: Brain): Promise<RepositoryState> {
  const [status = "", remote] = await Promise.all([
    git.maybe(["status", "--porcelain=v2", "--branch", "--untracked-files=all", "--no-renames"]),
    git.maybe(["ls-remote", "--get-url"]),
  ]);
  const [, ahead, behind] = status.match(/^# branch\.ab \+(\d+) -(\d+)$/m) ?? [];
  return {
    branch: status.match(/^# branch\.head (.+)$/m)?.[1] ?? null,
    remote: remote ? withoutCredentials(remote) : null,
    ahead: ahead ? Number(ahead) : null,
    behind: behind ? Number(behind) : null,
    uncommitted: status.match(/^[12u?] /gm)?.length ?? 0,
  };
}
