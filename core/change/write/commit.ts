import { ulid } from "ulid";
import { matchingIgnoreRules } from "../../base/git/ignored.ts";
import { blobHolds, configuredIdentity, entriesAt, storeCommit, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { loadScanner, secretProblem } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type CommitFacts, commitMessage } from "./message.ts";
import { together, Transaction } from "./transaction.ts";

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
async function differingEntries(staged: Transaction, changes: FileChange[], base: Base): Promise<TreeEntry[]> {
  const [filtered, raw]: string[][] = [[], []];
  for (const { path, before, after } of changes) {
    // Git leaves the line endings alone in a file that was committed with carriage returns.
    if (after) {
      (before?.includes(13) && await blobHolds(base.entries.get(path)?.blob, before) ? raw : filtered).push(path);
    }
  }
  const [some, others] = await together([staged.storeBlobs(filtered, true), staged.storeBlobs(raw, false)]);
  return changes.map(({ path }) => ({
    path,
    mode: base.entries.get(path)?.mode === "100755" ? "100755" : "100644",
    blob: some.get(path) ?? others.get(path),
  })).filter(({ path, blob }) => blob !== base.entries.get(path)?.blob);
}

async function commitOn(
  brain: Brain,
  base: Base,
  changes: FileChange[],
  describe: (entries: TreeEntry[]) => Promise<CommitFacts> | CommitFacts,
): Promise<Committed> {
  using transaction = new Transaction(brain, changes);
  const untracked = changes.filter(({ path, after }) => after && !base.entries.has(path)).map(({ path }) => path);
  const [entries] = await together([
    transaction.stage().then(() => differingEntries(transaction, changes, base)),
    refuseIgnored(brain, untracked),
  ]);
  if (entries.length === 0) return { savedMeanwhile: [] };
  const message = commitMessage(brain, await describe(entries));
  const { head, identity } = base;
  const commit = { parents: head ? [head] : [], entries, message, identity, date: brain.now() };
  return await transaction.publish(head, entries, () => storeCommit(brain.git, commit));
}

/** Commits what the user left uncommitted in these files, so that nothing is overwritten unrecorded. */
async function commitUserEdits(brain: Brain, base: Base, changes: FileChange[]): Promise<boolean> {
  const edited: FileChange[] = [];
  for (const { path, before } of changes) {
    if (!await blobHolds(base.entries.get(path)?.blob, before)) edited.push({ path, before, after: before });
  }
  if (edited.length === 0) return false;
  const { commit } = await commitOn(brain, base, edited, async (entries) => {
    const scanner = await loadScanner(brain.root);
    const differing = new Set(entries.map(({ path }) => path));
    const finds = edited.filter(({ path }) => differing.has(path)).flatMap(({ path, after }) =>
      after ? scanner.scanBytes(after, { honourAllow: true }).map((find) => ({ ...find, path })) : []
    );
    if (finds.length > 0) throw secretProblem(finds);
    const verb = ({ path, blob }: TreeEntry): string => !blob ? "delete" : base.entries.has(path) ? "edit" : "add";
    const lines = entries.map((entry) => `${verb(entry)} ${entry.path}`);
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
