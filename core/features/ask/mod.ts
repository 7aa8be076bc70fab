// Answers from the notes: search, withhold what is private, send, and check the citations.
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { estimateTokens, takeWithin } from "../../base/token_budget.ts";
import type { Context } from "../../change/context.ts";
import type { Day, Note } from "../../formats/notes/mod.ts";
import type { Consent } from "../../formats/providers/consent.ts";
import type { Usage } from "../../formats/providers/provider.ts";
import { loadScanner, type Scanner, secretProblem } from "../../formats/secrets/mod.ts";
import { withHiddenFiles } from "../../store/brain/whole.ts";
import type { NoteSummary } from "../../store/index/mod.ts";
import { searchNotes, type ShownHit } from "../search/mod.ts";
import { checkClaims, type CheckedAnswer, type Citation, type Claim, parseReply, summaryOf } from "./_citations.ts";
import { type Passage, passagesOf, redact } from "./_passages.ts";
import { findSecrets, PrivacyFilter, type WithheldReason } from "./_privacy_filter.ts";
import { composeMessage, type Message } from "./_prompt.ts";
import { allowsProvider, readPolicy } from "../../formats/config/llm_policy.ts";
import { gateFor, send, type SendFailure } from "./send.ts";

export { MAX_EXCERPT_LENGTH } from "./_excerpts.ts";

export interface Request {
  question: string;
  scope?: string;
  types?: string[];
  as_of?: Day;
  /** How many notes may be sent. */
  limit: number;
}

/** How many matching notes were kept back, by cause. Their names are part of what is kept back. */
export type Omitted = Record<WithheldReason, number>;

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
  reason?: SendFailure["reason"] | "policy";
  notice?: string;
  /** These two are for the user alone. */
  provider_error?: string;
  usage?: Usage;
}

interface PreparedQuestion {
  consent?: Consent;
  hits: ShownHit[];
  passages: Passage[];
  omitted: Omitted;
  /** Absent when nothing would be sent. */
  message?: Message;
  /** Why the policy lets nothing leave, if so. */
  policyNotice?: string;
}

/** Hits beyond the limit, to take the places of those that are withheld. */
const SPARE_HITS = 30;
/** Room for what the runner adds to a reply. */
const ENVELOPE_TOKENS = 200;
const NOTHING_TO_SEND = "No note that may be sent matches the question.";
const REMOTE_NOTICE = "This server never reaches a provider, so nothing was sent. Answer from `search` and `read`.";
const NOTICES: Record<SendFailure["reason"], string> = {
  off: "No provider is on, so nothing was sent. The user can turn one on with `cabecao llm on`.",
  hourly_cap: "The cap on requests for this hour is reached. Try later.",
  session_cap: "The cap on requests for this session is reached.",
  failed: "The provider gave no usable reply. The user can look into it with `cabecao llm test`.",
};

function refuseSecrets(scanner: Scanner, question: string): void {
  const found = findSecrets(scanner, question);
  if (found.length > 0) throw secretProblem(found.map((secret) => ({ ...secret, path: "question" })));
}

/** The first `limit` hits that may be sent. Those that are withheld on the way are counted in `omitted`. */
function chooseNotes(
  hits: ShownHit[],
  limit: number,
  filter: PrivacyFilter,
  omitted: Omitted,
): { note: Note; hit: ShownHit }[] {
  const chosen = [];
  for (const hit of hits) {
    if (chosen.length === limit) break;
    const verdict = filter.check(hit.path);
    if (typeof verdict === "string") omitted[verdict]++;
    else if (verdict.body.trim() !== "") chosen.push({ note: verdict, hit });
  }
  return chosen;
}

async function prepare({ question, limit, ...searchOptions }: Request, context: Context): Promise<PreparedQuestion> {
  const { brain } = context;
  const scanner = await loadScanner(brain.root);
  refuseSecrets(scanner, question);
  const consent = await gateFor(context)?.consent();
  const search = { ...searchOptions, query: question, limit: limit + SPARE_HITS, budget_tokens: Infinity };
  // A provider gets no more than an agent may see, whoever asks.
  const { hits } = await searchNotes(search, { ...context, brain: brain.seenBy("agent") });
  const omitted: Omitted = { private: 0, unreadable: 0, secret: 0, control: 0, policy: 0 };
  const prepared: PreparedQuestion = { consent, hits: hits.slice(0, limit), passages: [], omitted };

  const policy = readPolicy(brain.config.llm_policy);
  if ("fault" in policy || !allowsProvider(policy, consent)) {
    omitted.policy = prepared.hits.length;
    const why = "fault" in policy ? `is not valid (${policy.fault})` : `has allow: ${policy.allow}`;
    const policyNotice = `This brain's policy ${why}, so nothing is sent. See \`cabecao llm policy\`.`;
    return { ...prepared, policyNotice };
  }
  // A private note's name is masked in the others, so the filter must know it even when it is hidden.
  const whole = withHiddenFiles(brain);
  const filter = new PrivacyFilter(whole, await whole.index(), scanner, policy);
  // All notes are checked before any is masked, since checking one can add to the hidden names.
  const chosen = chooseNotes(hits, limit, filter, omitted);
  const passages = chosen.flatMap(({ note, hit }) => passagesOf(note, hit, question, filter));
  if (passages.length === 0) return prepared;
  const message = composeMessage(redact(filter, "", question), searchOptions.as_of ?? brain.today(), passages);
  return { ...prepared, passages, message };
}

function notesOf(passages: Passage[]): NoteSummary[] {
  const byPath = new Map(passages.map((passage) => [passage.hit.path, summaryOf(passage)]));
  return [...byPath.values()];
}

/** What `ask` would send, but for the random nonce. It needs no provider. */
export async function showContext(
  request: Request,
  context: Context,
): Promise<Message & { sent: false; notes: NoteSummary[]; omitted: Omitted; notice?: string }> {
  const { message, passages, omitted, policyNotice } = await prepare(request, context);
  const notice = message ? undefined : policyNotice ?? NOTHING_TO_SEND;
  return { sent: false, system: "", prompt: "", ...message, notes: notesOf(passages), omitted, notice };
}

/** Whatever goes wrong on the way out stays a result: an error's own words could name the destination. */
function sendSafely(context: Context, consent: Consent, message: Message): ReturnType<typeof send> {
  return send(context, consent, message).catch((error: Error) => ({ reason: "failed", error: error.message }));
}

/** Anything short of a full answer comes with the search hits, as many as fit, for the caller to read itself. */
function buildAnswer({ hits, omitted }: PreparedQuestion, status: Answer["status"], fields: Partial<Answer>): Answer {
  const answer: Answer = {
    status,
    answer: null,
    claims: [],
    citations: [],
    dropped_claims: 0,
    consulted: [],
    omitted,
    passages: [],
    ...fields,
  };
  if (status === "answered") return answer;
  const budget = LIMITS.replyTokens - ENVELOPE_TOKENS - estimateTokens(answer);
  return { ...answer, passages: takeWithin(hits, budget) };
}

function claimWithReferences({ text, citations }: Claim): string {
  const references = citations.map((number) => `[${number}]`).join("");
  return `${text} ${references}`;
}

function answerFrom(prepared: PreparedQuestion, checked: CheckedAnswer, usage: Usage | undefined): Answer {
  const { claims, citations, dropped, complete } = checked;
  const common = { dropped_claims: dropped, consulted: notesOf(prepared.passages), usage };
  if (claims.length === 0) {
    const notice = dropped > 0 ? "The model gave no quote that the notes bear out." : "The model found no answer.";
    return buildAnswer(prepared, "not_found", { ...common, notice });
  }
  const fields = { ...common, answer: claims.map(claimWithReferences).join(" "), claims, citations };
  if (complete && dropped < claims.length) return buildAnswer(prepared, "answered", fields);
  const notice = complete ? "Half or more of the model's claims were dropped." : "The notes answer this only in part.";
  return buildAnswer(prepared, "low_confidence", { ...fields, notice });
}

export async function ask(request: Request, context: Context): Promise<Answer> {
  const prepared = await prepare(request, context);
  const { consent, passages, message, policyNotice } = prepared;
  const isUser = context.caller.kind === "user";
  const unavailable = ({ reason, error }: SendFailure): Answer =>
    buildAnswer(prepared, "unavailable", {
      reason,
      notice: NOTICES[reason],
      provider_error: isUser ? error : undefined,
    });

  if (!gateFor(context)) return buildAnswer(prepared, "unavailable", { reason: "off", notice: REMOTE_NOTICE });
  if (!consent) return unavailable({ reason: "off" });
  if (policyNotice) return buildAnswer(prepared, "unavailable", { reason: "policy", notice: policyNotice });
  if (!message) return buildAnswer(prepared, "not_found", { notice: NOTHING_TO_SEND });
  const reply = await sendSafely(context, consent, message);
  if ("reason" in reply) return unavailable(reply);
  const checked = checkClaims(reply.text, passages);
  if (!checked) return unavailable({ reason: "failed", error: "The reply is not the JSON that was asked for." });
  return answerFrom(prepared, checked, isUser ? reply.usage : undefined);
}

/** Puts a made-up question to the provider. No note is read. */
export async function tryProvider(context: Context): Promise<{ duration_ms: number; usage: Usage }> {
  const consent = await gateFor(context)?.consent();
  if (!consent) throw new Problem("unavailable", "No provider is on.", "Run `cabecao llm on`.");
  const passage = { about: "Lighthouse", masked: "The lighthouse door is painted dark green.", outside: false };
  const started = performance.now();
  const message = composeMessage("What colour is the lighthouse door?", context.brain.today(), [passage]);
  const reply = await sendSafely(context, consent, message);
  const next = "Check the address, model and key in `cabecao llm status`; `cabecao llm on` changes them.";
  if ("reason" in reply) throw new Problem("unavailable", reply.error ?? NOTICES[reply.reason], next);
  if (!parseReply(reply.text)) {
    throw new Problem("unavailable", "The model replied, but not with the JSON asked for.", "Choose another model.");
  }
  return { duration_ms: Math.round(performance.now() - started), usage: reply.usage };
}
