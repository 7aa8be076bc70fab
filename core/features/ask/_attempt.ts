// One request to the provider, by HTTP or through an agent's executable.
import { parseJson } from "../../base/json.ts";
import { readAtMost } from "../../base/program.ts";
import type { Consent, Gate } from "../../formats/providers/consent.ts";
import {
  failureMessageIn,
  fillBody,
  type Provider,
  readReply,
  type Usage,
  type Values,
} from "../../formats/providers/provider.ts";
import { checkDestination, requestOf } from "./destination.ts";
import { MAX_REPLY_BYTES } from "./program.ts";

export interface Failure {
  /** For the user alone. It may hold the provider's own words. */
  error: string;
  /** Set when the same request may work later. */
  retryMs?: number;
  /** True when another key may work. */
  isKeyFault?: boolean;
}

/** `status` is HTTP's, where a reply came. */
export type Attempt = ({ text: string; usage: Usage } | Failure) & { status?: number };

const DEFAULT_RETRY_MS = 500;
/** Besides the server's own errors, from 500 up. */
const RETRYABLE_STATUSES = [408, 409, 429];
const KEY_FAULT_STATUSES = [401, 402, 403, 429];
const FAULT_MESSAGES = {
  refused: "The model refused.",
  truncated: "The reply was cut short.",
  failed: "The reply holds no answer.",
};

function interpretReply(provider: Provider, body: string): Attempt {
  const reply = readReply(provider, parseJson(body));
  return "fault" in reply ? { error: `${FAULT_MESSAGES[reply.fault]} ${reply.message ?? ""}` } : reply;
}

function timeoutFailure({ timeout_seconds }: Consent): Failure {
  return { error: `No reply came within ${timeout_seconds} s. \`cabecao llm on --timeout\` allows more.` };
}

/** The wait that a provider asks for: in milliseconds, in seconds, or as a date. */
export function retryDelayMs(headers: Headers, body: string): number {
  const retryAfter = headers.get("retry-after") ?? body.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1] ?? "";
  const candidates = [
    parseFloat(headers.get("retry-after-ms") ?? ""),
    parseFloat(retryAfter) * 1000,
    Date.parse(retryAfter) - Date.now(),
  ];
  return Math.max(0, candidates.find(Number.isFinite) ?? DEFAULT_RETRY_MS);
}

function httpFailure(provider: Provider, { status, headers }: Response, body: string): Failure {
  if (status < 400) return { error: `HTTP ${status}: a redirect, which is never followed.` };
  const isTemporary = RETRYABLE_STATUSES.includes(status) || status >= 500;
  const isRetryable = isTemporary && !body.includes("insufficient_quota");
  return {
    error: `HTTP ${status}. ${failureMessageIn(provider, parseJson(body)) ?? ""}`,
    retryMs: isRetryable ? retryDelayMs(headers, body) : undefined,
    isKeyFault: KEY_FAULT_STATUSES.includes(status) || body.includes("API_KEY_INVALID"),
  };
}

function connectionFailure(error: Error): Failure {
  if (error instanceof Deno.errors.NotCapable) return { error: "This process may not connect to the provider." };
  const { message } = error.cause instanceof Error ? error.cause : error;
  // The runtime chains its causes with colons. The last one says what happened, and holds no address.
  const why = message.split(": ").at(-1);
  return { error: `The connection failed: ${why}.`, retryMs: DEFAULT_RETRY_MS };
}

export async function post(consent: Consent, provider: Provider, values: Values, key?: string): Promise<Attempt> {
  const { auth } = provider;
  const request = requestOf(provider);
  const signal = AbortSignal.timeout(consent.timeout_seconds * 1000);
  try {
    const headers = new Headers({ "content-type": "application/json", ...request.headers });
    if (auth && key) headers.set(auth.header, `${auth.prefix ?? ""}${key}`);
    const response = await fetch(checkDestination(consent.url ?? ""), {
      method: request.method,
      headers,
      body: JSON.stringify(fillBody(request.body, values)),
      redirect: "manual",
      signal,
    });
    const body = new TextDecoder().decode(await readAtMost(response.body, MAX_REPLY_BYTES));
    const outcome = response.ok ? interpretReply(provider, body) : httpFailure(provider, response, body);
    return { ...outcome, status: response.status };
  } catch (error) {
    if (signal.aborted) return timeoutFailure(consent);
    if (!(error instanceof Error)) throw error;
    return connectionFailure(error);
  }
}

export async function runAgent(consent: Consent, provider: Provider, values: Values, gate: Gate): Promise<Attempt> {
  const { ok, stdout, timedOut, cause } = await gate.runAgent(values);
  if (timedOut) return timeoutFailure(consent);
  if (ok) return interpretReply(provider, stdout);
  const why = cause ?? failureMessageIn(provider, parseJson(stdout)) ?? "Check that it runs by itself.";
  return { error: `The program failed. ${why}` };
}
