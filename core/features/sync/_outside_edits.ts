// Commits what the user, or any other program, changed in the folder.
import { ulid } from "ulid";
import { statOf, unlessMissing } from "../../base/files.ts";
import { filtersOn, requireFiltersRan } from "../../base/git/filters.ts";
import { gitProblem } from "../../base/git/git.ts";
import type { TreeEntry } from "../../base/git/objects.ts";
import { namesInGit } from "../../base/git/spelling.ts";
import type { Difference, WorkTree } from "../../base/git/state.ts";
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { refuseNewMarkers } from "../../change/write/conflicts.ts";
import { commitMessage, withoutFilteredNames } from "../../change/write/message.ts";
import { contentAt, FileChangedError, indexInfo, obstacleTo, Transaction } from "../../change/write/transaction.ts";
import { sameEntry, SUBMODULE, type Tree } from "../../formats/merge/trees.ts";
import { isReserved } from "../../formats/paths/reserved.ts";
import { scanOnDisk } from "../../formats/secrets/folder.ts";
import { loadScanner, redactName, type SecretFind, secretProblem } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { makeCommit } from "./_commits.ts";
import { A_FEW, requireNotesKept } from "./_lost_notes.ts";
import { leftOutWarning, reasonsToLeaveOut } from "./left_out.ts";
import type { SyncProgress } from "./report.ts";

interface OutsideEdit {
  verb: "add" | "edit" | "delete";
  entry: TreeEntry;
}

const ADD_FILES = ["-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
/** What git says when an editor is in the middle of saving a file. */
const CHANGED_WHILE_READING = /short read|No such file|unstable object/;

/** Whether the file is committed as it is on the disk. Any other difference is a removal or a submodule. */
export function isTakenFromDisk(root: string, { path, staged, untracked }: Difference): boolean {
  if (isReserved(path)) return false;
  // A submodule moves, and a file that git now ignores leaves, only as the user staged it.
  const isStagedFile = staged !== undefined && staged.mode !== SUBMODULE;
  if (!untracked && !isStagedFile) return false;
  if (obstacleTo(root, path)) return false;
  const info = statOf(`${root}/${path}`);
  return info !== undefined && !info.isDirectory;
}

export async function findSecrets(root: string, files: Difference[]): Promise<(SecretFind & { path: string })[]> {
  const scanner = await loadScanner(root);
  function inContent(path: string): SecretFind[] {
    const file = `${root}/${path}`;
    if (statOf(file)?.isFile) return unlessMissing(() => scanOnDisk(scanner, file, path).finds) ?? [];
    return scanner.scanBytes(contentAt(root, path) ?? new Uint8Array(), { honourAllow: true, path });
  }
  return files.flatMap(({ path, committed }) => {
    const inName = committed ? [] : scanner.scan(path, { honourAllow: false });
    return [...inName, ...inContent(path)].map((find) => ({ ...find, path }));
  });
}

async function requireNoMarkers({ root, git }: Brain, files: Difference[]): Promise<void> {
  for (const { path, committed } of files) {
    const size = statOf(`${root}/${path}`)?.size ?? 0;
    if (committed && size <= LIMITS.noteBytes) await refuseNewMarkers(git, committed, contentAt(root, path));
  }
}

async function requireNoSecrets(root: string, files: Difference[]): Promise<void> {
  const finds = await findSecrets(root, files);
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
  { mayLoseNotes }: { mayLoseNotes: boolean },
): Promise<string | undefined> {
  const { root } = brain;
  const leftOut = await reasonsToLeaveOut(brain, tree.differences.map(({ path }) => path));
  for (const [path, reason] of leftOut) progress.warnings.push(leftOutWarning(path, reason));
  // On macOS, git also lists a file that was committed with decomposed accents as a new one with composed accents.
  const aliases = await namesInGit(
    brain.git,
    tree.differences.filter(({ untracked }) => untracked).map(({ path }) => path),
  );
  const differences = tree.differences.filter(({ path }) => !leftOut.has(path) && !aliases.has(path));
  const files = differences.filter((difference) => isTakenFromDisk(root, difference));
  await requireNoMarkers(brain, files);
  await requireNoSecrets(root, files);

  using transaction = new Transaction(brain);
  const stored = await storeFiles(brain, files, transaction.scratchIndex);
  const edits = editsAgainstHead(differences, stored);
  if (edits.length === 0) return tree.head;
  const entries = edits.map(({ entry }) => entry);
  const parents = tree.head ? [tree.head] : [];
  const message = await manualCommitMessage(brain, edits);
  const commit = await makeCommit(brain, parents, entries, message);
  // Left uncommitted, the loss is over as soon as the files are back.
  if (!mayLoseNotes && tree.head && entries.length > A_FEW) await requireNotesKept(brain, tree.head, commit);
  await transaction.publish(tree.head, entries, () => Promise.resolve(commit));
  progress.committed += entries.length;
  return commit;
}
