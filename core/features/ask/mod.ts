// Answers from the notes: find, screen, send, check.
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { estimateTokens, takeWithin } from "../../base/tokens.ts";
import type { Context } from "../../change/context.ts";
import type { Day } from "../../formats/notes/mod.ts";
import type { Consent } from "../../formats/providers/consent.ts";
import type { Usage } from "../../formats/providers/provider.ts";
import { loadScanner, secretProblem } from "../../formats/secrets/mod.ts";
import type { NoteSummary } from "../../store/index/mod.ts";
import { searchNotes, type ShownHit } from "../search/mod.ts";
import { checkClaims, type Citation, type Claim, parseReply, summaryOf } from "./_citations.ts";
import { type Passage, passagesOf, screened } from "./_passages.ts";
import { withoutInvisible } from "./_plain_text.ts";
import { compose, type Message } from "./_prompt.ts";
import { Screen, type Withheld } from "./_screen.ts";
import { admits, readPolicy } from "./policy.ts";
import { gateFor, send, type Unsent } from "./send.ts";

export { NOTE_LENGTH } from "./_passages.ts";

export interface Request {
  question: string;
  scope?: string;
  types?: string[];
  as_of?: Day;
  /** How many notes may be sent. */
  limit: number;
}

/** How many matching notes were kept back, by cause. Their names are part of what is kept back. */
export type Omitted = Record<Withheld, number>;

export interface Answer {
  status: "answered" | "not_found" | "low_confidence" | "unavailable";
  answer: string | null;
  claims: Claim[];
  citations: Citation[];
  dropped_claims: number;
  /** Every note that the model read. A low-trust one may have swayed it without being cited. */
  consulted: NoteSummary[];
  omitted: Omitted;
  passages: ShownHit[];
  reason?: Unsent["reason"] | "policy";
  notice?: string;
  /** These two are for the user alone. */
  provider_error?: string;
  usage?: Usage;
}

interface Prepared {
  consent?: Consent;
  hits: ShownHit[];
  passages: Passage[];
  omitted: Omitted;
  /** Absent when nothing would be sent. */
  message?: Message;
  /** Why the policy lets nothing leave, if so. */
  barred?: string;
}

/** Hits beyond the limit, to take the places of those that stay. */
const SPARE_HITS = 30;
const NOTHING_TO_SEND = "No note that may be sent matches the question.";
const NEVER_HERE = "This server never reaches a provider, so nothing was sent. Answer from `search` and `read`.";
const NOTICES: Record<Unsent["reason"], string> = {
  off: "No provider is on, so nothing was sent. The user can turn one on with `cabecao llm on`.",
  hourly_cap: "The cap on requests for this hour is reached. Try later.",
  session_cap: "The cap on requests for this session is reached.",
  failed: "The provider gave no usable reply. The user can look into it with `cabecao llm test`.",
};

async function prepare({ question, limit, ...filter }: Request, context: Context): Promise<Prepared> {
  const { brain } = context;
  const scanner = await loadScanner(brain.root);
  for (const form of new Set([question, withoutInvisible(question)])) {
    const finds = scanner.scan(form, { honourAllow: false });
    if (finds.length > 0) throw secretProblem(finds.map((find) => ({ ...find, path: "question" })));
  }
  const consent = await gateFor(context)?.consent();
  const search = { ...filter, query: question, limit: limit + SPARE_HITS, budget_tokens: Infinity };
  const { hits } = await searchNotes(search, context);
  const omitted: Omitted = { private: 0, unreadable: 0, secret: 0, control: 0, policy: 0 };
  const nothing: Prepared = { consent, hits: hits.slice(0, limit), passages: [], omitted };

  const policy = readPolicy(brain.config.llm_policy);
  if ("fault" in policy || !admits(policy, consent)) {
    omitted.policy = nothing.hits.length;
    const why = "fault" in policy ? `is not valid (${policy.fault})` : `has allow: ${policy.allow}`;
    return { ...nothing, barred: `This brain's policy ${why}, so nothing is sent. See \`cabecao llm policy\`.` };
  }
  const screen = new Screen(brain, await brain.index(), scanner, policy);
  const chosen: Parameters<typeof passagesOf>[] = [];
  for (const hit of hits) {
    if (chosen.length === limit) break;
    const verdict = screen.judge(hit.path);
    if (typeof verdict === "string") omitted[verdict]++;
    else if (verdict.body.trim() !== "") chosen.push([verdict, hit, question, screen]);
  }
  const passages = chosen.flatMap((one) => passagesOf(...one));
  if (passages.length === 0) return nothing;
  const message = compose(screened(screen, "", question), filter.as_of ?? brain.today(), passages);
  return { ...nothing, passages, message };
}

function notesOf(passages: Passage[]): NoteSummary[] {
  return [...new Map(passages.map((passage) => [passage.hit.path, summaryOf(passage)])).values()];
}

/** What `ask` would send, but for the random mark. It needs no provider. */
export async function showContext(
  request: Request,
  context: Context,
): Promise<Message & { sent: false; notes: NoteSummary[]; omitted: Omitted; notice?: string }> {
  const { message, passages, omitted, barred } = await prepare(request, context);
  const notice = message ? undefined : barred ?? NOTHING_TO_SEND;
  return { sent: false, system: "", prompt: "", ...message, notes: notesOf(passages), omitted, notice };
}

/** Whatever goes wrong on the way out stays a result: an error's own words could name the destination. */
function sendSafely(context: Context, consent: Consent, message: Message): ReturnType<typeof send> {
  return send(context, consent, message).catch((error: Error) => ({ reason: "failed", error: error.message }));
}

export async function ask(request: Request, context: Context): Promise<Answer> {
  const { consent, hits, passages, omitted, message, barred } = await prepare(request, context);
  const forUser = context.caller.kind === "user";
  const result = (status: Answer["status"], parts: Partial<Answer>): Answer => {
    const empty = { answer: null, claims: [], citations: [], dropped_claims: 0, consulted: [] };
    const answer = { status, ...empty, omitted, passages: [], ...parts };
    if (status === "answered") return answer;
    return { ...answer, passages: takeWithin(hits, LIMITS.replyTokens - 200 - estimateTokens(answer)) };
  };
  const unavailable = ({ reason, error }: Unsent): Answer =>
    result("unavailable", { reason, notice: NOTICES[reason], provider_error: forUser ? error : undefined });

  if (!gateFor(context)) return result("unavailable", { reason: "off", notice: NEVER_HERE });
  if (!consent) return unavailable({ reason: "off" });
  if (barred) return result("unavailable", { reason: "policy", notice: barred });
  if (!message) return result("not_found", { notice: NOTHING_TO_SEND });
  const reply = await sendSafely(context, consent, message);
  if ("reason" in reply) return unavailable(reply);
  const checked = checkClaims(reply.text, passages);
  if (!checked) return unavailable({ reason: "failed", error: "The reply is not the JSON that was asked for." });

  const { claims, citations, dropped, complete } = checked;
  const read = { dropped_claims: dropped, consulted: notesOf(passages), usage: forUser ? reply.usage : undefined };
  if (claims.length === 0) {
    const notice = dropped > 0 ? "The model gave no quote that the notes bear out." : "The model found no answer.";
    return result("not_found", { ...read, notice });
  }
  const answer = claims.map(({ text, citations }) => `${text} ${citations.map((n) => `[${n}]`).join("")}`).join(" ");
  if (complete && dropped < claims.length) return result("answered", { ...read, answer, claims, citations });
  const notice = complete ? "Half or more of the model's claims were dropped." : "The notes answer this only in part.";
  return result("low_confidence", { ...read, answer, claims, citations, notice });
}

/** Puts a made-up question to the provider. No note is read. */
export async function tryProvider(context: Context): Promise<{ duration_ms: number; usage: Usage }> {
  const consent = await gateFor(context)?.consent();
  if (!consent) throw new Problem("unavailable", "No provider is on.", "Run `cabecao llm on`.");
  const passage = { about: "Lighthouse", masked: "The lighthouse door is painted dark green.", outside: false };
  const started = performance.now();
  const message = compose("What colour is the lighthouse door?", context.brain.today(), [passage]);
  const reply = await sendSafely(context, consent, message);
  const next = "Check the address, model and key in `cabecao llm status`; `cabecao llm on` changes them.";
  if ("reason" in reply) throw new Problem("unavailable", reply.error ?? NOTICES[reply.reason], next);
  if (!parseReply(reply.text)) {
    throw new Problem("unavailable", "The model replied, but not with the JSON asked for.", "Choose another model.");
  }
  return { duration_ms: Math.round(performance.now() - started), usage: reply.usage };
}
