import { readWorkTree } from "../../base/git/state.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { readGitSettings, remoteIn, shownUrl } from "../remote/remote.ts";
import { type LastSync, readLastSync } from "./report.ts";

/** Where the brain stands against its remote, as of the last fetch. */
export interface SyncState {
  branch: string | null;
  remote: string | null;
  ahead: number | null;
  behind: number | null;
  uncommitted: number;
  last: Omit<LastSync, "catalogued"> | null;
}

export async function syncState(brain: Brain): Promise<SyncState> {
  // A broken repository is named among the problems, and must not hide the rest of a report.
  const [tree, settings] = await Promise.all([
    readWorkTree(brain.git).catch(() => undefined),
    readGitSettings(brain.git),
  ]);
  const remote = remoteIn(settings, tree?.branch);
  const last = readLastSync(brain);
  return {
    branch: tree?.branch ?? null,
    remote: remote ? shownUrl(remote.url) : null,
    ahead: tree?.ahead ?? null,
    behind: tree?.behind ?? null,
    uncommitted: tree ? tree.differences.length + tree.unmerged.length : 0,
    last: last ? { time: last.time, status: last.status, message: last.message, next_step: last.next_step } : null,
  };
}
