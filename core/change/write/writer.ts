// The brain's one writer: its lock, and the recovery of a write that a crash cut short.
import { digest, readText, removeAll, sleep, statOf } from "../../base/files.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import { entriesAt } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { GitIndex } from "./_git_index.ts";
import { journalPaths, type JournalRecord, moveHead, placeAll } from "./_journal.ts";
import { contentAt, placeOrKeepBeside } from "./_place.ts";

/** The files by which git shows that a command is unfinished. */
const UNFINISHED_COMMANDS = [
  { file: "rebase-merge", command: "rebase" },
  { file: "rebase-apply", command: "rebase" },
  { file: "MERGE_HEAD", command: "merge" },
  { file: "CHERRY_PICK_HEAD", command: "cherry-pick" },
  { file: "REVERT_HEAD", command: "revert" },
];
const DEAD_LOCK_WAIT_MS = 500;

/** Runs `work` as the brain's only writer, once any write that a crash cut short is finished. */
export function asWriter<Value>(brain: Brain, work: () => Promise<Value>): Promise<Value> {
  return brain.withWriteLock(async () => {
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
  const command = UNFINISHED_COMMANDS.find(({ file }) => statOf(`${own}/${file}`))?.command;
  if (command) {
    return new Problem(
      "git_failed",
      `The repository is in the middle of a git ${command}, so nothing was changed.`,
      `Finish it with \`git ${command} --continue\`, or give it up with \`git ${command} --abort\`.`,
    );
  }
  if (!head.startsWith("ref:")) {
    return new Problem("git_failed", "HEAD is detached: a commit now would be on no branch.", "Run `git switch -`.");
  }
}

/** Undefined when the record is missing or cut short: the crash then came before anything was published. */
function readRecord(path: string): JournalRecord | undefined {
  try {
    return JSON.parse(readText(path) ?? "");
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Locks that a killed git left. A live git holds them for milliseconds, so those that outlast a wait are dead. */
export async function removeDeadLocks(paths: string[]): Promise<void> {
  const modifiedAt = (path: string): number | undefined => statOf(path)?.mtime?.getTime();
  const locks = paths.map((path) => ({ path, time: modifiedAt(path) })).filter(({ time }) => time !== undefined);
  if (locks.length === 0) return;
  await sleep(DEAD_LOCK_WAIT_MS);
  for (const { path, time } of locks) {
    if (modifiedAt(path) === time) removeAll(path);
  }
}

function removeDeadRefLocks(root: string): Promise<void> {
  const { own, common } = gitDirsOf(root);
  const branch = readText(`${own}/HEAD`)?.match(/^ref: (\S+)/)?.[1];
  return removeDeadLocks([`${own}/HEAD.lock`, `${common}/${branch}.lock`, `${common}/reftable/tables.list.lock`]);
}

/** Whether every new content is still in the journal, and so none in the work tree. */
function noneIsPlaced({ files }: JournalRecord, stage: string): boolean {
  return files.every(({ path, removed }) => removed || statOf(`${stage}/${path}`));
}

/** A power cut can leave the record without what it names. HEAD had not moved by then, and must not. */
async function canPublish({ root, git }: Brain, record: JournalRecord, stage: string): Promise<boolean> {
  if (repositoryProblem(root) || !noneIsPlaced(record, stage)) return false;
  return await git.maybe(["cat-file", "-e", record.commit]) !== undefined;
}

async function finishInterruptedWrite(brain: Brain): Promise<void> {
  const journal = journalPaths(brain);
  const began = statOf(journal.folder)?.mtime;
  if (!began) return;
  using index = new GitIndex(brain.git);
  await index.clearLeftovers(began);
  const record = readRecord(journal.record);
  if (record) await replay(brain, index, record, `${journal.folder}/${record.stage}`);
  removeAll(journal.record);
  removeAll(journal.folder);
}

/** Brings HEAD, the work tree and git's index up to the record's commit, where that is still possible. */
async function replay(brain: Brain, index: GitIndex, record: JournalRecord, stage: string): Promise<void> {
  const { root, git } = brain;
  await removeDeadRefLocks(root);
  await index.lock();
  // Recovery goes forward, never back: a git that outlived its parent may be about to move HEAD itself.
  if (await git.head() === record.parent && await canPublish(brain, record, stage)) await moveHead(brain, record);
  if (!await git.contains("HEAD", record.commit)) return;

  await checkOut(brain, record, stage);
  const atHead = await entriesAt(git, "HEAD", record.entries.map(({ path }) => path));
  const entries = record.entries.map(({ path, mode }) => atHead.get(path) ?? { path, mode });
  await index.prepare(entries, record.commit.length);
  await index.install();
}

/** Places the files that the crashed write had not got to. */
async function checkOut(brain: Brain, record: JournalRecord, stage: string): Promise<void> {
  const { files, parent } = record;
  // Removals come first, so one file in place shows that they are over.
  const removalsDone = !noneIsPlaced(record, stage);
  const changes: FileChange[] = [];
  for (const { path, before: hash, removed } of files) {
    const after = removed ? undefined : contentAt(stage, path);
    const isDone = removed ? removalsDone : !after;
    if (isDone) continue;
    let before = hash === undefined ? undefined : contentAt(brain.root, path);
    // Edited since the crash: the old text, as a base to merge on, then comes from git.
    if (before && await digest(before) !== hash) {
      const committed = await brain.git.attempt(["cat-file", "--filters", `${parent}:${path}`]);
      before = committed.stdout;
    }
    changes.push({ path, before, after });
  }
  await placeAll(brain, changes, stage, { placeOne: placeOrKeepBeside });
}
