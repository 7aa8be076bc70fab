// Takes secrets out of commits that were never pushed. The newest commit's files stay exactly as they are.
import type { Git } from "../../base/git/git.ts";
import { entriesAt, type TreeEntry } from "../../base/git/objects.ts";
import { tagRestorePoint } from "../../change/undo/restore_point.ts";
import { indexInfo, Transaction } from "../../change/write/transaction.ts";
import { loadScanner, redact, type Scanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { revisionRange } from "./_commits.ts";
import { scanOutgoing, unpushedSecretsProblem } from "./_outgoing.ts";
import type { SyncProgress } from "./report.ts";

/** Writes the commit's tree with these entries replaced, and returns its id. */
async function writeTreeWith(git: Git, commit: string, entries: TreeEntry[], scratchIndex: string): Promise<string> {
  const env = { GIT_INDEX_FILE: scratchIndex };
  await git.bytes(["read-tree", commit], { env });
  await git.bytes(["update-index", "-z", "--index-info"], { input: indexInfo(entries, commit.length), env });
  return await git.text(["write-tree"], { env });
}

/** Copies a commit with another tree, its rewritten parents and a redacted message. Author and dates stay. */
async function rewriteCommit(
  git: Git,
  commit: string,
  tree: string | undefined,
  rewritten: Map<string, string>,
  scanner: Scanner,
): Promise<string> {
  const raw = new TextDecoder().decode(await git.bytes(["cat-file", "commit", commit]));
  // An empty line ends the headers. It stays at the start of `message`.
  const [, headers, message] = raw.match(/^(.*?\n)(\n.*|)$/s)!;
  const newHeaders = headers.replace(/^tree (\w+)/, (_, old) => `tree ${tree ?? old}`)
    .replace(/^parent (\w+)/gm, (_, old) => `parent ${rewritten.get(old) ?? old}`);
  const newMessage = redact(message, scanner.scan(message, { honourAllow: true }));
  if (newHeaders === headers && newMessage === message) return commit;
  // The signature was for the old content.
  const unsigned = newHeaders.replace(/^gpgsig.*\n( .*\n)*/gm, "");
  return await git.text(["hash-object", "-w", "-t", "commit", "--stdin"], { input: unsigned + newMessage });
}

/** Returns the new HEAD. Call it inside `asWriter`, with outside edits committed. */
export async function repairCommits(
  brain: Brain,
  head: string,
  theirs: string | undefined,
  progress: SyncProgress,
): Promise<string> {
  const { git } = brain;
  const { finds, taintedBlobs } = await scanOutgoing(brain, head, theirs);
  if (finds.length === 0) return head;
  const inFiles = finds.filter((find) => find.in !== "commit_message");
  const paths = [...new Set(inFiles.map(({ path }) => path))];
  const taintedNames = new Set(inFiles.filter((find) => find.in === "name").map(({ path }) => path));
  const isTainted = (entry: TreeEntry | undefined): boolean =>
    entry !== undefined && (taintedBlobs.has(entry.blob!) || taintedNames.has(entry.path));
  const atHead = await entriesAt(git, head, paths);
  const remaining = inFiles.filter(({ path }) => isTainted(atHead.get(path)));
  if (remaining.length > 0) {
    throw unpushedSecretsProblem(
      remaining,
      "The file still holds it. Take it out or mark it, then run `cabecao sync --repair` again.",
    );
  }

  const tag = await tagRestorePoint(brain, `repair-${head.slice(0, 7)}`, head);
  progress.restore_tag = tag;
  using transaction = new Transaction(brain);
  const scanner = await loadScanner(brain.root);
  const rewritten = new Map<string, string>();
  const oldestFirst = await git.text(["rev-list", "--reverse", "--topo-order", ...revisionRange(head, theirs), "--"]);
  for (const commit of oldestFirst.split("\n")) {
    const inCommit = await entriesAt(git, commit, paths);
    const taintedPaths = paths.filter((path) => isTainted(inCommit.get(path)));
    // A tainted file gets the content that it has now, or is removed when it is gone now.
    const fixes = taintedPaths.map((path) => atHead.get(path) ?? { path, mode: "0" });
    const tree = fixes.length > 0 ? await writeTreeWith(git, commit, fixes, transaction.scratchIndex) : undefined;
    rewritten.set(commit, await rewriteCommit(git, commit, tree, rewritten, scanner));
  }
  const { commit } = await transaction.publish(head, [], () => Promise.resolve(rewritten.get(head)!));
  progress.warnings.push(
    `The tag ${tag} keeps the old commits, secret included. Never push it; \`git tag -d\` drops it.`,
  );
  return commit;
}
