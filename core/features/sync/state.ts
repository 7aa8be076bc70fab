import type { WorkTree } from "../../base/git/state.ts";
import { warn } from "../../base/warn.ts";
import { repositoryProblem } from "../../change/write/writer.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { chooseRemote, displayUrl, readGitSettings } from "../remote/remote.ts";
import { readChanges } from "./left_out.ts";
import { type LastSync, readLastSync } from "./report.ts";

/** How the brain compares with its remote, as of the last fetch. */
export interface SyncState {
  branch: string | null;
  remote: string | null;
  ahead: number | null;
  behind: number | null;
  uncommitted: number;
  last: Omit<LastSync, "catalogued"> | null;
}

/** A broken repository must not hide the rest of a status report. */
async function tryReadWorkTree(brain: Brain): Promise<WorkTree | undefined> {
  try {
    return await readChanges(brain.git);
  } catch (error) {
    // The report itself names a missing or half-merged repository. Any other failure would go unseen.
    if (!repositoryProblem(brain.root)) warn("Uncommitted and unpushed work could not be counted", error);
    return undefined;
  }
}

export async function syncState(brain: Brain): Promise<SyncState> {
  const [tree, settings] = await Promise.all([tryReadWorkTree(brain), readGitSettings(brain.git)]);
  const remote = chooseRemote(settings, tree?.branch);
  const last = readLastSync(brain);
  return {
    branch: tree?.branch ?? null,
    remote: remote ? displayUrl(remote.url) : null,
    ahead: tree?.ahead ?? null,
    behind: tree?.behind ?? null,
    uncommitted: tree ? tree.differences.length + tree.unmerged.length : 0,
    last: last ? { time: last.time, status: last.status, message: last.message, next_step: last.next_step } : null,
  };
}
