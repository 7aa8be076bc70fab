// The only way out of this machine for a question: consent, caps, keys, retries and the audit log.
import { retry, RetryableError } from "../../base/retry.ts";
import { recordAudit } from "../../change/audit/log.ts";
import { type Connection, newSession } from "../../change/caller.ts";
import type { Context } from "../../change/context.ts";
import type { Consent, Gate, Key } from "../../formats/providers/consent.ts";
import type { Provider, Usage } from "../../formats/providers/provider.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import { type Attempt, type Failure, post, runAgent } from "./_attempt.ts";
import { plainText } from "./_plain_text.ts";
import { ANSWER_SCHEMA, type Message } from "./_prompt.ts";
import { providerOf } from "./gate.ts";
import { REQUEST_TOOL } from "./layout.ts";
import { type Refusal, type Session, UsageCounter } from "./usage.ts";

const MAX_ATTEMPTS = 3;
const MAX_RETRY_WAIT_MS = 10_000;
/** Reasoning counts against it too. */
const MAX_REPLY_TOKENS = 4_000;
const CLI_SESSION_MS = 30 * 60_000;
const MAX_ERROR_LENGTH = 400;
/** A shorter key, such as the "x" that a local server accepts, is no secret, and redacting it would garble the text. */
const MIN_SECRET_KEY_LENGTH = 8;

export interface SendFailure {
  reason: "off" | "hourly_cap" | "session_cap" | "failed";
  /** For the user alone. */
  error?: string;
}

const REFUSALS: Record<Refusal, SendFailure> = {
  hour: { reason: "hourly_cap" },
  session: { reason: "session_cap" },
  cooldown: { reason: "failed", error: "Every key has failed in the last 90 seconds." },
  damaged: { reason: "failed", error: "The count of requests is damaged. `cabecao llm on` starts it anew." },
};

const sessions = new WeakMap<Connection, string>();

/**
 * What the cap on a session counts by. It is the whole connection, since an agent can get a new handle from `recall`
 * at will. The user has only the hourly cap.
 */
function sessionOf({ caller }: Context): Session | undefined {
  if (caller.connection) return { name: sessions.getOrInsertComputed(caller.connection, newSession) };
  return caller.kind === "user" ? undefined : { name: `client:${caller.client}`, windowMs: CLI_SESSION_MS };
}

/** A remote client and an unattended job may not use the provider, which this machine's user pays for. */
export function gateFor({ brain, caller }: Context): Gate | undefined {
  return caller.remoteUser === undefined && !caller.jobLimits ? brain.host.launcher.llm : undefined;
}

function redactKeys(text: string, keys: Key[]): string {
  let redacted = text;
  for (const { value } of keys) {
    if (value.length >= MIN_SECRET_KEY_LENGTH) redacted = redacted.replaceAll(value, "(key)");
  }
  return redacted;
}

/** The provider's own words may repeat a key, or hold markup. */
function providerFailure(error: string, keys: Key[]): SendFailure {
  const redacted = redactName(redactKeys(error, keys));
  return { reason: "failed", error: plainText(redacted, MAX_ERROR_LENGTH) };
}

function auditAttempt(
  context: Context,
  { url }: Consent,
  provider: Provider,
  attempt: Attempt,
  durationMs: number,
): void {
  const http = url ? { host: new URL(url).host, method: provider.request?.method, status: attempt.status } : {};
  recordAudit(context, {
    tool: REQUEST_TOOL,
    outcome: "error" in attempt ? "failed" : "ok",
    duration_ms: Math.round(durationMs),
    ...http,
  });
}

/** `consent` is the one that the message was put together for. */
export async function send(
  context: Context,
  consent: Consent,
  message: Message,
): Promise<{ text: string; usage: Usage } | SendFailure> {
  const { brain } = context;
  const gate = gateFor(context);
  const opened = await gate?.open();
  if (!gate || !opened || JSON.stringify(opened.consent) !== JSON.stringify(consent)) return { reason: "off" };
  const { keys, lost } = opened;
  if (lost > 0 && keys.length === 0) {
    return { reason: "failed", error: "The keychain did not give the key. Unlock it, or run `cabecao llm on` again." };
  }
  const provider = providerOf(consent);
  const values = { ...message, model: consent.model, schema: ANSWER_SCHEMA, max_tokens: MAX_REPLY_TOKENS };
  const count = new UsageCounter(brain.host.configDir, () => brain.now().getTime());

  const keyIds = keys.map(({ id }) => id);

  let lastFailure: Failure | undefined;
  return await retry(async (attemptNumber) => {
    // The user may have turned the provider off during the wait.
    if (attemptNumber > 1 && !await gate.consent()) return { reason: "off" };
    const reservation = await count.reserve(consent, sessionOf(context), keyIds);
    if ("refusal" in reservation) {
      return lastFailure ? providerFailure(lastFailure.error, keys) : REFUSALS[reservation.refusal];
    }
    const key = keys.find(({ id }) => id === reservation.keyId);
    const started = performance.now();
    const attempt = consent.url
      ? await post(consent, provider, values, key?.value)
      : await runAgent(consent, provider, values, gate);
    auditAttempt(context, consent, provider, attempt, performance.now() - started);
    if (!("error" in attempt)) return { text: redactKeys(attempt.text, keys), usage: attempt.usage };

    lastFailure = attempt;
    let waitMs = attempt.retryMs ?? Infinity;
    if (key && keys.length > 1 && attempt.isKeyFault) {
      // The next key can be tried at once.
      await count.startCooldown(key.id);
      waitMs = 0;
    }
    if (attemptNumber === MAX_ATTEMPTS || waitMs > MAX_RETRY_WAIT_MS) return providerFailure(attempt.error, keys);
    throw new RetryableError(attempt.error, waitMs);
  }, { attempts: MAX_ATTEMPTS, giveUp: (error) => error });
}
