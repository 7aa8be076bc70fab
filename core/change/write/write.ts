// The one write path: plan, check, confirm, add provenance, commit. No operation touches the disk or git itself.
import { ulid } from "ulid";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { Problem } from "../../base/problem.ts";
import { retry, RetryableError } from "../../base/retry.ts";
import { oneLine } from "../../base/text.ts";
import { loadDangerousCommands } from "../../formats/hazards/mod.ts";
import { isInFolder, RAW } from "../../formats/paths/layout.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import { newSession, type Question } from "../caller.ts";
import type { Context } from "../context.ts";
import { altersFile, type Change, type Plan, type Warning, type WriteReceipt } from "../plan.ts";
import { issueToken, readToken, spendToken, type Token } from "../policy/confirm_tokens.ts";
import { influencesOn, recordInfluences } from "../policy/influence.ts";
import { requireWritable } from "../policy/modes.ts";
import { describeReasons, MAX_LISTED_REASONS, type Reason } from "../reasons.ts";
import {
  actionDigest,
  type Approval,
  type Confirmation,
  type ConfirmationRequired,
  DECLINED,
  type Declined,
  judge,
  requestConfirmation,
} from "./_approval.ts";
import { checkPlan, refuseSecretsSaved, refuseSecretsSent } from "./_checks.ts";
import { effectsOf } from "./_effects.ts";
import { elevatedReasons } from "./_elevation.ts";
import { followHiddenFiles, hiddenAmong, refuseHidden, withHiddenSection } from "./_hidden.ts";
import { addProvenance } from "./_provenance.ts";
import { boundedDiff, receiptFor } from "./_receipt.ts";
import { outsideNamesLinked } from "./_rewording.ts";
import { commitChanges } from "./commit.ts";
import type { Approver } from "./provenance_fields.ts";
import { type Revision, revisionsOf } from "./revision.ts";
import { asWriter, repositoryProblem } from "./writer.ts";

export { RESERVED_KEYS } from "./provenance_fields.ts";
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

/** A request whose plan has passed the checks, with all that the later steps need. */
interface CheckedWrite<Result extends object> {
  request: WriteRequest<Result>;
  plan: Plan<Result>;
  revisions: Revision[];
  /** Why it needs confirming. Empty for an ordinary write. */
  reasons: Reason[];
  token?: Token;
  session: string;
  influences: string[];
  /** The influences that are kept out of git, or have been hidden since they were read. */
  unnamed: Set<string>;
  /** The notes that the commit's lines may name, besides those that change. */
  mentions: string[];
  warnings: Set<Warning>;
}

/** A write that waits for the user's answer. */
interface Unconfirmed {
  confirmation: Confirmation;
  action: string;
  /** The low-trust notes that the question's diff shows. */
  lowTrustShown: Set<string>;
}

const MAX_ATTEMPTS = 8;
const MAX_HEADING_LINES = 10;

async function planAndCheck<Result extends object>(
  context: Context,
  request: WriteRequest<Result>,
): Promise<CheckedWrite<Result>> {
  const { brain, caller } = context;
  requireWritable(brain, caller);
  const problem = repositoryProblem(brain.root);
  if (problem) throw problem;
  const token = request.token === undefined ? undefined : readToken(brain, request.token);
  const scanner = await loadScanner(brain.root);
  refuseSecretsSent(scanner, { ...request.input, session_handle: request.session }, caller);

  const dangerousCommands = await loadDangerousCommands(brain.root);
  const plan = await request.plan();
  refuseHidden(brain, plan.changes);
  const revisions = revisionsOf(plan.changes.filter(altersFile));
  checkPlan(brain, caller, scanner, plan, revisions);
  const linked = caller.kind === "agent" && !plan.reverts ? await outsideNamesLinked(brain, revisions) : [];
  const influences = [...new Set([...influencesOn(brain, caller, request.session), ...linked])];
  const checked: CheckedWrite<Result> = {
    request,
    plan,
    revisions,
    reasons: revisions.length > 0 ? elevatedReasons(plan, revisions, brain.config, caller, dangerousCommands) : [],
    token,
    session: request.session ?? newSession(),
    influences,
    unnamed: (await ignoredAmong(brain.git, influences)).union(hiddenAmong(brain, influences)),
    mentions: plan.mentions ?? [],
    warnings: new Set([...request.warnings ?? [], ...plan.warnings ?? []]),
  };

  // A confirmation changes the provenance, and with it the warnings, so this trial keeps its own.
  const unconfirmed = finalChanges(context, { ...checked, warnings: new Set() });
  refuseSecretsSaved(scanner, revisions, unconfirmed);
  const { reasons, superseded } = await effectsOf(context, plan, revisions, unconfirmed);
  return { ...checked, reasons: [...reasons, ...checked.reasons], mentions: [...checked.mentions, ...superseded] };
}

/** The changes as they would be saved. */
function finalChanges(context: Context, checked: CheckedWrite<object>, approvedBy?: Approver): Change[] {
  const { plan, revisions, influences, unnamed, warnings } = checked;
  // Taking back what autopilot did restores what was there before, and that needs nobody's approval.
  if (plan.reverts?.byPolicy) return revisions.map(({ change }) => change);
  const provenance = { ...context, influences, unnamed, approvedBy, warnings, undoing: plan.reverts !== undefined };
  return revisions.map((revision) => addProvenance(revision, provenance)).filter(altersFile);
}

/** A diff shows the text around a change, so seeing one counts as reading these notes. */
function lowTrustInDiff({ plan, revisions }: CheckedWrite<object>): Set<string> {
  const paths = new Set<string>();
  for (const { oldNote, sourceNote, newNote } of revisions) {
    // A new note holds the caller's own text, unless an undo brings it back.
    const shown = plan.reverts ? oldNote ?? newNote : oldNote ?? sourceNote;
    if (shown?.trust === "low") paths.add(shown.path);
  }
  return paths;
}

function listedReasons(reasons: Reason[]): string[] {
  return describeReasons(reasons).slice(0, MAX_LISTED_REASONS);
}

async function dryRun<Result extends object>(
  context: Context,
  checked: CheckedWrite<Result>,
): Promise<Written<Result>> {
  const { brain, caller } = context;
  const { request, reasons } = checked;
  const changes = finalChanges(context, checked, reasons.length > 0 ? "user" : undefined);
  const receipt = await receiptFor(brain, checked, changes);
  recordInfluences(brain, caller, request.session, lowTrustInDiff(checked));
  return {
    ...receipt,
    status: "dry_run",
    id: null,
    content_hash: null,
    ...boundedDiff(changes),
    reasons: listedReasons(reasons),
  };
}

function questionFor(context: Context, checked: CheckedWrite<object>): Question {
  const { plan, reasons } = checked;
  const heading = plan.lines.slice(0, MAX_HEADING_LINES).map((line) => oneLine(line)).join("\n");
  const { diff } = boundedDiff(finalChanges(context, checked, "user"));
  return {
    summary: `${heading}\n\n${diff}`,
    reasons: reasons.length > 0 ? listedReasons(reasons) : ["is a write, and in work-along mode you confirm each one"],
  };
}

function approverOf(approval: Approval | undefined): Approver | undefined {
  if (!approval) return undefined;
  return approval === "policy" ? "policy" : "user";
}

async function save<Result extends object>(
  context: Context,
  checked: CheckedWrite<Result>,
  approval: Approval | undefined,
): Promise<Written<Result>> {
  const { brain, caller } = context;
  const { request, plan, token, session, warnings } = checked;
  const changes = finalChanges(context, checked, approverOf(approval));
  if (changes.length === 0) return await receiptFor(brain, checked, []);

  // These come before the commit, so that nothing after it can make a saved write look failed.
  if (token) spendToken(brain, token);
  const ingested = changes.filter(({ path, before, verbatim }) => isInFolder(path, RAW) && !before && !verbatim);
  recordInfluences(brain, caller, session, new Set(ingested.map(({ path }) => path)));

  if (await followHiddenFiles(brain, plan, changes)) warnings.add("no_longer_hidden");
  const committed = [...changes.map((change) => withHiddenSection(brain, change)), ...plan.hiddenChanges ?? []];

  const op = ulid();
  const { commit, savedMeanwhile } = await commitChanges(brain, committed, {
    action: request.operation,
    lines: plan.lines,
    mentions: checked.mentions,
    fileCount: changes.length,
    op,
    session,
    client: caller.client,
    user: caller.remoteUser,
    reverts: plan.reverts?.ops,
    approved: approval,
  });
  if (savedMeanwhile.length > 0) warnings.add("saved_meanwhile");
  if (!commit) return await receiptFor(brain, checked, []);
  const receipt = await receiptFor(brain, checked, changes);
  return { ...receipt, op, commit, changed: true, ...approval && { approval } };
}

/** One pass down the write path. Needs `asWriter`. */
async function attempt<Result extends object>(
  context: Context,
  request: WriteRequest<Result>,
  acceptedAction: string | undefined,
): Promise<Written<Result> | Declined | Unconfirmed> {
  const { brain, caller } = context;
  const checked = await planAndCheck(context, request);
  const { plan, revisions, reasons, token } = checked;
  if (request.dryRun) return await dryRun(context, checked);
  if (revisions.length === 0) return await receiptFor(brain, checked, []);

  const { operation, input } = request;
  const call = [operation, input, caller.client, caller.remoteUser ?? null, request.session ?? null];
  const action = await actionDigest(call, plan, revisions);
  const verdict = await judge(brain, caller, { operation, action, reasons, token, acceptedAction });
  if (verdict.kind === "declined") return DECLINED;
  if (verdict.kind === "run") return await save(context, checked, verdict.approval);

  const question = questionFor(context, checked);
  const confirmation = { question, token: token ?? await issueToken(brain, action), level: verdict.level };
  return { confirmation, action, lowTrustShown: lowTrustInDiff(checked) };
}

/** Plans again whenever a file changes under the plan, and once more after the user has accepted it. */
export function write<Result extends object>(
  context: Context,
  request: WriteRequest<Result>,
): Promise<WriteOutcome<Result>> {
  const { brain, caller } = context;
  let acceptedAction: string | undefined;

  async function writeOrAsk(): Promise<WriteOutcome<Result>> {
    const outcome = await asWriter(brain, () => attempt(context, request, acceptedAction));
    if (!("confirmation" in outcome)) return outcome;
    // The lock is free while the user thinks. The next attempt runs only if it comes to the very same action.
    const answer = await caller.ask?.(outcome.confirmation.question) ?? "cancel";
    if (answer === "decline") return DECLINED;
    if (answer === "cancel") {
      recordInfluences(brain, caller, request.session, outcome.lowTrustShown);
      return requestConfirmation(brain, caller, outcome.confirmation);
    }
    acceptedAction = outcome.action;
    throw new RetryableError("The user has accepted it.");
  }

  return retry(writeOrAsk, {
    attempts: MAX_ATTEMPTS,
    giveUp: () =>
      new Problem("conflict", "The files kept changing during this write, so it was not made.", "Try again."),
  });
}
