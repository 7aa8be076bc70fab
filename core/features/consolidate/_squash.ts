import { ulid } from "ulid";
import { configuredIdentity, entriesAt, storeCommit } from "../../base/git/objects.ts";
import { commitMessage } from "../../change/write/message.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Entry, History } from "../../store/history/history.ts";
import type { NetChange } from "./changes.ts";

/** Why these commits, oldest first, may not be replaced by one. */
export async function squashObstacle({ git }: Brain, commits: Entry[]): Promise<string | undefined> {
  const [first] = commits;
  if (commits.some(({ client, user }) => client !== first.client || user !== first.user)) {
    return "more than one writer made them";
  }
  const ops = new Set(commits.map(({ op }) => op));
  if (commits.some(({ reverts }) => reverts.some((op) => !ops.has(op)))) return "one of them undoes earlier work";
  const [since, branch, holders] = await Promise.all([
    git.maybe(["rev-list", "--reverse", `--max-count=${commits.length + 1}`, "HEAD", `^${first.commit}^`, "--"]),
    git.text(["symbolic-ref", "HEAD"]),
    git.text(["for-each-ref", "--format=%(refname)", "--contains", first.commit]),
  ]);
  if (since !== commits.map(({ commit }) => commit).join("\n")) return "other commits came between or after them";
  const others = holders.split("\n").filter((ref) => ref !== branch);
  if (others.some((ref) => ref.startsWith("refs/remotes/"))) return "some were pushed already";
  if (others.length > 0) return `${others[0]} holds some of them`;
}

/** Puts one commit with the same tree in their place, so no file and nothing staged moves. Needs `asWriter`. */
export async function squash(brain: Brain, history: History, commits: Entry[], changes: NetChange[]): Promise<void> {
  const { git } = brain;
  const [{ commit: first, session, client, user }, head] = [commits[0], commits.at(-1)!.commit];
  const touched = commits.flatMap((commit) => history.changesOf(commit));
  const paths = [...new Set(touched.flatMap(({ path, from }) => [path, from ?? path]))];
  const [parent, present, identity] = await Promise.all([
    git.text(["rev-parse", `${first}^`]),
    entriesAt(git, head, paths),
    configuredIdentity(git),
  ]);
  // Readers take the first approval, so the one that nobody looked at leads.
  const approvals = [...new Set(commits.flatMap(({ approved }) => approved ?? []))]
    .sort((a, b) => Number(b === "policy") - Number(a === "policy"));
  const message = commitMessage(brain, {
    action: "consolidate",
    lines: changes.map(({ line }) => line),
    fileCount: changes.length,
    op: ulid(),
    session: session!,
    client: client!,
    user,
    approved: approvals,
  });
  const entries = paths.map((path) => present.get(path) ?? { path, mode: "100644" });
  const whole = await storeCommit(git, { parents: [parent], entries, message, identity, date: brain.now() });
  // With the old value given, this fails rather than drop a commit that plain git made a moment ago.
  await git.bytes(["update-ref", "-m", "cabecao: consolidate", "HEAD", whole, head]);
}
