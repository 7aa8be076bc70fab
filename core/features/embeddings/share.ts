// Exchanges vectors with other machines through their git branch, and compacts that branch.
import { filtersOn } from "../../base/git/filters.ts";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { withFileLock } from "../../base/lock.ts";
import { Problem } from "../../base/problem.ts";
import { retry, RetryableError } from "../../base/retry.ts";
import { plural } from "../../base/style.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { chooseRemote, readGitSettings, type Remote, remoteOutput } from "../remote/remote.ts";
import { backlogLock, embedBacklog } from "./backlog.ts";
import { type Tip, VectorBranch } from "./branch.ts";
import { installedModel } from "./installed.ts";
import { Outlines } from "./outlines.ts";
import { modelOfSegment, type Segment, toSegments } from "./segments.ts";
import { settingOf } from "./setting.ts";
import { VectorStore } from "./store.ts";

/** How long one sync spends on passages that have no vector. */
const SYNC_EMBEDDING_MS = 20_000;
const MAX_ATTEMPTS = 5;

export interface Compaction {
  segments_before: number;
  segments: number;
  vectors: number;
  /** Vectors that this machine dropped. */
  pruned: number;
  pushed: boolean;
}

function currentBranch({ git }: Brain): Promise<string | undefined> {
  return git.maybe(["symbolic-ref", "--quiet", "--short", "HEAD"]);
}

export async function remoteOf(brain: Brain): Promise<Remote | undefined> {
  const settings = await readGitSettings(brain.git);
  return chooseRemote(settings, await currentBranch(brain));
}

function countVectors(segments: Segment[]): number {
  return segments.reduce((sum, { vectors }) => sum + vectors.length, 0);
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

/** A vector tells something of its text, so those of ignored, filtered or uncommitted notes stay on this machine. */
async function committedKeys({ git }: Brain, outlines: Outlines): Promise<Set<string>> {
  const lists = await Promise.all([
    git.records(["ls-tree", "-r", "-z", "--name-only", "HEAD"]),
    git.records(["diff", "-z", "--name-only", "--no-renames", "HEAD", "--"]),
  ]);
  const [tracked, edited] = lists.map((paths) => new Set(paths.map((path) => path.normalize())));
  const [committed] = lists;
  const [filters, keptOut] = await Promise.all([filtersOn(git, committed), ignoredAmong(git, committed)]);
  const withheld = edited.union(new Set([...filters.keys(), ...keptOut].map((path) => path.normalize())));
  return outlines.keys((path) => tracked.has(path.normalize()) && !withheld.has(path.normalize()));
}

/** Segments of this machine's vectors that `base` lacks. */
async function unsharedSegments(brain: Brain, store: VectorStore, model: string, base: Tip): Promise<Segment[]> {
  const outlines = await freshOutlines(brain, store);
  const segmentByKey = store.segmentsByKey(model);
  const isUnshared = (key: string): boolean => segmentByKey.has(key) && !base.files.has(segmentByKey.get(key) ?? "");
  const unshared = new Set([...outlines.keys()].filter(isUnshared));
  if (unshared.size === 0) return [];
  const shareable = unshared.intersection(await committedKeys(brain, outlines));
  const vectors = store.vectorsOf(model).filter(({ key }) => shareable.has(key));
  return await toSegments(model, vectors);
}

function branchKeptMoving(): Problem {
  return new Problem("conflict", "Another machine kept changing the vectors' branch.", "Try again.");
}

/** Takes in what other machines have computed, or what this one had before its state was deleted. */
export function receiveVectors(brain: Brain, model: string, remote: Remote | undefined): Promise<Tip> {
  return withBranch(brain, remote, async (branch) => {
    await branch.importSegments(await branch.local(), model);
    const tip = await branch.fetch();
    await branch.importSegments(tip, model);
    return tip;
  });
}

/** Commits the vectors that `base` lacks on top of it, and pushes them when given a remote. */
export function publishVectors(brain: Brain, model: string, base: Tip, remote?: Remote): Promise<void> {
  return withBranch(brain, remote, (branch, store) => {
    let tip = base;
    const publish = async (): Promise<void> => {
      const segments = await unsharedSegments(brain, store, model, tip);
      if (segments.length === 0) {
        if (tip.commit) await branch.moveTo(tip.commit);
        return;
      }
      const commit = await branch.commit(tip.commit, segments, `Add ${plural(countVectors(segments), "vector")}`);
      const pushed = await branch.push(commit, tip);
      if (pushed) return await branch.moveTo(commit, segments);
      tip = await branch.fetch();
      await branch.importSegments(tip, model);
      throw new RetryableError("The branch has moved.");
    };
    return retry(publish, { attempts: MAX_ATTEMPTS, giveUp: branchKeptMoving });
  });
}

/** Sync's part: fetches first, so that no passage is embedded here that another machine has done. */
export async function exchangeVectors(brain: Brain, remote: Remote): Promise<void> {
  const { fingerprint } = settingOf(brain.config);
  if (!fingerprint) return;
  const base = await receiveVectors(brain, fingerprint, remote);
  const model = installedModel(brain.host.cacheDir, fingerprint);
  using lock = Deno.openSync(backlogLock(brain), { write: true, create: true });
  if (model && lock.tryLockSync(true)) {
    await embedBacklog(brain, model, { until: performance.now() + SYNC_EMBEDDING_MS });
  }
  await publishVectors(brain, fingerprint, base, remote);
}

/** A machine that is behind would take another's new notes, or its new model, for what is gone. */
async function requireCaughtUp(brain: Brain, remote: Remote): Promise<void> {
  const { git } = brain;
  const branch = await currentBranch(brain);
  const settings = await readGitSettings(git);
  const upstream = settings.get(`branch.${branch}.merge`) ?? "HEAD";
  const listing = await remoteOutput(brain, ["ls-remote", "--", remote.name, upstream]);
  const [tip] = listing.split("\t");
  if (!tip || await git.contains("HEAD", tip)) return;
  const message = "The remote has changes that this machine lacks, so nothing was pruned.";
  throw new Problem("conflict", message, "Run `cabecao sync`, then prune again.");
}

/** Starts the branch again as one commit. Pruning keeps only the present model's vectors of the present passages. */
export async function compact(brain: Brain, prune: boolean): Promise<Compaction> {
  const remote = await remoteOf(brain);
  if (prune && remote) await requireCaughtUp(brain, remote);
  const { fingerprint: currentModel = "" } = settingOf(brain.config);
  return await withBranch(brain, remote, (branch, store) => {
    const attempt = (): Promise<Compaction> => compactOnce(brain, branch, store, { prune, currentModel });
    return retry(attempt, { attempts: MAX_ATTEMPTS, giveUp: branchKeptMoving });
  });
}

async function compactOnce(
  brain: Brain,
  branch: VectorBranch,
  store: VectorStore,
  { prune, currentModel }: { prune: boolean; currentModel: string },
): Promise<Compaction> {
  const base = await branch.fetch();
  // Every segment is read again, so that the store knows which vectors the branch has.
  store.forgetSegmentsExcept([]);
  await branch.importSegments(base);
  const outlines = await freshOutlines(brain, store);
  const liveKeys = outlines.keys();

  const models = prune ? [currentModel] : store.counts().keys();
  const segments: Segment[] = [];
  for (const model of models) {
    const onBranch = store.vectorsOf(model).filter(({ segment }) => base.files.has(segment ?? ""));
    const kept = prune ? onBranch.filter(({ key }) => liveKeys.has(key)) : onBranch;
    segments.push(...await toSegments(model, kept));
  }
  const otherFiles = [...base.files.values()].filter(({ path }) => !modelOfSegment(path));
  const commit = base.commit && await branch.commit(undefined, segments, "Compact the vectors", otherFiles);
  if (commit && !await branch.push(commit, base)) throw new RetryableError("The branch has moved.");

  const countBefore = store.total();
  if (prune) store.keepOnly(currentModel, liveKeys);
  if (commit) await branch.moveTo(commit, segments);
  return {
    segments_before: base.files.size - otherFiles.length,
    segments: segments.length,
    vectors: countVectors(segments),
    pruned: countBefore - store.total(),
    pushed: Boolean(commit) && branch.hasRemote,
  };
}
