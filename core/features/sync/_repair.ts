// Taking secrets out of commits that were never pushed. The newest commit's files stay exactly as they are.
import type { Git } from "../../base/git/git.ts";
import { entriesAt, type TreeEntry } from "../../base/git/objects.ts";
import { tagRestorePoint } from "../../change/undo/restore_point.ts";
import { indexInfo, Transaction } from "../../change/write/transaction.ts";
import { loadScanner, redact, type Scanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { scanOutgoing, unpushedSecrets } from "./_outgoing.ts";
import type { Tally } from "./report.ts";

async function treeWith(git: Git, commit: string, entries: TreeEntry[], scratchIndex: string): Promise<string> {
  const env = { GIT_INDEX_FILE: scratchIndex };
  await git.bytes(["read-tree", commit], { env });
  await git.bytes(["update-index", "-z", "--index-info"], { input: indexInfo(entries, commit.length), env });
  return await git.text(["write-tree"], { env });
}

/** The same commit with another tree, its parents' replacements and a clean message. Author and dates stay. */
async function rewrite(
  git: Git,
  commit: string,
  tree: string | undefined,
  replaced: Map<string, string>,
  scanner: Scanner,
): Promise<string> {
  const [, headers, message] = new TextDecoder().decode(await git.bytes(["cat-file", "commit", commit])).match(
    /^(.*?\n)(\n.*|)$/s,
  )!;
  const newHeaders = headers.replace(/^tree (\w+)/, (_, old) => `tree ${tree ?? old}`)
    .replace(/^parent (\w+)/gm, (_, old) => `parent ${replaced.get(old) ?? old}`);
  const newMessage = redact(message, scanner.scan(message, { honourAllow: true }));
  if (newHeaders === headers && newMessage === message) return commit;
  const unsigned = newHeaders.replace(/^gpgsig.*\n( .*\n)*/gm, "");
  return await git.text(["hash-object", "-w", "-t", "commit", "--stdin"], { input: unsigned + newMessage });
}

/** Gives HEAD. Needs `asWriter`, with outside edits committed. */
export async function repairCommits(
  brain: Brain,
  head: string,
  theirs: string | undefined,
  tally: Tally,
): Promise<string> {
  const { git } = brain;
  const { finds, taintedBlobs } = await scanOutgoing(brain, head, theirs);
  if (finds.length === 0) return head;
  const inFiles = finds.filter((find) => find.in !== "commit_message");
  const paths = [...new Set(inFiles.map(({ path }) => path))];
  const badNames = new Set(inFiles.filter((find) => find.in === "name").map(({ path }) => path));
  const isTainted = (entry: TreeEntry | undefined): boolean =>
    entry !== undefined && (taintedBlobs.has(entry.blob!) || badNames.has(entry.path));
  const cleaned = await entriesAt(git, head, paths);
  const remaining = inFiles.filter(({ path }) => isTainted(cleaned.get(path)));
  if (remaining.length > 0) {
    throw unpushedSecrets(
      remaining,
      "The file still holds it. Take it out or mark it, then run `cabecao sync --repair` again.",
    );
  }

  const tag = await tagRestorePoint(brain, `repair-${head.slice(0, 7)}`, head);
  tally.restore_tag = tag;
  using transaction = new Transaction(brain);
  const scanner = await loadScanner(brain.root);
  const replaced = new Map<string, string>();
  const commits = await git.text([
    "rev-list",
    "--reverse",
    "--topo-order",
    head,
    ...theirs ? [`^${theirs}`] : [],
    "--",
  ]);
  for (const commit of commits.split("\n")) {
    const present = await entriesAt(git, commit, paths);
    const fixes = paths.filter((path) => isTainted(present.get(path))).map((path) =>
      cleaned.get(path) ?? { path, mode: "0" }
    );
    const tree = fixes.length > 0 ? await treeWith(git, commit, fixes, transaction.scratchIndex) : undefined;
    replaced.set(commit, await rewrite(git, commit, tree, replaced, scanner));
  }
  const { commit } = await transaction.publish(head, [], () => Promise.resolve(replaced.get(head)!));
  tally.warnings.push(`The tag ${tag} keeps the old commits, secret included. Never push it; \`git tag -d\` drops it.`);
  return commit;
}
