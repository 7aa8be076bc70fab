// Notices commits that the remote once had and has lost. Someone may have purged them, to be rid of a leak.
import { replaceFile } from "../../base/disk.ts";
import { readText } from "../../base/files.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { displayUrl } from "../remote/remote.ts";
import type { Upstream } from "./_upstream.ts";

/** The latest commit that a remote's branch is known to have had. Any fetch, such as an editor's, overwrites git's own. */
interface Seen {
  place: string;
  commit: string;
}

function seenPath(brain: Brain): string {
  return `${brain.stateDir}/upstream.json`;
}

function placeOf({ remote, trackingRef }: Upstream): string {
  return `${displayUrl(remote.url)} ${trackingRef}`;
}

/** A damaged record counts as none. */
function readSeen(brain: Brain): Seen | undefined {
  const seen = parseJson(readText(seenPath(brain)) ?? "");
  if (!isMapping(seen) || typeof seen.place !== "string" || typeof seen.commit !== "string") return undefined;
  return /^[0-9a-f]+$/.test(seen.commit) ? { place: seen.place, commit: seen.commit } : undefined;
}

export async function recordSeen(brain: Brain, upstream: Upstream, commit: string): Promise<void> {
  const place = placeOf(upstream);
  const seen = readSeen(brain);
  if (seen?.place === place && seen.commit === commit) return;
  await replaceFile(seenPath(brain), JSON.stringify({ place, commit }) + "\n");
}

/** The latest of our commits that this remote has had, by our own record and by git's log of its fetches and pushes. */
async function oncePushed(brain: Brain, upstream: Upstream, head: string, hasBranch: boolean): Promise<string[]> {
  const { git } = brain;
  const seen = readSeen(brain);
  // A new address is a new remote, which should get everything. With no record, so may an empty one be.
  if (seen ? seen.place !== placeOf(upstream) : !hasBranch) return [];
  const answers = await Promise.all([
    seen && git.maybe(["merge-base", "--all", seen.commit, head]),
    git.maybe(["merge-base", "--fork-point", upstream.trackingRef, head]),
  ]);
  return answers.flatMap((answer) => answer?.split("\n") ?? []);
}

/** Throws when pushing `head` would give the remote commits back that it has lost. */
export async function requireNothingPurged(
  brain: Brain,
  upstream: Upstream,
  head: string,
  theirs: string | undefined,
): Promise<void> {
  if (head === theirs) return;
  const pushed = await oncePushed(brain, upstream, head, theirs !== undefined);
  const tips = pushed.filter((commit) => commit !== theirs);
  if (tips.length === 0) return;
  const listing = await brain.git.text(["rev-list", "--topo-order", ...tips, ...theirs ? [`^${theirs}`] : [], "--"]);
  if (listing === "") return;
  const purged = listing.split("\n");
  // Git's log expires, and this must hold until the user has decided.
  await recordSeen(brain, upstream, purged[0]);
  throw new Problem(
    "human_only",
    `The remote's history was rewritten: it has lost ${plural(purged.length, "commit")} that this machine still has, ` +
      `up to ${purged[0].slice(0, 8)}. Nothing was merged or pushed.`,
    "To keep them off the remote, clone it afresh with `cabecao init URL --dir FOLDER`, and copy your newer notes over. " +
      "To push them back, the user can run `cabecao sync --allow-purged` at a terminal.",
    { blocked_by: "purged_history" },
  );
}
