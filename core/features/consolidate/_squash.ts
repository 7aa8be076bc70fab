// Replaces a consolidation's commits with a single one, when that rewrites nothing that anyone else has.
import { ulid } from "ulid";
import { filtersOn } from "../../base/git/filters.ts";
import { configuredIdentity, entriesAt, FILE_MODE, storeCommit } from "../../base/git/objects.ts";
import { commitMessage, withoutFilteredNames } from "../../change/write/message.ts";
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
  const [upToHead, branch, containingRefs] = await Promise.all([
    git.maybe(["rev-list", "--reverse", `--max-count=${commits.length + 1}`, "HEAD", `^${first.commit}^`, "--"]),
    git.text(["symbolic-ref", "HEAD"]),
    git.text(["for-each-ref", "--format=%(refname)", "--contains", first.commit]),
  ]);
  if (upToHead !== commits.map(({ commit }) => commit).join("\n")) return "other commits came between or after them";
  const otherRefs = containingRefs.split("\n").filter((ref) => ref !== branch);
  if (otherRefs.some((ref) => ref.startsWith("refs/remotes/"))) return "some were pushed already";
  if (otherRefs.length > 0) return `${otherRefs[0]} holds some of them`;
  return undefined;
}

/** Readers of the log take the first approval, so "policy", which no person looked at, goes first. */
function approvalsOf(commits: Entry[]): string[] {
  const approvals = [...new Set(commits.flatMap(({ approved }) => approved ?? []))];
  if (!approvals.includes("policy")) return approvals;
  return ["policy", ...approvals.filter((approval) => approval !== "policy")];
}

/** Puts one commit with the same tree in their place, so no file and nothing staged changes. Call it in `asWriter`. */
export async function squash(brain: Brain, history: History, commits: Entry[], changes: NetChange[]): Promise<void> {
  const { git } = brain;
  const { commit: first, session, client, user } = commits[0];
  const head = commits[commits.length - 1].commit;
  const touched = commits.flatMap((commit) => history.changesOf(commit));
  const paths = [...new Set(touched.flatMap(({ path, from }) => [path, from ?? path]))];
  const [parent, atHead, identity, filters] = await Promise.all([
    git.text(["rev-parse", `${first}^`]),
    entriesAt(git, head, paths),
    configuredIdentity(git),
    filtersOn(git, paths),
  ]);
  const message = commitMessage(brain, {
    action: "consolidate",
    lines: withoutFilteredNames("consolidate", changes.map(({ line }) => line), paths, filters),
    fileCount: changes.length,
    op: ulid(),
    session: session!,
    client: client!,
    user,
    approved: approvalsOf(commits),
  });
  const entries = paths.map((path) => atHead.get(path) ?? { path, mode: FILE_MODE });
  const squashed = await storeCommit(git, { parents: [parent], entries, message, identity, date: brain.now() });
  // With the old value given, this fails rather than drop a commit that plain git made a moment ago.
  await git.bytes(["update-ref", "-m", "cabecao: consolidate", "HEAD", squashed, head]);
}
