import { withFileLock } from "../../base/lock.ts";
import { Problem } from "../../base/problem.ts";
import { retry, RetryableError } from "../../base/retry.ts";
import { plural } from "../../base/style.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { askRemote, readGitSettings, type Remote, remoteIn } from "../remote/remote.ts";
import { backlogLock, embedBacklog } from "./backlog.ts";
import { type Tip, VectorBranch } from "./branch.ts";
import { installedModel } from "./installed.ts";
import { Outlines } from "./outlines.ts";
import { modelOfSegment, type Segment, toSegments } from "./segments.ts";
import { settingOf } from "./setting.ts";
import { VectorStore } from "./store.ts";

/** How long one sync spends on passages that have no vector. */
const SYNC_EMBEDS_MS = 20_000;
const MAX_ATTEMPTS = 5;

export interface Compaction {
  segments_before: number;
  segments: number;
  vectors: number;
  /** Vectors that this machine dropped. */
  pruned: number;
  pushed: boolean;
}

export async function remoteOf({ git }: Brain): Promise<Remote | undefined> {
  return remoteIn(await readGitSettings(git), await git.maybe(["symbolic-ref", "--quiet", "--short", "HEAD"]));
}

function withBranch<Value>(
  brain: Brain,
  remote: Remote | undefined,
  work: (branch: VectorBranch, store: VectorStore) => Promise<Value>,
): Promise<Value> {
  return withFileLock(`${brain.stateDir}/vector-branch`, async () => {
    using store = new VectorStore(brain.stateDir);
    return await work(new VectorBranch(brain, store, remote), store);
  });
}

async function freshOutlines(brain: Brain, store: VectorStore): Promise<Outlines> {
  const outlines = new Outlines(brain, store);
  await outlines.refresh(await brain.index());
  return outlines;
}

/** A vector tells something of its text, so those of ignored or uncommitted notes stay on this machine. */
async function committedKeys({ git }: Brain, outlines: Outlines): Promise<Set<string>> {
  const lists = await Promise.all([
    git.records(["ls-tree", "-r", "-z", "--name-only", "HEAD"]),
    git.records(["diff", "-z", "--name-only", "--no-renames", "HEAD", "--"]),
  ]);
  const [tracked, edited] = lists.map((paths) => new Set(paths.map((path) => path.normalize())));
  return outlines.keys((path) => tracked.has(path.normalize()) && !edited.has(path.normalize()));
}

/** Segments of this machine's vectors that `base` lacks. */
async function unshared(brain: Brain, store: VectorStore, model: string, base: Tip): Promise<Segment[]> {
  const outlines = await freshOutlines(brain, store);
  const holders = store.segmentsByKey(model);
  const lacking = new Set(
    [...outlines.keys()].filter((key) => holders.has(key) && !base.files.has(holders.get(key) ?? "")),
  );
  if (lacking.size === 0) return [];
  const wanted = lacking.intersection(await committedKeys(brain, outlines));
  return await toSegments(model, store.vectorsAfter(model, 0).found.filter(({ key }) => wanted.has(key)));
}

function keptMoving(): Problem {
  return new Problem("conflict", "Another machine kept changing the vectors' branch.", "Try again.");
}

/** Takes in what other machines have computed, or what this one had before its state was deleted. */
export function receiveVectors(brain: Brain, model: string, remote: Remote | undefined): Promise<Tip> {
  return withBranch(brain, remote, async (branch) => {
    await branch.read(await branch.local(), model);
    const tip = await branch.fetch();
    await branch.read(tip, model);
    return tip;
  });
}

/** Commits the vectors that `base` lacks on top of it, and pushes them when given a remote. */
export function publishVectors(brain: Brain, model: string, base: Tip, remote?: Remote): Promise<void> {
  return withBranch(brain, remote, async (branch, store) => {
    return await retry(async () => {
      const segments = await unshared(brain, store, model, base);
      if (segments.length === 0) return base.commit ? await branch.settle(base.commit) : undefined;
      const count = segments.reduce((sum, { vectors }) => sum + vectors.length, 0);
      const commit = await branch.commit(base.commit, segments, `Add ${plural(count, "vector")}`);
      if (await branch.push(commit, base)) return await branch.settle(commit, segments);
      base = await branch.fetch();
      await branch.read(base, model);
      throw new RetryableError("The branch has moved.");
    }, { attempts: MAX_ATTEMPTS, giveUp: keptMoving });
  });
}

/** Sync's part: fetches first, so that no passage is embedded here that another machine has done. */
export async function exchangeVectors(brain: Brain, remote: Remote): Promise<void> {
  const { fingerprint } = settingOf(brain.config);
  if (!fingerprint) return;
  const base = await receiveVectors(brain, fingerprint, remote);
  const model = installedModel(brain.host.cacheDir, fingerprint);
  using lock = Deno.openSync(backlogLock(brain), { write: true, create: true });
  if (model && lock.tryLockSync(true)) await embedBacklog(brain, model, { until: performance.now() + SYNC_EMBEDS_MS });
  await publishVectors(brain, fingerprint, base, remote);
}

/** A machine that is behind would take another's new notes, or its new model, for what is gone. */
async function requireCaughtUp(brain: Brain, remote: Remote): Promise<void> {
  const { git } = brain;
  const branch = await git.maybe(["symbolic-ref", "--quiet", "--short", "HEAD"]);
  const followed = (await readGitSettings(git)).get(`branch.${branch}.merge`) ?? "HEAD";
  const [tip] = (await askRemote(brain, ["ls-remote", "--", remote.name, followed])).split("\t");
  if (!tip || await git.contains("HEAD", tip)) return;
  const message = "The remote has changes that this machine lacks, so nothing was pruned.";
  throw new Problem("conflict", message, "Run `cabecao sync`, then prune again.");
}

/** Starts the branch again as one commit. Pruning keeps only the present model's vectors of the present passages. */
export async function compact(brain: Brain, prune: boolean): Promise<Compaction> {
  const remote = await remoteOf(brain);
  if (prune && remote) await requireCaughtUp(brain, remote);
  const { fingerprint: current = "" } = settingOf(brain.config);
  return await withBranch(brain, remote, async (branch, store) => {
    const total = (): number => store.counts().values().reduce((sum, count) => sum + count, 0);
    return await retry(async () => {
      const base = await branch.fetch();
      store.forgetSegmentsBut([]);
      await branch.read(base);
      const live = (await freshOutlines(brain, store)).keys();
      const segments: Segment[] = [];
      for (const model of prune ? [current] : store.counts().keys()) {
        const kept = store.vectorsAfter(model, 0).found.filter(({ key, segment }) =>
          base.files.has(segment ?? "") && (!prune || live.has(key))
        );
        segments.push(...await toSegments(model, kept));
      }
      const foreign = [...base.files.values()].filter(({ path }) => !modelOfSegment(path));
      const commit = base.commit && await branch.commit(undefined, segments, "Compact the vectors", foreign);
      if (commit && !await branch.push(commit, base)) throw new RetryableError("The branch has moved.");
      const before = total();
      if (prune) store.keepOnly(current, live);
      if (commit) await branch.settle(commit, segments);
      return {
        segments_before: base.files.size - foreign.length,
        segments: segments.length,
        vectors: segments.reduce((sum, { vectors }) => sum + vectors.length, 0),
        pruned: before - total(),
        pushed: Boolean(commit && remote),
      };
    }, { attempts: MAX_ATTEMPTS, giveUp: keptMoving });
  });
}
