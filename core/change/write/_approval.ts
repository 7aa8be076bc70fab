import { digest, encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Caller, Question } from "../caller.ts";
import type { Plan } from "../plan.ts";
import { allowanceOf } from "../policy/modes.ts";
import { answerTo, fileRequest } from "../policy/requests.ts";
import { type Token, verifyToken } from "../policy/tokens.ts";
import { describeReasons, type Reason } from "../reasons.ts";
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

function canonical(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(canonical);
  return { entries: Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1).map(canonical) };
}

/** Names exactly what is being confirmed: the call, who makes it, the text that results, and the files as they are. */
export async function actionDigest(call: unknown[], plan: Plan<object>, revisions: Revision[]): Promise<string> {
  const files = await Promise.all(revisions.map(async ({ change: { path, before }, is }) => [
    // A new note's name may hold the time of day. The call decides the rest of it.
    before ? [path, await digest(before)] : null,
    is?.body ?? null,
  ]));
  return await digest(encode(JSON.stringify(canonical([call, plan.reverts?.ops ?? [], files]))));
}

export interface Case {
  operation: string;
  action: string;
  reasons: Reason[];
  token?: Token;
  /** The action that the user has just accepted, when asked directly. */
  accepted?: string;
}

export type Verdict = { run: Approval | undefined } | { ask: "confirm" | "approve" } | { declined: true };

export async function judge(
  brain: Brain,
  caller: Caller,
  { operation, action, reasons, token, accepted }: Case,
): Promise<Verdict> {
  const elevated = reasons.length > 0;
  const level = allowanceOf(brain, caller)[elevated ? "elevated" : "ordinary"];
  const jobAllows = caller.jobLimits?.allowsElevated(operation, reasons);
  if (elevated && (level === "refuse" || jobAllows === false)) {
    const sentences = describeReasons(reasons);
    throw new Problem(
      "human_only",
      `Here only the user may do this, because it ${sentences.slice(0, 3).join("; ")}.`,
      "Leave it, and tell the user what you would have changed.",
      { reasons: sentences.slice(0, 20) },
    );
  }
  if (token) await verifyToken(brain, token, action);
  if (elevated && (level === "run" || jobAllows)) return { run: "policy" };
  if (level === "run") return { run: undefined };
  if (accepted === action) return { run: caller.channel === "cli" ? "terminal" : "elicitation" };
  const answer = token && answerTo(brain, token);
  if (answer) return answer === "accept" ? { run: "terminal" } : { declined: true };
  return token && level === "confirm" ? { run: "token" } : { ask: level === "approve" ? level : "confirm" };
}

export function confirmationRequired(
  brain: Brain,
  caller: Caller,
  { question, token, level }: { question: Question; token: Token; level: "confirm" | "approve" },
): ConfirmationRequired {
  fileRequest(brain, token, caller.client, question);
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
