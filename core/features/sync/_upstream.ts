import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import {
  type GitSettings,
  type Remote,
  remoteOutput,
  remoteProblem,
  runRemote,
  STALL_TIMEOUT_MS,
} from "../remote/remote.ts";

const FETCH = ["fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"];
/** A restore tag may hold what a repair took out, so no tag is ever pushed. */
const PUSH = ["push", "--progress", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--no-signed"];
const REMOTE_MOVED =
  /\[rejected\]|cannot lock ref|failed to (update ref|lock)|incorrect old value|reference already exists/;
const MAX_REMOTE_MESSAGE_LINES = 6;
const MAX_REMOTE_MESSAGE_LENGTH = 600;

/** The branch on the remote that this machine's branch syncs with. */
export class Upstream {
  /** Its name on the remote. Absent until our branch tracks one. */
  #name?: string;

  constructor(
    private readonly brain: Brain,
    readonly remote: Remote,
    private readonly branch: string,
    private readonly settings: GitSettings,
  ) {
    if (settings.get(`branch.${branch}.remote`) !== remote.name) return;
    this.#name = settings.get(`branch.${branch}.merge`)?.replace(/^refs\/heads\//, "");
  }

  /** Where git keeps the branch's last fetched commit. Known after `fetch`. */
  get trackingRef(): string {
    return `refs/remotes/${this.remote.name}/${this.#name}`;
  }

  /** Returns the remote's latest commit, or undefined when it does not have the branch yet. */
  async fetch(): Promise<string | undefined> {
    if (this.#name !== undefined) {
      const commit = await this.#fetchBranch();
      if (commit !== undefined) return commit;
    }
    const exists = await this.#chooseBranch();
    return exists ? await this.#fetchBranch() : undefined;
  }

  async #fetchBranch(): Promise<string | undefined> {
    const { brain, remote, settings } = this;
    const tracking = this.trackingRef;
    const args = [...FETCH, "--", remote.name, `+refs/heads/${this.#name}:${tracking}`];
    let output = await runRemote(brain, args, { settings });
    // Another fetch, such as an editor's, was moving the same ref.
    if (/cannot lock ref/.test(output.stderr)) output = await runRemote(brain, args, { settings });
    if (output.code === 0) return await brain.git.text(["rev-parse", "--verify", tracking]);
    if (/couldn't find remote ref/i.test(output.stderr)) return undefined;
    throw remoteProblem(args, output);
  }

  /** Machines may call their first branch by different names. True when the remote has the one chosen. */
  async #chooseBranch(): Promise<boolean> {
    const { brain, remote, branch, settings } = this;
    const args = ["ls-remote", "--symref", "--", remote.name, "HEAD", "refs/heads/*"];
    const listing = await remoteOutput(brain, args, { settings });
    // Branches under cabecao/ hold other data than notes.
    const remoteBranches = [...listing.matchAll(/^\w+\trefs\/heads\/(?!cabecao\/)(.+)$/gm)].map(([, name]) => name);
    const defaultBranch = listing.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1];

    const candidates = [this.#name, branch];
    // A side branch of the user's must not be merged into the remote's main one.
    if (!this.#isSideBranch()) candidates.push(defaultBranch, "main", "master", remoteBranches[0]);
    const found = candidates.find((name) => name && remoteBranches.includes(name));
    const name = found ?? this.#name ?? branch;
    if (name !== this.#name) {
      await brain.git.text(["config", `branch.${branch}.merge`, `refs/heads/${name}`]);
      await brain.git.text(["config", `branch.${branch}.remote`, remote.name]);
    }
    this.#name = name;
    return found !== undefined;
  }

  /** Whether another local branch tracks this remote already. */
  #isSideBranch(): boolean {
    const { remote, branch, settings } = this;
    return settings.entries().some(([key, value]) =>
      value === remote.name && /^branch\..+\.remote$/.test(key) && key !== `branch.${branch}.remote`
    );
  }

  /** Pushes exactly this commit, never by force. Returns the rejection when the remote has moved, and throws any other. */
  async push(commit: string): Promise<Problem | undefined> {
    const args = [...PUSH, "--", this.remote.name, `${commit}:refs/heads/${this.#name}`];
    // The remote has just answered a fetch, and a hook of the user's may run first.
    const output = await runRemote(this.brain, args, { settings: this.settings, answerMs: STALL_TIMEOUT_MS });
    if (output.code === 0) return undefined;
    // In porcelain output, the line of a rejected ref starts with "!" and ends with the reason.
    const reason = new TextDecoder().decode(output.stdout).match(/^!\t.*\t(.*)$/m)?.[1];
    if (reason === undefined) throw remoteProblem(args, output);
    const remoteLines = output.stderr.match(/^remote: .+/gm) ?? [];
    const remoteMessage = remoteLines.slice(0, MAX_REMOTE_MESSAGE_LINES).join(" ").slice(0, MAX_REMOTE_MESSAGE_LENGTH);
    const problem = new Problem(
      "git_failed",
      `The remote rejected the push: ${reason} ${remoteMessage}`.trim(),
      "Check that you may push to this branch, then sync again.",
    );
    if (REMOTE_MOVED.test(reason + remoteMessage)) return problem;
    throw problem;
  }
}
