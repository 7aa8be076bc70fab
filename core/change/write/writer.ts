import { digest, readText, removeAll, sleep, statOf } from "../../base/files.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import { entriesAt } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { GitIndex } from "./_git_index.ts";
import { contentAt } from "./_place.ts";
import { journalPaths, type JournalRecord, moveHead, placeAll } from "./transaction.ts";

const UNFINISHED = [
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
];

/** Runs `work` as the brain's only writer, once any write that a crash cut short is finished. */
export function asWriter<Value>(brain: Brain, work: () => Promise<Value>): Promise<Value> {
  return brain.exclusively(async () => {
    await finishInterruptedWrite(brain);
    return await work();
  });
}

/** Why nothing can be committed now, if so. */
export function repositoryProblem(root: string): Problem | undefined {
  const { own } = gitDirsOf(root);
  const head = readText(`${own}/HEAD`);
  if (head === undefined) {
    return new Problem("git_failed", "This brain has no git repository.", "Run `cabecao init --dir` on its folder.");
  }
  const [, verb] = UNFINISHED.find(([name]) => statOf(`${own}/${name}`)) ?? [];
  if (verb) {
    return new Problem(
      "git_failed",
      `The repository is in the middle of a git ${verb}, so nothing was changed.`,
      `Finish it with \`git ${verb} --continue\`, or give it up with \`git ${verb} --abort\`.`,
    );
  }
  if (!head.startsWith("ref:")) {
    return new Problem("git_failed", "HEAD is detached: a commit now would be on no branch.", "Run `git switch -`.");
  }
}

function readRecord(path: string): JournalRecord | undefined {
  try {
    return JSON.parse(readText(path) ?? "");
  } catch {
    // Missing or cut short: the crash came before anything was published.
    return undefined;
  }
}

/** Locks that a killed git left. A live git holds them for milliseconds, so those that outlast a wait are dead. */
export async function removeDeadLocks(paths: string[]): Promise<void> {
  const stamp = (path: string): number | undefined => statOf(path)?.mtime?.getTime();
  const found = paths.map((path) => [path, stamp(path)] as const).filter(([, time]) => time !== undefined);
  if (found.length > 0) await sleep(500);
  for (const [path, time] of found) if (stamp(path) === time) removeAll(path);
}

/** Whether every new content is still in the journal, and so none in the work tree. */
function noneIsPlaced({ files }: JournalRecord, stage: string): boolean {
  return files.every(({ path, removed }) => removed || statOf(`${stage}/${path}`));
}

/** A power cut can leave the record without what it names. HEAD had not moved by then, and must not. */
async function canPublish({ root, git }: Brain, record: JournalRecord, stage: string): Promise<boolean> {
  return !repositoryProblem(root) && noneIsPlaced(record, stage) &&
    await git.maybe(["cat-file", "-e", record.commit]) !== undefined;
}

async function finishInterruptedWrite(brain: Brain): Promise<void> {
  const journal = journalPaths(brain);
  const begun = statOf(journal.folder)?.mtime;
  if (!begun) return;
  const { root, git } = brain;
  using index = new GitIndex(git);
  await index.clearLeftovers(begun);
  const record = readRecord(journal.record);
  if (record) {
    const stage = `${journal.folder}/${record.stage}`;
    const { own, common } = gitDirsOf(root);
    const branch = readText(`${own}/HEAD`)?.match(/^ref: (\S+)/)?.[1];
    await removeDeadLocks([`${own}/HEAD.lock`, `${common}/${branch}.lock`, `${common}/reftable/tables.list.lock`]);
    await index.lock();
    // Forward, never back: a git that outlived its parent may be about to move HEAD itself.
    if (await git.head() === record.parent && await canPublish(brain, record, stage)) await moveHead(brain, record);
    if (await git.contains("HEAD", record.commit)) {
      await checkOut(brain, record, stage);
      const present = await entriesAt(git, "HEAD", record.entries.map(({ path }) => path));
      const entries = record.entries.map(({ path, mode }) => present.get(path) ?? { path, mode });
      await index.prepare(entries, record.commit.length);
      index.install();
    }
  }
  removeAll(journal.record);
  removeAll(journal.folder);
}

async function checkOut(brain: Brain, record: JournalRecord, stage: string): Promise<void> {
  const { files, parent } = record;
  // Removals come first, so one file in place shows that they are over.
  const removalsDone = !noneIsPlaced(record, stage);
  const changes: FileChange[] = [];
  for (const { path, before: hash, removed } of files) {
    const after = removed ? undefined : contentAt(stage, path);
    if (removed ? removalsDone : !after) continue;
    let before = hash === undefined ? undefined : contentAt(brain.root, path);
    // Edited since the crash: the old text, as a base to merge on, then comes from git.
    if (before && await digest(before) !== hash) {
      before = (await brain.git.attempt(["cat-file", "--filters", `${parent}:${path}`])).stdout;
    }
    changes.push({ path, before, after });
  }
  await placeAll(brain, changes, stage);
}
