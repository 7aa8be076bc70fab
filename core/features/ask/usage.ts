// The count of requests that the caps are held to, shared by every process and every brain of this machine.
import * as z from "zod";
import { replaceFile } from "../../base/disk.ts";
import { readText } from "../../base/files.ts";
import { parseJson } from "../../base/json.ts";
import { withFileLock } from "../../base/lock.ts";
import type { Consent } from "../../formats/providers/consent.ts";
import { USAGE_FOLDER } from "./layout.ts";

const HOUR_MS = 3_600_000;
const RETENTION_MS = 7 * 24 * HOUR_MS;
const KEY_COOLDOWN_MS = 90_000;

const schema = z.object({
  requests: z.array(z.object({ at: z.number(), session: z.string().optional() })),
  /** By a key's id, when it may be used again. */
  resting: z.record(z.string(), z.number()),
});
type Count = z.output<typeof schema>;

export interface Session {
  name: string;
  /** How far back its requests count, where it has no start of its own. */
  windowMs?: number;
}

export type Refusal = "hour" | "session" | "cooldown" | "damaged";
export type Reservation = { keyId?: string } | { refusal: Refusal };

export class UsageCounter {
  readonly #file: string;

  constructor(configDir: string, private readonly now: () => number = Date.now) {
    this.#file = `${configDir}/${USAGE_FOLDER}/count.json`;
  }

  /** Undefined when the file is damaged. */
  #read(): Count | undefined {
    const text = readText(this.#file);
    return text === undefined ? { requests: [], resting: {} } : schema.safeParse(parseJson(text)).data;
  }

  #locked<Value>(work: (count?: Count) => Promise<Value>): Promise<Value> {
    return withFileLock(`${this.#file}.lock`, () => work(this.#read()));
  }

  #write(count: Count): Promise<void> {
    return replaceFile(this.#file, JSON.stringify(count), 0o600);
  }

  lastHour(): number | undefined {
    return this.#read()?.requests.filter(({ at }) => at > this.now() - HOUR_MS).length;
  }

  /** Counts one request before it is made, and picks its key. A request that then fails still counts. */
  reserve({ per_hour, per_session }: Consent, session: Session | undefined, keyIds: string[]): Promise<Reservation> {
    return this.#locked(async (count): Promise<Reservation> => {
      if (!count) return { refusal: "damaged" };
      const now = this.now();
      const within = (ms: number): Count["requests"] => count.requests.filter(({ at }) => at > now - ms);
      if (within(HOUR_MS).length >= per_hour) return { refusal: "hour" };
      if (session) {
        const recent = within(session.windowMs ?? RETENTION_MS);
        const ofSession = recent.filter((request) => request.session === session.name);
        if (ofSession.length >= per_session) return { refusal: "session" };
      }
      const keyId = keyIds.find((id) => (count.resting[id] ?? 0) <= now);
      if (keyIds.length > 0 && keyId === undefined) return { refusal: "cooldown" };
      await this.#write({ ...count, requests: [...within(RETENTION_MS), { at: now, session: session?.name }] });
      return { keyId };
    });
  }

  /** Keeps a key that failed out of use for a while. */
  startCooldown(keyId: string): Promise<void> {
    return this.#locked(async (count) => {
      if (count) await this.#write({ ...count, resting: { ...count.resting, [keyId]: this.now() + KEY_COOLDOWN_MS } });
    });
  }

  /** For `llm on`: ends every cooldown, and starts a damaged count anew. */
  renew(): Promise<void> {
    return this.#locked((count) => this.#write({ requests: count?.requests ?? [], resting: {} }));
  }
}
