import { contentHash } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { clipToTokens } from "../../base/tokens.ts";
import { unifiedDiff } from "../../formats/merge/diff.ts";
import type { Context } from "../context.ts";
import { type Change, type Plan, type Warning, WARNINGS, type WriteReceipt } from "../plan.ts";
import { noteIn } from "./revision.ts";
import { fileAt } from "./transaction.ts";

const MAX_LISTED = 50;

export function boundedDiff(changes: Change[]): { diff: string; truncated?: true } {
  const whole = unifiedDiff(changes);
  const diff = clipToTokens(whole, LIMITS.replyTokens - 2_500);
  if (diff === whole) return { diff };
  return { diff: `${diff}\n… and ${whole.length - diff.length} more characters.\n`, truncated: true };
}

/** The reply before any commit: the caller adds `op` and `commit` once there are some. */
export async function receiptFor<Result extends object>(
  { brain }: Context,
  plan: Plan<Result>,
  changes: Change[],
  warnings: Set<Warning>,
  session: string,
): Promise<Result & WriteReceipt> {
  const path = plan.path ?? plan.changes[0]?.path ?? null;
  const change = changes.find((one) => one.path === path);
  const bytes = change ? change.after : path === null ? undefined : fileAt(brain.root, path);
  return {
    status: "ok",
    op: null,
    commit: null,
    path,
    paths: changes.slice(0, MAX_LISTED).map(({ path }) => path),
    ...changes.length > MAX_LISTED && { truncated: true },
    id: noteIn(path ?? "", bytes)?.id ?? null,
    content_hash: bytes ? await contentHash(bytes) : null,
    changed: false,
    warnings: [...warnings],
    ...warnings.size > 0 &&
      { warning_details: Object.fromEntries([...warnings].map((code) => [code, WARNINGS[code]])) },
    session_handle: session,
    ...plan.result,
  };
}
