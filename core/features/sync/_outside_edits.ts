// Commits what the user, or any other program, changed in the folder.
import { ulid } from "ulid";
import { statOf } from "../../base/files.ts";
import { filtersOn, requireFiltersRan } from "../../base/git/filters.ts";
import { gitProblem } from "../../base/git/git.ts";
import type { TreeEntry } from "../../base/git/objects.ts";
import type { Difference, WorkTree } from "../../base/git/state.ts";
import { Problem } from "../../base/problem.ts";
import { commitMessage, withoutFilteredNames } from "../../change/write/message.ts";
import { contentAt, FileChangedError, indexInfo, obstacleTo, Transaction } from "../../change/write/transaction.ts";
import { sameEntry, SUBMODULE, type Tree } from "../../formats/merge/trees.ts";
import { loadScanner, redactName, secretProblem } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { isReserved, makeCommit, REPLACEMENT_CHARACTER } from "./_commits.ts";
import type { SyncProgress } from "./report.ts";

interface OutsideEdit {
  verb: "add" | "edit" | "delete";
  entry: TreeEntry;
}

const MAX_FILE_BYTES = 500 * 1024 * 1024;
const ADD_FILES = ["-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
/** What git says when an editor is in the middle of saving a file. */
const CHANGED_WHILE_READING = /short read|No such file|unstable object/;

function reasonToSkip(root: string, path: string): string | undefined {
  if (path.endsWith("/")) return "is a git repository of its own";
  const info = statOf(`${root}/${path}`);
  if (!info && path.includes(REPLACEMENT_CHARACTER)) return "has a name that is not UTF-8";
  if (info && info.size > MAX_FILE_BYTES) return "is over 500 MB, too large to scan";
  return undefined;
}

/** Whether the file is committed as it is on the disk. Any other difference is a removal or a submodule. */
function isTakenFromDisk(root: string, { path, staged, untracked }: Difference): boolean {
  if (isReserved(path)) return false;
  // A submodule moves, and a file that git now ignores leaves, only as the user staged it.
  const isStagedFile = staged !== undefined && staged.mode !== SUBMODULE;
  if (!untracked && !isStagedFile) return false;
  if (obstacleTo(root, path)) return false;
  const info = statOf(`${root}/${path}`);
  return info !== undefined && !info.isDirectory;
}

async function requireNoSecrets(root: string, files: Difference[]): Promise<void> {
  const scanner = await loadScanner(root);
  const finds = files.flatMap(({ path, committed }) => {
    const inName = committed ? [] : scanner.scan(path, { honourAllow: false });
    const inContent = scanner.scanBytes(contentAt(root, path) ?? new Uint8Array(), { honourAllow: true });
    return [...inName, ...inContent].map((find) => ({ ...find, path }));
  });
  if (finds.length === 0) return;
  const { code, message, nextStep, details } = secretProblem(finds);
  throw new Problem(code, `${message} Nothing was committed or pushed.`, nextStep, details);
}

/** Stores the files as `git add` would, starting from their staged entries, whose modes and line endings git keeps. */
async function storeFiles({ git }: Brain, files: Difference[], scratchIndex: string): Promise<Tree> {
  const env = { GIT_INDEX_FILE: scratchIndex };
  const stagedEntries = files.map(({ staged }) => staged).filter((entry) => entry !== undefined);
  await git.bytes(["update-index", "-z", "--index-info"], { input: indexInfo(stagedEntries), env });
  const { code, stderr } = await git.attempt(ADD_FILES, { input: files.map(({ path }) => `${path}\0`).join(""), env });
  if (code !== 0 && CHANGED_WHILE_READING.test(stderr)) throw new FileChangedError();
  requireFiltersRan(stderr);
  if (code !== 0) throw gitProblem(ADD_FILES, stderr);
  const stored: Tree = new Map();
  for (const record of await git.records(["ls-files", "--stage", "-z"], { env })) {
    const [, mode, blob, path] = record.match(/^(\d+) (\w+) \d\t(.*)$/s)!;
    stored.set(path, { path, mode, blob });
  }
  return stored;
}

function editsAgainstHead(differences: Difference[], stored: Tree): OutsideEdit[] {
  const edits: OutsideEdit[] = [];
  for (const { path, committed, staged } of differences) {
    const entry = staged?.mode === SUBMODULE ? staged : stored.get(path);
    if (sameEntry(entry, committed)) continue;
    if (entry) edits.push({ verb: committed ? "edit" : "add", entry });
    else if (committed) edits.push({ verb: "delete", entry: { path, mode: committed.mode } });
  }
  return edits;
}

async function manualCommitMessage(brain: Brain, edits: OutsideEdit[]): Promise<string> {
  const filters = await filtersOn(brain.git, edits.map(({ entry }) => entry.path));
  const named = edits.filter(({ entry }) => !filters.has(entry.path));
  // The name of a deleted file was not scanned, and may hold a secret.
  const lines = named.map(({ verb, entry }) => `${verb} ${verb === "delete" ? redactName(entry.path) : entry.path}`);
  lines.push(...withoutFilteredNames("by hand", [], [...filters.keys()], filters));
  const facts = { action: "manual", lines, fileCount: edits.length, op: ulid(), session: ulid(), client: "manual" };
  return commitMessage(brain, facts);
}

/**
 * Makes one `manual` commit of every uncommitted change, unless one holds a secret. Returns the new HEAD. Call it inside
 * `asWriter`.
 */
export async function commitOutsideEdits(
  brain: Brain,
  tree: WorkTree,
  progress: SyncProgress,
): Promise<string | undefined> {
  const { root } = brain;
  const differences: Difference[] = [];
  for (const difference of tree.differences) {
    const reason = reasonToSkip(root, difference.path);
    if (reason) progress.warnings.push(`${redactName(difference.path)} ${reason}, so it is not synced.`);
    else differences.push(difference);
  }
  const files = differences.filter((difference) => isTakenFromDisk(root, difference));
  await requireNoSecrets(root, files);

  using transaction = new Transaction(brain);
  const stored = await storeFiles(brain, files, transaction.scratchIndex);
  const edits = editsAgainstHead(differences, stored);
  if (edits.length === 0) return tree.head;
  const entries = edits.map(({ entry }) => entry);
  const parents = tree.head ? [tree.head] : [];
  const message = await manualCommitMessage(brain, edits);
  const { commit } = await transaction.publish(tree.head, entries, () => makeCommit(brain, parents, entries, message));
  progress.committed += entries.length;
  return commit;
}
