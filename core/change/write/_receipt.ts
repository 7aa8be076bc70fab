import { contentHash } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { clipToTokens } from "../../base/token_budget.ts";
import { unifiedDiff } from "../../formats/merge/diff.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type Change, type Plan, type Warning, WARNINGS, type WriteReceipt } from "../plan.ts";
import { lowerTrust } from "./provenance_fields.ts";
import { noteIn, type Revision } from "./revision.ts";
import { fileAt } from "./transaction.ts";

const MAX_LISTED_PATHS = 50;
const MAX_LISTED_FALLS = 5;
/** Leaves room for the rest of the reply. */
const MAX_DIFF_TOKENS = LIMITS.replyTokens - 2_500;

export function boundedDiff(changes: Change[]): { diff: string; truncated?: true } {
  const whole = unifiedDiff(changes);
  const diff = clipToTokens(whole, MAX_DIFF_TOKENS);
  if (diff === whole) return { diff };
  return { diff: `${diff}\n… and ${whole.length - diff.length} more characters.\n`, truncated: true };
}

/** A file's bytes once these changes are made. */
function bytesAfter(brain: Brain, path: string, changes: Change[]): Uint8Array | undefined {
  const change = changes.find((change) => change.path === path);
  if (change) return change.after;
  // Even the hash of the settings would let a guess at their hidden list be checked.
  return brain.hiding.hides(path) ? undefined : fileAt(brain.root, path);
}

/** A sentence for each of the first few notes whose trust these changes lower. */
function fallsOfTrust(revisions: Revision[], changes: Change[]): string[] {
  const oldTrusts = new Map(revisions.map(({ change, oldNote }) => [change.path, oldNote?.trust]));
  const sentences = changes.values().flatMap(({ path, after }) => {
    const before = oldTrusts.get(path);
    const now = noteIn(path, after)?.trust;
    if (!before || !now || lowerTrust(before, now) === before) return [];
    return [`The trust of ${path} fell from ${before} to ${now}.`];
  });
  return sentences.take(MAX_LISTED_FALLS).toArray();
}

/** The reply before any commit: the caller adds `op` and `commit` once there are some. */
export async function receiptFor<Result extends object>(
  brain: Brain,
  { plan, revisions, warnings, session }: {
    plan: Plan<Result>;
    revisions: Revision[];
    warnings: Set<Warning>;
    session: string;
  },
  changes: Change[],
): Promise<Result & WriteReceipt> {
  const path = plan.path ?? plan.changes[0]?.path ?? null;
  const bytes = path === null ? undefined : bytesAfter(brain, path, changes);
  const details: Partial<Record<Warning, string>> = {};
  for (const code of warnings) details[code] = WARNINGS[code];
  if (details.provenance_changed) {
    details.provenance_changed = [details.provenance_changed, ...fallsOfTrust(revisions, changes)].join(" ");
  }
  return {
    status: "ok",
    op: null,
    commit: null,
    path,
    paths: changes.slice(0, MAX_LISTED_PATHS).map(({ path }) => path),
    ...changes.length > MAX_LISTED_PATHS && { truncated: true },
    id: noteIn(path ?? "", bytes)?.id ?? null,
    content_hash: bytes ? await contentHash(bytes) : null,
    changed: false,
    warnings: [...warnings],
    ...warnings.size > 0 && { warning_details: details },
    session_handle: session,
    ...plan.result,
  };
}
