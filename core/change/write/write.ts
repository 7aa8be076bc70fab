// The one write path: plan, check, confirm, stamp, commit. No operation touches the disk or git itself.
import { ulid } from "ulid";
import { sameBytes } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { retry, RetryableError } from "../../base/retry.ts";
import { oneLine } from "../../base/text.ts";
import { liesIn, RAW } from "../../formats/paths/layout.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import { newSession, type Question } from "../caller.ts";
import type { Context } from "../context.ts";
import type { Change, Plan, Warning, WriteReceipt } from "../plan.ts";
import { influencesOn, lowTrustIn, recordInfluences } from "../policy/influence.ts";
import { requireWritable } from "../policy/modes.ts";
import { issueToken, readToken, spendToken, type Token } from "../policy/tokens.ts";
import { describeReasons } from "../reasons.ts";
import {
  actionDigest,
  type Approval,
  type ConfirmationRequired,
  confirmationRequired,
  DECLINED,
  type Declined,
  judge,
} from "./_approval.ts";
import { checkPlan, refuseSecretsSent } from "./_checks.ts";
import { elevatedReasons } from "./_elevation.ts";
import { stamp } from "./_provenance.ts";
import { boundedDiff, receiptFor } from "./_receipt.ts";
import { commitChanges } from "./commit.ts";
import { revisionsOf } from "./revision.ts";
import { asWriter, repositoryProblem } from "./writer.ts";

export { approvalKeysIn, approvalMarks, lowerTrust, PROVENANCE_KEYS, RESERVED_KEYS, setMarks } from "./_provenance.ts";
export type { ConfirmationRequired, Declined };

export interface WriteRequest<Result extends object> {
  operation: string;
  /** What the caller sent: it is scanned, and a token is bound to it. */
  input: object;
  plan(): Promise<Plan<Result>>;
  session?: string;
  token?: string;
  dryRun?: boolean;
  warnings?: Warning[];
}

export type Written<Result> = Result & WriteReceipt & { approval?: Approval };
export type WriteOutcome<Result> = Written<Result> | ConfirmationRequired | Declined;

interface Pending {
  pending: { action: string; question: Question; token: Token; level: "confirm" | "approve"; recordShown(): void };
}

const MAX_ATTEMPTS = 8;
const MAX_REASONS = 20;

async function attempt<Result extends object>(
  context: Context,
  request: WriteRequest<Result>,
  accepted: string | undefined,
): Promise<Written<Result> | Declined | Pending> {
  const { brain, caller } = context;
  const { operation, input, dryRun } = request;
  requireWritable(brain, caller);
  const unready = repositoryProblem(brain.root);
  if (unready) throw unready;
  const token = request.token === undefined ? undefined : readToken(brain, request.token);
  const scanner = await loadScanner(brain.root);
  refuseSecretsSent(scanner, { ...input, session_handle: request.session }, caller);

  const plan = await request.plan();
  const revisions = revisionsOf(plan.changes.filter(({ before, after }) => !sameBytes(before, after)));
  checkPlan(brain, caller, scanner, plan, revisions);
  const session = request.session ?? newSession();
  const warnings = new Set([...request.warnings ?? [], ...plan.warnings ?? []]);
  const influences = influencesOn(brain, caller, request.session);
  // Taking back what autopilot did restores what stood before it, and that needs nobody's approval.
  const restores = plan.reverts?.byPolicy;
  const stamped = (approvedBy?: "user" | "policy"): Change[] =>
    revisions.map((revision) =>
      restores ? revision.change : stamp(revision, { brain, caller, influences, approvedBy, warnings })
    )
      .filter(({ before, after }) => !sameBytes(before, after));

  const reasons = revisions.length > 0 ? elevatedReasons(plan, revisions, brain.config, caller) : [];
  const shown = describeReasons(reasons).slice(0, MAX_REASONS);
  // A diff shows the text around a change, so it counts as reading.
  const recordShown = (): void => {
    const notes = revisions.flatMap(({ was, is }) => was ? [was] : plan.reverts && is ? [is] : []);
    recordInfluences(brain, caller, request.session, lowTrustIn(notes.map(({ path, trust }) => ({ path, trust }))));
  };
  if (dryRun || revisions.length === 0) {
    const changes = stamped(reasons.length > 0 ? "user" : undefined);
    const receipt = await receiptFor(context, plan, changes, warnings, session);
    if (!dryRun) return receipt;
    recordShown();
    const unsaved = { status: "dry_run", id: null, content_hash: null } as const;
    return { ...receipt, ...unsaved, ...boundedDiff(changes), reasons: shown };
  }

  const call = [operation, input, caller.client, caller.remoteUser ?? null, request.session ?? null];
  const action = await actionDigest(call, plan, revisions);
  const verdict = await judge(brain, caller, { operation, action, reasons, token, accepted });
  if ("declined" in verdict) return DECLINED;
  if ("ask" in verdict) {
    const heading = plan.lines.slice(0, 10).map((line) => oneLine(line)).join("\n");
    const question = {
      summary: `${heading}\n\n${boundedDiff(stamped("user")).diff}`,
      reasons: reasons.length > 0 ? shown : ["is a write, and in work-along mode you confirm each one"],
    };
    const pending = { action, question, token: token ?? await issueToken(brain, action), level: verdict.ask };
    return { pending: { ...pending, recordShown } };
  }

  const approval = verdict.run;
  const changes = stamped(approval && (approval === "policy" ? "policy" : "user"));
  if (changes.length === 0) return await receiptFor(context, plan, changes, warnings, session);
  // Before the commit, so that nothing after it can make a saved write look failed.
  if (token) spendToken(brain, token);
  const ingested = changes.filter(({ path, before, verbatim }) => liesIn(path, RAW) && !before && !verbatim);
  recordInfluences(brain, caller, session, new Set(ingested.map(({ path }) => path)));
  const op = ulid();
  const { commit, savedMeanwhile } = await commitChanges(brain, changes, {
    action: operation,
    lines: plan.lines,
    fileCount: changes.length,
    op,
    session,
    client: caller.client,
    user: caller.remoteUser,
    reverts: plan.reverts?.ops,
    approved: approval,
  });
  if (savedMeanwhile.length > 0) warnings.add("saved_meanwhile");
  const receipt = await receiptFor(context, plan, commit ? changes : [], warnings, session);
  return commit ? { ...receipt, op, commit, changed: true, ...approval && { approval } } : receipt;
}

export function write<Result extends object>(
  context: Context,
  request: WriteRequest<Result>,
): Promise<WriteOutcome<Result>> {
  const { brain, caller } = context;
  let accepted: string | undefined;
  async function writeOrAsk(): Promise<WriteOutcome<Result>> {
    const step = await asWriter(brain, () => attempt(context, request, accepted));
    if (!("pending" in step)) return step;
    // The lock is free while the user thinks. The next attempt runs only if it comes to the very same action.
    const answer = await caller.ask?.(step.pending.question) ?? "cancel";
    if (answer === "decline") return DECLINED;
    if (answer === "cancel") {
      step.pending.recordShown();
      return confirmationRequired(brain, caller, step.pending);
    }
    accepted = step.pending.action;
    throw new RetryableError("The user has accepted it.");
  }
  return retry(writeOrAsk, {
    attempts: MAX_ATTEMPTS,
    giveUp: () =>
      new Problem("conflict", "The files kept changing during this write, so it was not made.", "Try again."),
  });
}
