// Turns file changes into one commit, after first committing the user's own edits of those files.
import { ulid } from "ulid";
import { sameBytes } from "../../base/files.ts";
import { type Filters, filtersOn, smudged } from "../../base/git/filters.ts";
import { type Exclusion, keptOutOfGit } from "../../base/git/ignored.ts";
import {
  blobMatches,
  configuredIdentity,
  entriesAt,
  EXECUTABLE_MODE,
  FILE_MODE,
  storeCommit,
  type TreeEntry,
} from "../../base/git/objects.ts";
import { namesInGit } from "../../base/git/spelling.ts";
import { Problem } from "../../base/problem.ts";
import { warn } from "../../base/warn.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { loadScanner, redact, secretProblem } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { tooLargeAmong } from "../policy/large_files.ts";
import { refuseNewMarkers, refuseUnmerged } from "./conflicts.ts";
import { type CommitFacts, commitMessage, withoutFilteredNames } from "./message.ts";
import { storeAsGitAdd } from "./store_blobs.ts";
import { allFinished, Transaction } from "./transaction.ts";

const CARRIAGE_RETURN = 13;

export interface Committed {
  /** Absent when git would store the same content as it has. */
  commit?: string;
  savedMeanwhile: string[];
}

/** HEAD, and its files at the paths in hand. */
interface Base {
  head?: string;
  entries: Map<string, TreeEntry>;
  identity?: string;
}

const EXCLUSIONS: Record<Exclusion, { state: string; remedy: string }> = {
  ignored: { state: "is ignored by git", remedy: "take it out of .gitignore" },
  "skip-worktree": {
    state: "is marked skip-worktree in git, by hand or by a sparse checkout",
    remedy: "check it out, or run `git update-index --no-skip-worktree` on it",
  },
  "assume-unchanged": {
    state: "is marked assume-unchanged in git",
    remedy: "run `git update-index --no-assume-unchanged` on it",
  },
};

async function readBase({ git }: Brain, paths: string[]): Promise<Base> {
  const [head, entries, identity] = await Promise.allSettled([
    git.head(),
    entriesAt(git, "HEAD", paths),
    configuredIdentity(git),
  ]);
  if (head.status === "rejected") throw head.reason;
  // A branch with no commit has no tree to list.
  if (head.value && entries.status === "rejected") throw entries.reason;
  if (identity.status === "rejected") warn("Git's user name could not be read", identity.reason);
  return {
    head: head.value,
    entries: entries.status === "fulfilled" ? entries.value : new Map(),
    identity: identity.status === "fulfilled" ? identity.value : undefined,
  };
}

/** A file that the user keeps out of git must not reach a commit, and from there a remote. */
async function refuseKeptOut({ git }: Brain, paths: string[]): Promise<void> {
  const [first] = await keptOutOfGit(git, paths);
  if (!first) return;
  const [path, exclusion] = first;
  const { state, remedy } = EXCLUSIONS[exclusion];
  throw new Problem(
    "invalid_path",
    `${path} ${state}, so a change to it could be neither recorded nor undone.`,
    `Use another path, or have the user ${remedy}.`,
  );
}

/** Gives the entries at which the staged files differ from HEAD's. */
async function differingEntries(
  { git }: Brain,
  transaction: Transaction,
  changes: FileChange[],
  base: Base,
  filters: Filters,
): Promise<TreeEntry[]> {
  const toConvert: FileChange[] = [];
  const asTheyAre: string[] = [];
  for (const change of changes) {
    const { path, before, after } = change;
    if (!after) continue;
    // Git leaves the line endings alone in a file that was committed with carriage returns.
    const keepsEndings = before?.includes(CARRIAGE_RETURN) && await blobMatches(base.entries.get(path)?.blob, before);
    if (keepsEndings && !filters.has(path)) asTheyAre.push(path);
    else toConvert.push(change);
  }
  const [convertedBlobs, exactBlobs] = await allFinished([
    storeAsGitAdd(git, transaction, toConvert, filters),
    transaction.storeBlobs(asTheyAre, false),
  ]);
  const entries = changes.map(({ path }) => ({
    path,
    mode: base.entries.get(path)?.mode === EXECUTABLE_MODE ? EXECUTABLE_MODE : FILE_MODE,
    blob: convertedBlobs.get(path) ?? exactBlobs.get(path),
  }));
  return entries.filter(({ path, blob }) => blob !== base.entries.get(path)?.blob);
}

/** Sync scans messages too. A title may hold what the user allowed in the note, but its mark does not come along. */
async function messageFor(brain: Brain, facts: CommitFacts, entries: TreeEntry[], filters: Filters): Promise<string> {
  const named = new Set([...entries.map(({ path }) => path), ...facts.mentions ?? []]);
  const lines = withoutFilteredNames(facts.action, facts.lines, [...named], filters);
  const message = commitMessage(brain, { ...facts, lines });
  const scanner = await loadScanner(brain.root);
  return redact(message, scanner.scan(message, { honourAllow: false }));
}

async function commitOn(
  brain: Brain,
  base: Base,
  filters: Filters,
  changes: FileChange[],
  describe: (entries: TreeEntry[]) => Promise<CommitFacts> | CommitFacts,
): Promise<Committed> {
  using transaction = new Transaction(brain, changes);
  await transaction.stage();
  const entries = await differingEntries(brain, transaction, changes, base, filters);
  if (entries.length === 0) return { savedMeanwhile: [] };
  const message = await messageFor(brain, await describe(entries), entries, filters);
  const { head, identity } = base;
  const commit = { parents: head ? [head] : [], entries, message, identity, date: brain.now() };
  return await transaction.publish(head, entries, () => storeCommit(brain.git, commit));
}

async function refuseSecrets(brain: Brain, changes: FileChange[]): Promise<void> {
  const scanner = await loadScanner(brain.root);
  const finds = changes.flatMap(({ path, after }) =>
    after ? scanner.scanBytes(after, { honourAllow: true, path }).map((find) => ({ ...find, path })) : []
  );
  if (finds.length > 0) throw secretProblem(finds);
}

async function refuseTooLarge(brain: Brain, paths: string[]): Promise<void> {
  const [first] = await tooLargeAmong(brain, paths);
  if (!first) return;
  const [path, reason] = first;
  throw new Problem("too_large", `${path} ${reason}, so it cannot be committed.`, "Move it with your file manager.");
}

function describeEdit({ path, blob }: TreeEntry, base: Base): string {
  if (!blob) return `delete ${path}`;
  return base.entries.has(path) ? `edit ${path}` : `add ${path}`;
}

async function isCommitted(
  { git }: Brain,
  { path, before }: FileChange,
  base: Base,
  filters: Filters,
): Promise<boolean> {
  const blob = base.entries.get(path)?.blob;
  if (await blobMatches(blob, before)) return true;
  if (!blob || !before || !filters.has(path)) return false;
  // Some ciphers never give the same blob twice, so it is the texts that are compared.
  return sameBytes(await smudged(git, { blob, path }), before);
}

/** Commits what the user left uncommitted in these files, so that nothing is overwritten unrecorded. */
async function commitUserEdits(brain: Brain, base: Base, filters: Filters, changes: FileChange[]): Promise<boolean> {
  const edited: FileChange[] = [];
  for (const change of changes) {
    const { path, before } = change;
    if (!await isCommitted(brain, change, base, filters)) edited.push({ path, before, after: before });
  }
  if (edited.length === 0) return false;
  const paths = edited.map(({ path }) => path);
  await refuseUnmerged(brain.git, paths);
  await refuseTooLarge(brain, paths);
  for (const { path, before } of edited) {
    const committed = base.entries.get(path);
    if (committed) await refuseNewMarkers(brain.git, committed, before);
  }
  const { commit } = await commitOn(brain, base, filters, edited, async (entries) => {
    const differing = new Set(entries.map(({ path }) => path));
    await refuseSecrets(brain, edited.filter(({ path }) => differing.has(path)));
    const lines = entries.map((entry) => describeEdit(entry, base));
    return { action: "manual", lines, fileCount: entries.length, op: ulid(), session: ulid(), client: "manual" };
  });
  return commit !== undefined;
}

/** One commit that holds these changes and nothing else. Needs `asWriter`; throws `FileChangedError` to be tried again. */
export async function commitChanges(brain: Brain, planned: FileChange[], facts: CommitFacts): Promise<Committed> {
  const names = await namesInGit(brain.git, planned.map(({ path }) => path));
  const changes = planned.map((change) => ({ ...change, path: names.get(change.path) ?? change.path }));
  const paths = changes.map(({ path }) => path);
  const [base, filters] = await allFinished([
    readBase(brain, paths),
    filtersOn(brain.git, [...paths, ...facts.mentions ?? []]),
    refuseKeptOut(brain, paths),
  ]);
  const committedEdits = await commitUserEdits(brain, base, filters, changes);
  const parent = committedEdits ? await readBase(brain, paths) : base;
  return await commitOn(brain, parent, filters, changes, () => facts);
}
