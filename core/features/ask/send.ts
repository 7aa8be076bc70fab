// The only way out of this machine for a question: consent, caps, keys, retries and the audit log.
import { retry, RetryableError } from "../../base/retry.ts";
import { recordAudit } from "../../change/audit/log.ts";
import { type Connection, newSession } from "../../change/caller.ts";
import type { Context } from "../../change/context.ts";
import type { Consent, Gate } from "../../formats/providers/consent.ts";
import type { Usage } from "../../formats/providers/provider.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import { type Failure, post, runAgent } from "./_attempt.ts";
import { plainText } from "./_plain_text.ts";
import { ANSWER_SCHEMA, type Message } from "./_prompt.ts";
import { providerOf } from "./gate.ts";
import { REQUEST_TOOL } from "./layout.ts";
import { type Session, UsageCount } from "./usage.ts";

const MOST_REQUESTS = 3;
const LONGEST_WAIT_MS = 10_000;
/** Reasoning counts against it too. */
const REPLY_TOKENS = 4_000;
const CLI_SESSION_MS = 30 * 60_000;
const LONGEST_ERROR = 400;
/** A shorter one, such as the "x" that a local server accepts, is no secret, and is in every other word. */
const SHORTEST_KEY = 8;

export interface Unsent {
  reason: "off" | "hourly_cap" | "session_cap" | "failed";
  /** For the user alone. */
  error?: string;
}

const REFUSALS: Record<string, Unsent> = {
  hour: { reason: "hourly_cap" },
  session: { reason: "session_cap" },
  resting: { reason: "failed", error: "Every key has failed in the last 90 seconds." },
  damaged: { reason: "failed", error: "The count of requests is damaged. `cabecao llm on` starts it anew." },
};

const sessions = new WeakMap<Connection, string>();

/** A whole connection, since a handle from `recall` is new whenever the agent likes. The user has only the hour's cap. */
function sessionOf({ caller }: Context): Session | undefined {
  if (caller.connection) return { name: sessions.getOrInsertComputed(caller.connection, newSession) };
  return caller.kind === "user" ? undefined : { name: `client:${caller.client}`, windowMs: CLI_SESSION_MS };
}

/** A remote client and an unattended job spend nothing of this machine's user. */
export function gateFor({ brain, caller }: Context): Gate | undefined {
  return caller.remoteUser === undefined && !caller.jobLimits ? brain.host.launcher.llm : undefined;
}

/** `consent` is the one that the message was put together for. */
export async function send(
  context: Context,
  consent: Consent,
  message: Message,
): Promise<{ text: string; usage: Usage } | Unsent> {
  const { brain } = context;
  const gate = gateFor(context);
  const opened = await gate?.open();
  if (!gate || !opened || JSON.stringify(opened.consent) !== JSON.stringify(consent)) return { reason: "off" };
  const { keys, lost } = opened;
  if (lost > 0 && keys.length === 0) {
    return { reason: "failed", error: "The keychain did not give the key. Unlock it, or run `cabecao llm on` again." };
  }
  const withoutKeys = (text: string): string =>
    keys.reduce((rest, { value }) => value.length < SHORTEST_KEY ? rest : rest.replaceAll(value, "(key)"), text);
  const failed = (error: string): Unsent => ({
    reason: "failed",
    error: plainText(redactName(withoutKeys(error)), LONGEST_ERROR),
  });
  const provider = providerOf(consent);
  const values = { ...message, model: consent.model, schema: ANSWER_SCHEMA, max_tokens: REPLY_TOKENS };
  const count = new UsageCount(brain.host.configDir, () => brain.now().getTime());

  let last: Failure | undefined;
  return await retry(async (made) => {
    if (made > 1 && !await gate.consent()) return { reason: "off" };
    const reserved = await count.reserve(consent, sessionOf(context), keys.map(({ id }) => id));
    if ("refusal" in reserved) return last ? failed(last.error) : REFUSALS[reserved.refusal];
    const key = keys.find(({ id }) => id === reserved.keyId);
    const started = performance.now();
    const attempt =
      await (consent.url ? post(consent, provider, values, key?.value) : runAgent(consent, provider, values, gate));
    recordAudit(context, {
      tool: REQUEST_TOOL,
      outcome: "error" in attempt ? "failed" : "ok",
      duration_ms: Math.round(performance.now() - started),
      ...consent.url && { host: new URL(consent.url).host, method: provider.request!.method, status: attempt.status },
    });
    if (!("error" in attempt)) return { text: withoutKeys(attempt.text), usage: attempt.usage };
    last = attempt;
    const turnsToNextKey = key && keys.length > 1 && attempt.keyFault;
    if (turnsToNextKey) await count.rest(key.id);
    const wait = turnsToNextKey ? 0 : attempt.retryMs ?? Infinity;
    if (made === MOST_REQUESTS || wait > LONGEST_WAIT_MS) return failed(attempt.error);
    throw new RetryableError(attempt.error, wait);
  }, { attempts: MOST_REQUESTS, giveUp: (last) => last });
}
