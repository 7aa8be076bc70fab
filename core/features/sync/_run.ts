// The steps of one sync. Each that changes the brain holds the writer's lock; none that uses the network does.
import { sleep } from "../../base/files.ts";
import { countCommits, readWorkTree, type WorkTree } from "../../base/git/state.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { Overtaken, refreshIndex } from "../../change/write/transaction.ts";
import { asWriter, repositoryProblem } from "../../change/write/writer.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type GitSettings, isOn, readGitSettings, type Remote, remoteIn } from "../remote/remote.ts";
import { Upstream } from "./_upstream.ts";
import { companions } from "./companions.ts";
import { readLastSync, type Tally } from "./report.ts";

const MAX_TRIES = 8;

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

  async #exchange(upstream: Upstream): Promise<void> {
    const { brain, tally } = this;
    for (let tries = 1;; tries++) {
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
      if (!moved) return void (tally.pushed += await countCommits(brain.git, head, theirs));
      if (tries === MAX_TRIES) throw moved;
      await sleep(Math.random() * 100 * tries);
    }
  }

  /** Runs `step` on a clean work tree, and from the top again whenever a file is saved under it. */
  async #withEditsCommitted(step: () => Promise<void>): Promise<void> {
    const { brain } = this;
    for (let tries = 1;; tries++) {
      try {
        return await asWriter(brain, async () => {
          const tree = await this.#readyWorkTree();
          this.#head = tree.differences.length === 0
            ? tree.head
            : await (await import("./_outside_edits.ts")).commitOutsideEdits(brain, tree, this.tally);
          await step();
        });
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
        if (tries < MAX_TRIES) continue;
        throw new Problem(
          "conflict",
          `${
            error.message || "A file"
          } keeps changing, or has edits that git is told to overlook. Nothing was overwritten.`,
          "Sync again once it is saved. `git ls-files -v` shows files marked assume-unchanged or skip-worktree.",
        );
      }
    }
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
