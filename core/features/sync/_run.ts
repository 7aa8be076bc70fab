// The steps of one sync. Each that changes the brain holds the writer's lock; none that uses the network does.
import { countCommits, type WorkTree } from "../../base/git/state.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { retry, RetryableError } from "../../base/retry.ts";
import { warn } from "../../base/warn.ts";
import { refreshIndex } from "../../change/write/transaction.ts";
import { asWriter, repositoryProblem } from "../../change/write/writer.ts";
import { unresolvedConflict } from "../../formats/merge/markers.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { chooseRemote, type GitSettings, isSettingTrue, readGitSettings, type Remote } from "../remote/remote.ts";
import { POST_SYNC_STEPS } from "./_post_sync.ts";
import { recordSeen, requireNothingPurged } from "./_purged.ts";
import { Upstream } from "./_upstream.ts";
import { readChanges, submoduleWarnings } from "./left_out.ts";
import { readLastSync, type SyncProgress } from "./report.ts";

/** What only the user may ask of a sync. */
export interface Overrides {
  /** Rewrites unpushed commits that hold a secret. */
  repair?: boolean;
  /** Pushes the loss of most notes. */
  allowDeletions?: boolean;
  /** Pushes commits that the remote once had and has lost. */
  allowPurged?: boolean;
}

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

  constructor(private readonly brain: Brain, private readonly overrides: Overrides) {}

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
    const { brain, overrides } = this;
    const theirs = await upstream.fetch();
    if (this.#head && !overrides.allowPurged) await requireNothingPurged(brain, upstream, this.#head, theirs);
    const isUpToDate = this.#head === theirs && this.#head === this.catalogued;
    if (!isUpToDate) await this.#withEditsCommitted(() => this.#integrate(theirs), theirs);

    const head = this.#head;
    if (head === undefined) return undefined;
    if (head !== theirs) {
      if (theirs && !overrides.allowDeletions) {
        const { requireNotesKept } = await import("./_lost_notes.ts");
        await requireNotesKept(brain, theirs, head);
      }
      await this.#requireNoOutgoingSecrets(head, theirs);
      const rejection = await upstream.push(head);
      if (rejection) return rejection;
      this.progress.pushed += await countCommits(brain.git, head, theirs);
    }
    await recordSeen(brain, upstream, head);
    return undefined;
  }

  async #requireNoOutgoingSecrets(head: string, theirs: string | undefined): Promise<void> {
    const { scanOutgoing, unpushedSecretsProblem } = await import("./_outgoing.ts");
    const { finds } = await scanOutgoing(this.brain, head, theirs);
    if (finds.length === 0) return;
    const nextStep = "Take it out of the file, then have the user run `cabecao sync --repair` at a terminal. " +
      "If it is no secret, the user can accept it with `cabecao scan --allow --history`.";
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
  #withEditsCommitted(step: () => Promise<void>, theirs?: string): Promise<void> {
    const { brain } = this;
    const commitThenStep = async (): Promise<void> => {
      const tree = await this.#readCheckedWorkTree(theirs);
      this.#head = tree.head;
      if (tree.differences.length > 0) {
        const { commitOutsideEdits } = await import("./_outside_edits.ts");
        const mayLoseNotes = this.overrides.allowDeletions || !this.remote;
        this.#head = await commitOutsideEdits(brain, tree, this.progress, { mayLoseNotes });
      }
      await step();
    };
    return retry(() => asWriter(brain, commitThenStep), { attempts: MAX_ATTEMPTS, giveUp: keepsChangingProblem });
  }

  /** Throws when the repository is in no state to be committed to. */
  async #readCheckedWorkTree(theirs: string | undefined): Promise<WorkTree> {
    const unready = repositoryProblem(this.brain.root);
    if (unready) throw unready;
    // Reading the settings throws when they are invalid, which keeps them from being committed.
    const _validated = this.brain.config;
    const tree = await readChanges(this.brain.git, theirs);
    if (tree.unmerged.length > 0) throw unresolvedConflict(tree.unmerged[0]);
    this.progress.warnings.push(...await submoduleWarnings(this.brain, tree));
    this.#branch ??= tree.branch;
    if (this.#branch === tree.branch) return tree;
    throw new Problem("git_failed", "Another branch was checked out during the sync.", "Sync again.");
  }

  /** The local part of a sync: repair if asked to, merge, then update the catalog. */
  async #integrate(theirs: string | undefined): Promise<void> {
    const { brain, progress } = this;
    if (this.overrides.repair && this.#head) {
      const { repairCommits } = await import("./_repair.ts");
      this.#head = await repairCommits(brain, this.#head, theirs, progress);
    }
    if (theirs && theirs !== this.#head) await this.#merge(theirs);
    if (this.#head === undefined || this.#head === this.catalogued) return;
    const isSparse = isSettingTrue(this.#settings, "core.sparsecheckout");
    const { updateCatalog } = await import("./_catalog.ts");
    this.#head = await updateCatalog(brain, this.#head, progress, isSparse);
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
