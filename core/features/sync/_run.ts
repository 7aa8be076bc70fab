// The steps of one sync. Each that changes the brain holds the writer's lock; none that uses the network does.
import { countCommits, readWorkTree, type WorkTree } from "../../base/git/state.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { retry, RetryableError } from "../../base/retry.ts";
import { warn } from "../../base/warn.ts";
import { refreshIndex } from "../../change/write/transaction.ts";
import { asWriter, repositoryProblem } from "../../change/write/writer.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { chooseRemote, type GitSettings, isSettingTrue, readGitSettings, type Remote } from "../remote/remote.ts";
import { POST_SYNC_STEPS } from "./_post_sync.ts";
import { Upstream } from "./_upstream.ts";
import { readLastSync, type SyncProgress } from "./report.ts";

const MAX_ATTEMPTS = 8;
/** The random wait after a lost push grows by this with each attempt, so that two machines stop colliding. */
const BACKOFF_STEP_MS = 100;
const GC_TIMEOUT_MS = 60_000;

/** The message of a `FileChangedError` is the file's path, when that is known. */
function keepsChangingProblem({ message: path }: Error): Problem {
  return new Problem(
    "conflict",
    `${path || "A file"} keeps changing, or has edits that git is told to overlook. Nothing was overwritten.`,
    "Sync again once it is saved. `git ls-files -v` shows files marked assume-unchanged or skip-worktree.",
  );
}

export class SyncRun {
  readonly progress: SyncProgress = { committed: 0, pulled: 0, pushed: 0, conflicts: [], warnings: [] };
  remote?: Remote;
  /** The commit at which the catalog and the log were last found up to date. */
  catalogued?: string;
  #settings: GitSettings = new Map();
  #branch?: string;
  #head?: string;

  constructor(private readonly brain: Brain, private readonly repair: boolean) {}

  async run(): Promise<void> {
    const { brain } = this;
    const cataloguedBefore = readLastSync(brain)?.catalogued;
    this.catalogued = cataloguedBefore;
    this.#settings = await readGitSettings(brain.git);
    // The branch is not known yet. This first guess lets an early failure name the remote.
    this.remote = chooseRemote(this.#settings, undefined);
    await this.#withEditsCommitted(async () => {
      this.remote = chooseRemote(this.#settings, this.#branch);
      if (!this.remote) await this.#integrate(undefined);
    });
    if (this.remote) {
      await this.#exchange(new Upstream(brain, this.remote, this.#branch!, this.#settings));
      await this.#runPostSyncSteps(this.remote);
    }
    if (this.#head !== cataloguedBefore) await this.#maintainRepository();
  }

  /** Fetches, merges and pushes, and starts over when another machine has pushed in between. */
  #exchange(upstream: Upstream): Promise<void> {
    let lastRejection: Error;
    const exchange = async (attempt: number): Promise<void> => {
      const rejection = await this.#exchangeOnce(upstream);
      if (!rejection) return;
      lastRejection = rejection;
      throw new RetryableError(rejection.message, Math.random() * BACKOFF_STEP_MS * attempt);
    };
    return retry(exchange, { attempts: MAX_ATTEMPTS, giveUp: () => lastRejection });
  }

  /** Returns the push's rejection when the remote has moved since the fetch. */
  async #exchangeOnce(upstream: Upstream): Promise<Error | undefined> {
    const theirs = await upstream.fetch();
    const isUpToDate = this.#head === theirs && this.#head === this.catalogued;
    if (!isUpToDate) await this.#withEditsCommitted(() => this.#integrate(theirs));

    const head = this.#head;
    if (head === undefined || head === theirs) return undefined;
    await this.#requireNoOutgoingSecrets(head, theirs);
    const rejection = await upstream.push(head);
    if (!rejection) this.progress.pushed += await countCommits(this.brain.git, head, theirs);
    return rejection;
  }

  async #requireNoOutgoingSecrets(head: string, theirs: string | undefined): Promise<void> {
    const { scanOutgoing, unpushedSecretsProblem } = await import("./_outgoing.ts");
    const { finds } = await scanOutgoing(this.brain, head, theirs);
    if (finds.length === 0) return;
    const nextStep = "Take it out of the file, then have the user run `cabecao sync --repair` at a terminal.";
    throw unpushedSecretsProblem(finds, nextStep);
  }

  async #runPostSyncSteps(remote: Remote): Promise<void> {
    for (const step of POST_SYNC_STEPS) {
      try {
        await step.run(this.brain, remote);
      } catch (error) {
        this.progress.warnings.push(`${step.failureMessage}: ${toProblem(error).message}`);
      }
    }
  }

  /** Runs `step` on a clean work tree, and starts over whenever someone saves a file meanwhile. */
  #withEditsCommitted(step: () => Promise<void>): Promise<void> {
    const { brain } = this;
    const commitThenStep = async (): Promise<void> => {
      const tree = await this.#readCheckedWorkTree();
      this.#head = tree.head;
      if (tree.differences.length > 0) {
        const { commitOutsideEdits } = await import("./_outside_edits.ts");
        this.#head = await commitOutsideEdits(brain, tree, this.progress);
      }
      await step();
    };
    return retry(() => asWriter(brain, commitThenStep), { attempts: MAX_ATTEMPTS, giveUp: keepsChangingProblem });
  }

  /** Throws when the repository is in no state to be committed to. */
  async #readCheckedWorkTree(): Promise<WorkTree> {
    const unready = repositoryProblem(this.brain.root);
    if (unready) throw unready;
    // Reading the settings throws when they are invalid, which keeps them from being committed.
    const _validated = this.brain.config;
    const tree = await readWorkTree(this.brain.git);
    if (tree.unmerged.length > 0) {
      throw new Problem(
        "git_failed",
        `Git left a conflict unresolved in ${tree.unmerged[0]}, so nothing was changed.`,
        "Take the conflict markers out, `git add` the file, then sync again.",
      );
    }
    this.#branch ??= tree.branch;
    if (this.#branch === tree.branch) return tree;
    throw new Problem("git_failed", "Another branch was checked out during the sync.", "Sync again.");
  }

  /** The local part of a sync: repair if asked to, merge, then update the catalog. */
  async #integrate(theirs: string | undefined): Promise<void> {
    const { brain, progress } = this;
    if (this.repair && this.#head) {
      const { repairCommits } = await import("./_repair.ts");
      this.#head = await repairCommits(brain, this.#head, theirs, progress);
    }
    if (theirs && theirs !== this.#head) await this.#merge(theirs);
    if (this.#head === undefined || this.#head === this.catalogued) return;
    const { updateCatalog } = await import("./_catalog.ts");
    this.#head = await updateCatalog(brain, this.#head, progress);
    this.catalogued = this.#head;
  }

  async #merge(theirs: string): Promise<void> {
    const { brain, progress } = this;
    const ours = this.#head;
    const base = ours && await brain.git.maybe(["merge-base", ours, theirs]);
    if (base === theirs) return;
    const [{ mergeCommits }, { applyMerge }] = await Promise.all([import("./_merge.ts"), import("./_apply.ts")]);
    const merge = await mergeCommits(brain, { base, ours, theirs }, isSettingTrue(this.#settings, "core.ignorecase"));
    const savedMeanwhile = await applyMerge(brain, ours, merge);
    this.#head = merge.commit;
    progress.pulled += await countCommits(brain.git, theirs, ours);
    progress.conflicts = progress.conflicts.concat(merge.conflicts);
    progress.warnings = progress.warnings.concat(merge.warnings);
    for (const path of savedMeanwhile) {
      progress.warnings.push(`${path} was saved during the sync. Both texts were kept; the next sync sends them.`);
    }
  }

  /** Keeps git quick. The sync has succeeded already, so a failure here does not fail it. */
  async #maintainRepository(): Promise<void> {
    const { brain } = this;
    try {
      await asWriter(brain, () => refreshIndex(brain));
    } catch (error) {
      warn("Git's index was not refreshed after the sync", error);
    }
    await brain.git.attempt(["gc", "--auto", "--quiet"], { detached: true, timeoutMs: GC_TIMEOUT_MS });
  }
}
