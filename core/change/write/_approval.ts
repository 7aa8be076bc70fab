// Decides whether a checked write runs, is refused, or waits for the user's confirmation.
import { digest, encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Caller, Question } from "../caller.ts";
import type { Plan } from "../plan.ts";
import { type Token, verifyToken } from "../policy/confirm_tokens.ts";
import { allowanceOf } from "../policy/modes.ts";
import { answerTo, saveRequest } from "../policy/requests.ts";
import { describeReasons, MAX_LISTED_REASONS, type Reason } from "../reasons.ts";
import type { Revision } from "./revision.ts";

/** The `Cabecao-Approved` trailer. */
export type Approval = "token" | "elicitation" | "terminal" | "policy";

export interface ConfirmationRequired extends Question {
  status: "confirmation_required";
  confirm_token: string;
  token_expires_at: string;
  next_step: string;
  changed: false;
}

export interface Declined {
  status: "declined";
  next_step: string;
  changed: false;
}

export const DECLINED: Declined = {
  status: "declined",
  next_step: "The user said no. Do not try it again, or another way, unless they ask.",
  changed: false,
};

const MAX_REASONS_IN_MESSAGE = 3;

/** The same value whatever the order of its keys. */
function canonical(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(canonical);
  const entries = Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1);
  return { entries: entries.map(canonical) };
}

/** Names exactly what is being confirmed: the call, who makes it, the text that results, and the files as they are. */
export async function actionDigest(call: unknown[], plan: Plan<object>, revisions: Revision[]): Promise<string> {
  const files = await Promise.all(revisions.map(async ({ change: { path, before }, newNote }) => [
    // A new note's name may hold the time of day. The call decides the rest of it.
    before ? [path, await digest(before)] : null,
    newNote?.body ?? null,
  ]));
  const action = canonical([call, plan.reverts?.ops ?? [], files]);
  return await digest(encode(JSON.stringify(action)));
}

export interface ProposedAction {
  operation: string;
  /** From `actionDigest`. */
  action: string;
  reasons: Reason[];
  token?: Token;
  /** The action that the user has just accepted, when asked directly. */
  acceptedAction?: string;
}

/** With `approve`, a token counts only once the user has run `cabecao approve`. */
type ConfirmationLevel = "confirm" | "approve";

export type Verdict =
  | { kind: "run"; approval?: Approval }
  | { kind: "ask"; level: ConfirmationLevel }
  | { kind: "declined" };

export interface Confirmation {
  question: Question;
  token: Token;
  level: ConfirmationLevel;
}

function onlyForUser(reasons: Reason[]): Problem {
  const sentences = describeReasons(reasons);
  return new Problem(
    "human_only",
    `Here only the user may do this, because it ${sentences.slice(0, MAX_REASONS_IN_MESSAGE).join("; ")}.`,
    "Leave it, and tell the user what you would have changed.",
    { reasons: sentences.slice(0, MAX_LISTED_REASONS) },
  );
}

export async function judge(brain: Brain, caller: Caller, proposed: ProposedAction): Promise<Verdict> {
  const { operation, action, reasons, token, acceptedAction } = proposed;
  const elevated = reasons.length > 0;
  const allowance = allowanceOf(brain, caller);
  const level = elevated ? allowance.elevated : allowance.ordinary;
  const jobAllows = caller.jobLimits?.allowsElevated(operation, reasons);
  if (elevated && (level === "refuse" || jobAllows === false)) throw onlyForUser(reasons);
  if (token) await verifyToken(brain, token, action);

  if (elevated && (level === "run" || jobAllows)) return { kind: "run", approval: "policy" };
  if (level === "run") return { kind: "run" };
  if (acceptedAction === action) {
    return { kind: "run", approval: caller.channel === "cli" ? "terminal" : "elicitation" };
  }
  if (token) {
    const answer = answerTo(brain, token);
    if (answer === "accept") return { kind: "run", approval: "terminal" };
    if (answer === "decline") return { kind: "declined" };
    if (level === "confirm") return { kind: "run", approval: "token" };
  }
  return { kind: "ask", level: level === "approve" ? "approve" : "confirm" };
}

/** Saves the question for `cabecao approve`, and gives the reply that hands the caller its token. */
export function requestConfirmation(
  brain: Brain,
  caller: Caller,
  { question, token, level }: Confirmation,
): ConfirmationRequired {
  saveRequest(brain, token, caller.client, question);
  const repeat = `repeat this call unchanged, adding ${caller.channel === "cli" ? "--confirm TOKEN" : "confirm_token"}`;
  return {
    status: "confirmation_required",
    ...question,
    confirm_token: token.text,
    token_expires_at: new Date(token.expires).toISOString(),
    next_step: level === "approve"
      ? `Nothing was changed. Ask the user to run \`cabecao approve\` at a terminal, then ${repeat}.`
      : `Nothing was changed. Show the user the summary. Only if they agree, ${repeat}.`,
    changed: false,
  };
}
