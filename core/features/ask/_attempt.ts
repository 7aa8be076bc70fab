// One request to the provider, by HTTP or through an agent's executable.
import { readAtMost } from "../../base/program.ts";
import type { Consent, Gate } from "../../formats/providers/consent.ts";
import {
  fillBody,
  messageIn,
  parseJson,
  type Provider,
  readReply,
  type Usage,
  type Values,
} from "../../formats/providers/provider.ts";
import { checkDestination } from "./destination.ts";
import { MAX_REPLY_BYTES } from "./program.ts";

export interface Failure {
  /** For the user alone. It may hold the provider's own words. */
  error: string;
  /** Set when the same request may work later. */
  retryMs?: number;
  /** True when another key may work. */
  keyFault?: boolean;
}

/** `status` is HTTP's, where a reply came. */
export type Attempt = ({ text: string; usage: Usage } | Failure) & { status?: number };

const USUAL_WAIT_MS = 500;
const FAULT_TEXTS = {
  refused: "The model refused.",
  truncated: "The reply was cut short.",
  failed: "The reply holds no answer.",
};

function interpret(provider: Provider, body: string): Attempt {
  const reply = readReply(provider, parseJson(body));
  return "fault" in reply ? { error: `${FAULT_TEXTS[reply.fault]} ${reply.message ?? ""}` } : reply;
}

function tooSlow({ timeout_seconds }: Consent): Failure {
  return { error: `No reply came within ${timeout_seconds} s. \`cabecao llm on --timeout\` allows more.` };
}

export function waitAskedFor(headers: Headers, body: string): number {
  const after = headers.get("retry-after") ?? body.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1] ?? "";
  const waits = [
    parseFloat(headers.get("retry-after-ms") ?? ""),
    parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return Math.max(0, waits.find(Number.isFinite) ?? USUAL_WAIT_MS);
}

export async function post(consent: Consent, provider: Provider, values: Values, key?: string): Promise<Attempt> {
  const { request, auth } = provider;
  const signal = AbortSignal.timeout(consent.timeout_seconds * 1000);
  try {
    const headers = new Headers({ "content-type": "application/json", ...request!.headers });
    if (auth && key) headers.set(auth.header, `${auth.prefix ?? ""}${key}`);
    const response = await fetch(checkDestination(consent.url!), {
      method: request!.method,
      headers,
      body: JSON.stringify(fillBody(request!.body, values)),
      redirect: "manual",
      signal,
    });
    const { status } = response;
    const body = new TextDecoder().decode(await readAtMost(response.body, MAX_REPLY_BYTES));
    if (response.ok) return { ...interpret(provider, body), status };
    if (status < 400) return { error: `HTTP ${status}: a redirect, which is never followed.`, status };
    const passing = [408, 409, 429].includes(status) || status >= 500;
    return {
      error: `HTTP ${status}. ${messageIn(provider, parseJson(body)) ?? ""}`,
      retryMs: passing && !body.includes("insufficient_quota") ? waitAskedFor(response.headers, body) : undefined,
      keyFault: [401, 402, 403, 429].includes(status) || body.includes("API_KEY_INVALID"),
      status,
    };
  } catch (error) {
    if (signal.aborted) return tooSlow(consent);
    if (error instanceof Deno.errors.NotCapable) return { error: "This process may not connect to the provider." };
    const { message, cause } = error as Error;
    const why = (cause instanceof Error ? cause.message : message).split(": ").at(-1);
    return { error: `The connection failed: ${why}.`, retryMs: USUAL_WAIT_MS };
  }
}

export async function runAgent(consent: Consent, provider: Provider, values: Values, gate: Gate): Promise<Attempt> {
  const { ok, stdout, timedOut } = await gate.runAgent(values);
  if (timedOut) return tooSlow(consent);
  if (ok) return interpret(provider, stdout);
  return { error: `The program failed. ${messageIn(provider, parseJson(stdout)) ?? "Check that it runs by itself."}` };
}
