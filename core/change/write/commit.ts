// Turns file changes into one commit, after first committing the user's own edits of those files.
import { ulid } from "ulid";
import { matchingIgnoreRules } from "../../base/git/ignored.ts";
import { blobMatches, configuredIdentity, entriesAt, storeCommit, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { warn } from "../../base/warn.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { loadScanner, secretProblem } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type CommitFacts, commitMessage } from "./message.ts";
import { allFinished, Transaction } from "./transaction.ts";

const CARRIAGE_RETURN = 13;
const FILE_MODE = "100644";
const EXECUTABLE_MODE = "100755";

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
async function refuseIgnored({ git }: Brain, paths: string[]): Promise<void> {
  const [ignored] = await matchingIgnoreRules(git, paths);
  if (!ignored) return;
  throw new Problem(
    "invalid_path",
    `${ignored} is ignored by git, so a change to it could be neither recorded nor undone.`,
    "Use another path, or have the user take it out of .gitignore.",
  );
}

/** Gives the entries at which the staged files differ from HEAD's. */
async function differingEntries(transaction: Transaction, changes: FileChange[], base: Base): Promise<TreeEntry[]> {
  const filtered: string[] = [];
  const unfiltered: string[] = [];
  for (const { path, before, after } of changes) {
    if (!after) continue;
    // Git leaves the line endings alone in a file that was committed with carriage returns.
    const keepsEndings = before?.includes(CARRIAGE_RETURN) && await blobMatches(base.entries.get(path)?.blob, before);
    if (keepsEndings) unfiltered.push(path);
    else filtered.push(path);
  }
  const [filteredBlobs, unfilteredBlobs] = await allFinished([
    transaction.storeBlobs(filtered, true),
    transaction.storeBlobs(unfiltered, false),
  ]);
  const entries = changes.map(({ path }) => ({
    path,
    mode: base.entries.get(path)?.mode === EXECUTABLE_MODE ? EXECUTABLE_MODE : FILE_MODE,
    blob: filteredBlobs.get(path) ?? unfilteredBlobs.get(path),
  }));
  return entries.filter(({ path, blob }) => blob !== base.entries.get(path)?.blob);
}

async function commitOn(
  brain: Brain,
  base: Base,
  changes: FileChange[],
  describe: (entries: TreeEntry[]) => Promise<CommitFacts> | CommitFacts,
): Promise<Committed> {
  using transaction = new Transaction(brain, changes);
  const untracked = changes.filter(({ path, after }) => after && !base.entries.has(path)).map(({ path }) => path);
  const [entries] = await allFinished([
    transaction.stage().then(() => differingEntries(transaction, changes, base)),
    refuseIgnored(brain, untracked),
  ]);
  if (entries.length === 0) return { savedMeanwhile: [] };
  const message = commitMessage(brain, await describe(entries));
  const { head, identity } = base;
  const commit = { parents: head ? [head] : [], entries, message, identity, date: brain.now() };
  return await transaction.publish(head, entries, () => storeCommit(brain.git, commit));
}

async function refuseSecrets(brain: Brain, changes: FileChange[]): Promise<void> {
  const scanner = await loadScanner(brain.root);
  const finds = changes.flatMap(({ path, after }) =>
    after ? scanner.scanBytes(after, { honourAllow: true }).map((find) => ({ ...find, path })) : []
  );
  if (finds.length > 0) throw secretProblem(finds);
}

function describeEdit({ path, blob }: TreeEntry, base: Base): string {
  if (!blob) return `delete ${path}`;
  return base.entries.has(path) ? `edit ${path}` : `add ${path}`;
}

/** Commits what the user left uncommitted in these files, so that nothing is overwritten unrecorded. */
async function commitUserEdits(brain: Brain, base: Base, changes: FileChange[]): Promise<boolean> {
  const edited: FileChange[] = [];
  for (const { path, before } of changes) {
    if (!await blobMatches(base.entries.get(path)?.blob, before)) edited.push({ path, before, after: before });
  }
  if (edited.length === 0) return false;
  const { commit } = await commitOn(brain, base, edited, async (entries) => {
    const differing = new Set(entries.map(({ path }) => path));
    await refuseSecrets(brain, edited.filter(({ path }) => differing.has(path)));
    const lines = entries.map((entry) => describeEdit(entry, base));
    return { action: "manual", lines, fileCount: entries.length, op: ulid(), session: ulid(), client: "manual" };
  });
  return commit !== undefined;
}

/** One commit that holds these changes and nothing else. Needs `asWriter`; throws `FileChangedError` to be tried again. */
export async function commitChanges(brain: Brain, changes: FileChange[], facts: CommitFacts): Promise<Committed> {
  const paths = changes.map(({ path }) => path);
  let base = await readBase(brain, paths);
  if (await commitUserEdits(brain, base, changes)) base = await readBase(brain, paths);
  return await commitOn(brain, base, changes, () => facts);
}
