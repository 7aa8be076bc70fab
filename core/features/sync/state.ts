import type { WorkTree } from "../../base/git/state.ts";
import { warn } from "../../base/warn.ts";
import { repositoryProblem } from "../../change/write/writer.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { ABOUT_HIDDEN_FILE, ASK_THE_USER, hiddenNameTest } from "../../store/brain/hidden_names.ts";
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

async function lastSyncOf(brain: Brain): Promise<SyncState["last"]> {
  const last = readLastSync(brain);
  if (!last) return null;
  const { time, status, message, next_step } = last;
  const namesHiddenFile = status === "ok" ? () => false : await hiddenNameTest(brain);
  if (!namesHiddenFile(`${message} ${next_step}`)) return { time, status, message, next_step };
  return { time, status, message: ABOUT_HIDDEN_FILE, next_step: ASK_THE_USER };
}

export async function syncState(brain: Brain): Promise<SyncState> {
  const [tree, settings] = await Promise.all([tryReadWorkTree(brain), readGitSettings(brain.git)]);
  const remote = chooseRemote(settings, tree?.branch);
  const changed = tree ? [...tree.differences.map(({ path }) => path), ...tree.unmerged] : [];
  const namesHiddenFile = changed.length > 0 ? await hiddenNameTest(brain) : () => false;
  return {
    branch: tree?.branch ?? null,
    remote: remote ? displayUrl(remote.url) : null,
    ahead: tree?.ahead ?? null,
    behind: tree?.behind ?? null,
    uncommitted: changed.filter((path) => !namesHiddenFile(path)).length,
    last: await lastSyncOf(brain),
  };
}
