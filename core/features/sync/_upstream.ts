import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { askRemote, type GitSettings, type Remote, remoteProblem, runRemote, STALL_MS } from "../remote/remote.ts";

const FETCH = ["fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"];
/** A restore tag may hold what a repair took out, so no tag ever goes along. */
const PUSH = ["push", "--progress", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--no-signed"];
const MOVED = /\[rejected\]|cannot lock ref|failed to (update ref|lock)|incorrect old value|reference already exists/;

/** The branch on the remote that this machine's branch is kept in step with. */
export class Upstream {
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

  /** Gives the remote's latest commit, or undefined when it does not have the branch yet. */
  async fetch(): Promise<string | undefined> {
    const known = this.#name === undefined ? undefined : await this.#fetchBranch();
    return known ?? (await this.#chooseBranch() ? await this.#fetchBranch() : undefined);
  }

  async #fetchBranch(): Promise<string | undefined> {
    const { brain, remote, settings } = this;
    const tracking = `refs/remotes/${remote.name}/${this.#name}`;
    const args = [...FETCH, "--", remote.name, `+refs/heads/${this.#name}:${tracking}`];
    let output = await runRemote(brain, args, { settings });
    // Another fetch, such as an editor's, was moving the same ref.
    if (/cannot lock ref/.test(output.stderr)) output = await runRemote(brain, args, { settings });
    if (output.code === 0) return await brain.git.text(["rev-parse", "--verify", tracking]);
    if (!/couldn't find remote ref/i.test(output.stderr)) throw remoteProblem(args, output);
  }

  /** Machines may call their first branch by different names. True when the remote has the one chosen. */
  async #chooseBranch(): Promise<boolean> {
    const { brain, remote, branch, settings } = this;
    const listing = await askRemote(brain, ["ls-remote", "--symref", "--", remote.name, "HEAD", "refs/heads/*"], {
      settings,
    });
    const present = [...listing.matchAll(/^\w+\trefs\/heads\/(?!cabecao\/)(.+)$/gm)].map(([, name]) => name);
    // A side branch of the user's must not be merged into the remote's main one.
    const isSideBranch = settings.entries().some(([key, value]) =>
      value === remote.name && /^branch\..+\.remote$/.test(key) && key !== `branch.${branch}.remote`
    );
    const usual = [listing.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1], "main", "master", present[0]];
    const found = [this.#name, branch, ...isSideBranch ? [] : usual].find((name) => name && present.includes(name));
    const name = found ?? this.#name ?? branch;
    if (name !== this.#name) {
      await brain.git.text(["config", `branch.${branch}.merge`, `refs/heads/${name}`]);
      await brain.git.text(["config", `branch.${branch}.remote`, remote.name]);
    }
    this.#name = name;
    return found !== undefined;
  }

  /** Pushes exactly this commit, never by force. Gives the reason when the remote has moved, and throws any other. */
  async push(commit: string): Promise<Problem | undefined> {
    const args = [...PUSH, "--", this.remote.name, `${commit}:refs/heads/${this.#name}`];
    // The remote has just answered a fetch, and a hook of the user's may run first.
    const output = await runRemote(this.brain, args, { settings: this.settings, answerMs: STALL_MS });
    if (output.code === 0) return undefined;
    const verdict = new TextDecoder().decode(output.stdout).match(/^!\t.*\t(.*)$/m)?.[1];
    if (verdict === undefined) throw remoteProblem(args, output);
    const said = output.stderr.match(/^remote: .+/gm)?.slice(0, 6).join(" ").slice(0, 600) ?? "";
    const problem = new Problem(
      "git_failed",
      `The remote rejected the push: ${verdict} ${said}`.trim(),
      "Check that you may push to this branch, then sync again.",
    );
    if (MOVED.test(verdict + said)) return problem;
    throw problem;
  }
}
