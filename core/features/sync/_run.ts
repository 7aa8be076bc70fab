// The steps of one sync. Each that changes the brain holds the writer's lock; none that uses the network does.
import { countCommits, readWorkTree, type WorkTree } from "../../base/git/state.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { retry, RetryableError } from "../../base/retry.ts";
import { refreshIndex } from "../../change/write/transaction.ts";
import { asWriter, repositoryProblem } from "../../change/write/writer.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type GitSettings, isOn, readGitSettings, type Remote, remoteIn } from "../remote/remote.ts";
import { Upstream } from "./_upstream.ts";
import { companions } from "./companions.ts";
import { readLastSync, type Tally } from "./report.ts";

const MAX_ATTEMPTS = 8;

function keepsChanging({ message: path }: Error): Problem {
  return new Problem(
    "conflict",
    `${path || "A file"} keeps changing, or has edits that git is told to overlook. Nothing was overwritten.`,
    "Sync again once it is saved. `git ls-files -v` shows files marked assume-unchanged or skip-worktree.",
  );
}

export class SyncRun {
  readonly tally: Tally = { committed: 0, pulled: 0, pushed: 0, conflicts: [], warnings: [] };
  remote?: Remote;
  catalogued?: string;
  #settings: GitSettings = new Map();
  #branch?: string;
  #head?: string;

  constructor(private readonly brain: Brain, private readonly repair: boolean) {}

  async run(): Promise<void> {
    const { brain, tally } = this;
    const start = this.catalogued = readLastSync(brain)?.catalogued;
    this.#settings = await readGitSettings(brain.git);
    this.remote = remoteIn(this.#settings, undefined);
    await this.#withEditsCommitted(async () => {
      this.remote = remoteIn(this.#settings, this.#branch);
      if (!this.remote) await this.#integrate(undefined);
    });
    if (this.remote) {
      await this.#exchange(new Upstream(brain, this.remote, this.#branch!, this.#settings));
      for (const companion of companions) {
        await companion.run(brain, this.remote)
          .catch((error) => tally.warnings.push(`${companion.name}: ${toProblem(error).message}`));
      }
    }
    if (this.#head !== start) await this.#tidy();
  }

  /** Fetches, merges and pushes, and starts over when another machine has pushed in between. */
  #exchange(upstream: Upstream): Promise<void> {
    let rejection: Error;
    const exchange = async (attempt: number): Promise<void> => {
      const moved = await this.#exchangeOnce(upstream);
      if (!moved) return;
      rejection = moved;
      throw new RetryableError(moved.message, Math.random() * 100 * attempt);
    };
    return retry(exchange, { attempts: MAX_ATTEMPTS, giveUp: () => rejection });
  }

  /** Gives the push's rejection when the remote has moved. */
  async #exchangeOnce(upstream: Upstream): Promise<Error | undefined> {
    const { brain, tally } = this;
    const theirs = await upstream.fetch();
    if (theirs !== this.#head || this.#head !== this.catalogued) {
      await this.#withEditsCommitted(() => this.#integrate(theirs));
    }
    const head = this.#head;
    if (head === undefined || head === theirs) return;
    const { scanOutgoing, unpushedSecrets } = await import("./_outgoing.ts");
    const { finds } = await scanOutgoing(brain, head, theirs);
    if (finds.length > 0) {
      throw unpushedSecrets(
        finds,
        "Take it out of the file, then have the user run `cabecao sync --repair` at a terminal.",
      );
    }
    const moved = await upstream.push(head);
    if (!moved) tally.pushed += await countCommits(brain.git, head, theirs);
    return moved;
  }

  /** Runs `step` on a clean work tree, and from the top again whenever a file is saved under it. */
  #withEditsCommitted(step: () => Promise<void>): Promise<void> {
    const { brain } = this;
    const commitThenStep = async (): Promise<void> => {
      const tree = await this.#readyWorkTree();
      this.#head = tree.head;
      if (tree.differences.length > 0) {
        const { commitOutsideEdits } = await import("./_outside_edits.ts");
        this.#head = await commitOutsideEdits(brain, tree, this.tally);
      }
      await step();
    };
    return retry(() => asWriter(brain, commitThenStep), { attempts: MAX_ATTEMPTS, giveUp: keepsChanging });
  }

  async #readyWorkTree(): Promise<WorkTree> {
    const unready = repositoryProblem(this.brain.root);
    if (unready) throw unready;
    // Reading the settings keeps broken ones from being committed.
    void this.brain.config;
    const tree = await readWorkTree(this.brain.git);
    if (tree.unmerged.length > 0) {
      throw new Problem(
        "git_failed",
        `Git left a conflict unresolved in ${tree.unmerged[0]}, so nothing was changed.`,
        "Take the conflict markers out, `git add` the file, then sync again.",
      );
    }
    if ((this.#branch ??= tree.branch) === tree.branch) return tree;
    throw new Problem("git_failed", "Another branch was checked out during the sync.", "Sync again.");
  }

  async #integrate(theirs: string | undefined): Promise<void> {
    const { brain, tally } = this;
    if (this.repair && this.#head) {
      this.#head = await (await import("./_repair.ts")).repairCommits(brain, this.#head, theirs, tally);
    }
    if (theirs && theirs !== this.#head) await this.#merge(theirs);
    if (this.#head === undefined || this.#head === this.catalogued) return;
    this.catalogued = this.#head = await (await import("./_catalog.ts")).updateCatalog(brain, this.#head, tally);
  }

  async #merge(theirs: string): Promise<void> {
    const { brain, tally } = this;
    const ours = this.#head;
    const base = ours && await brain.git.maybe(["merge-base", ours, theirs]);
    if (base === theirs) return;
    const [{ mergeCommits }, { applyMerge }] = await Promise.all([import("./_merge.ts"), import("./_apply.ts")]);
    const merge = await mergeCommits(brain, { base, ours, theirs }, isOn(this.#settings, "core.ignorecase"));
    const savedMeanwhile = await applyMerge(brain, ours, merge);
    this.#head = merge.commit;
    tally.pulled += await countCommits(brain.git, theirs, ours);
    tally.conflicts = tally.conflicts.concat(merge.conflicts);
    tally.warnings = tally.warnings.concat(
      merge.warnings,
      savedMeanwhile.map((path) =>
        `${path} was saved during the sync. Both texts were kept; the next sync sends them.`
      ),
    );
  }

  /** Keeps git quick. The sync has succeeded whatever becomes of this. */
  async #tidy(): Promise<void> {
    const { brain } = this;
    await asWriter(brain, () => refreshIndex(brain)).catch(() => {});
    await brain.git.attempt(["gc", "--auto", "--quiet"], { detached: true, timeoutMs: 60_000 });
  }
}
