// Committing what the user, or any other program, changed in the folder.
import { ulid } from "ulid";
import { statOf } from "../../base/files.ts";
import type { TreeEntry } from "../../base/git/objects.ts";
import type { Difference, WorkTree } from "../../base/git/state.ts";
import { Problem } from "../../base/problem.ts";
import { commitMessage } from "../../change/write/message.ts";
import { contentAt, FileChangedError, indexInfo, obstacleTo, Transaction } from "../../change/write/transaction.ts";
import { sameEntry, SUBMODULE } from "../../formats/merge/trees.ts";
import { loadScanner, redactName, secretProblem } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { isReserved, makeCommit } from "./_commits.ts";
import type { Tally } from "./report.ts";

const LARGEST_FILE = 500 * 1024 * 1024;

function whyLeftOut({ root }: Brain, { path }: Difference): string | undefined {
  if (path.endsWith("/")) return "is a git repository of its own";
  if (path.includes("\ufffd") && !statOf(`${root}/${path}`)) return "has a name that is not UTF-8";
  if ((statOf(`${root}/${path}`)?.size ?? 0) > LARGEST_FILE) return "is over 500 MB, too large to scan";
}

async function refuseSecrets({ root }: Brain, files: Difference[]): Promise<void> {
  const scanner = await loadScanner(root);
  const finds = files.flatMap(({ path, committed }) =>
    [
      ...committed ? [] : scanner.scan(path, { honourAllow: false }),
      ...scanner.scanBytes(contentAt(root, path) ?? new Uint8Array(), { honourAllow: true }),
    ].map((find) => ({ ...find, path }))
  );
  if (finds.length === 0) return;
  const { code, message, nextStep, details } = secretProblem(finds);
  throw new Problem(code, `${message} Nothing was committed or pushed.`, nextStep, details);
}

/** Stores the files as `git add` would, starting from their staged entries, whose modes and line endings git keeps. */
async function store({ git }: Brain, files: Difference[], scratchIndex: string): Promise<Map<string, TreeEntry>> {
  const env = { GIT_INDEX_FILE: scratchIndex };
  await git.bytes(["update-index", "-z", "--index-info"], {
    input: indexInfo(files.flatMap(({ staged }) => staged ?? [])),
    env,
  });
  const add = ["-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  await git.bytes(add, { input: files.map(({ path }) => `${path}\0`).join(""), env }).catch((error) => {
    // An editor was in the middle of saving.
    throw /short read|No such file|unstable object/.test(error.message) ? new FileChangedError() : error;
  });
  return new Map((await git.records(["ls-files", "--stage", "-z"], { env })).map((record) => {
    const [, mode, blob, path] = record.match(/^(\d+) (\w+) \d\t(.*)$/s)!;
    return [path, { path, mode, blob }];
  }));
}

/** Makes one `manual` commit of every uncommitted change, unless one holds a secret. Gives HEAD. Needs `asWriter`. */
export async function commitOutsideEdits(brain: Brain, tree: WorkTree, tally: Tally): Promise<string | undefined> {
  const { root } = brain;
  const differences = tree.differences.filter((difference) => {
    const why = whyLeftOut(brain, difference);
    if (why) tally.warnings.push(`${redactName(difference.path)} ${why}, so it is not synced.`);
    return !why;
  });
  // A submodule moves, and a file that git now ignores leaves, only as the user staged it.
  const files = differences.filter(({ path, staged, untracked }) =>
    !isReserved(path) && (untracked || (staged && staged.mode !== SUBMODULE)) && !obstacleTo(root, path) &&
    statOf(`${root}/${path}`)?.isDirectory === false
  );
  await refuseSecrets(brain, files);

  using transaction = new Transaction(brain);
  const stored = await store(brain, files, transaction.scratchIndex);
  const changes = differences.flatMap(({ path, committed, staged }) => {
    const entry = staged?.mode === SUBMODULE ? staged : stored.get(path);
    if (sameEntry(entry, committed)) return [];
    return { entry: entry ?? { path, mode: committed!.mode }, verb: !entry ? "delete" : committed ? "edit" : "add" };
  });
  if (changes.length === 0) return tree.head;
  const entries = changes.map(({ entry }) => entry);
  const lines = changes.map(({ entry, verb }) => `${verb} ${entry.blob ? entry.path : redactName(entry.path)}`);
  const facts = { action: "manual", lines, fileCount: lines.length, op: ulid(), session: ulid(), client: "manual" };
  const parents = tree.head ? [tree.head] : [];
  const { commit } = await transaction.publish(
    tree.head,
    entries,
    () => makeCommit(brain, parents, entries, commitMessage(brain, facts)),
  );
  tally.committed += entries.length;
  return commit;
}
