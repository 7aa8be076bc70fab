// What the hooks remember between the events of one client's session.
import { hashOf } from "../../base/hash.ts";
import { withFileLock } from "../../base/lock.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { isExpired, readRecord, textOrNone, textsOf, writableFolder, writeRecord } from "./state_files.ts";

/** Clients run the hooks of parallel tool calls at once. */
const LOCK_WAIT_MS = 1_000;

export interface Session {
  startedAt: number;
  /** cabecao's own handle for it, once the start has given one. */
  handle?: string;
  /** What is in the model's context already. */
  given: string[];
  /** A compaction has dropped the start text, and the client has no event that could give it again. */
  owesStart: boolean;
  /** Clipped, and with secrets taken out. */
  request?: string;
  /** Latest first. */
  edited: string[];
  /** When the last request or edit came. */
  activeAt: number;
  stoppedAt: number;
  toolUses: number;
  hasEdited: boolean;
  corrected: boolean;
  /** The agent has saved something, or has been reminded to. */
  settled: boolean;
  ended: boolean;
}

function sessionOf(stored: Record<string, unknown>, now: Date): Session {
  return {
    startedAt: Number(stored.startedAt) || now.getTime(),
    handle: textOrNone(stored.handle),
    given: textsOf(stored.given),
    owesStart: stored.owesStart === true,
    request: textOrNone(stored.request),
    edited: textsOf(stored.edited),
    activeAt: Number(stored.activeAt) || 0,
    stoppedAt: Number(stored.stoppedAt) || 0,
    toolUses: Number(stored.toolUses) || 0,
    hasEdited: stored.hasEdited === true,
    corrected: stored.corrected === true,
    settled: stored.settled === true,
    ended: stored.ended === true,
  };
}

/** Gives the result only once the session is saved, so that nothing is said that could be said again. */
export function withSession<Result>(
  brain: Brain,
  client: string,
  id: string | undefined,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const now = brain.now();
  // With no id there is nothing to tell a second stop by, so there is no reminder either.
  if (id === undefined) return work(sessionOf({ settled: true }, now));
  const stem = `${writableFolder(brain.stateDir, "sessions")}/${client}.${hashOf(id)}`;
  const file = `${stem}.json`;
  return withFileLock(`${stem}.lock`, async () => {
    const stored = isExpired(file, now) ? undefined : readRecord(file);
    const session = sessionOf(stored ?? {}, now);
    const result = await work(session);
    writeRecord(file, session);
    return result;
  }, LOCK_WAIT_MS);
}
