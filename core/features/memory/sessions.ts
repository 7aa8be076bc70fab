// Which project each session recalled, so that its handoff stays there. It is kept on this machine alone.
import { warn } from "../../base/warn.ts";
import { hasLedger, withLedger } from "../../change/policy/ledger.ts";
import type { Brain } from "../../store/brain/brain.ts";

const KEPT_MS = 30 * 86_400_000;

export interface SessionPlace {
  scope: string;
  branch?: string;
}

export function recordSession(brain: Brain, session: string, { scope, branch }: SessionPlace): void {
  const now = brain.now().getTime();
  try {
    withLedger(brain, (ledger) => {
      ledger.exec("BEGIN IMMEDIATE");
      ledger.prepare("DELETE FROM sessions WHERE at < ?").run(now - KEPT_MS);
      ledger.prepare("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?)").run(session, scope, branch ?? null, now);
      ledger.exec("COMMIT");
    });
  } catch (error) {
    // A brain that cannot be written to can still be recalled from.
    warn("The session's project could not be recorded, so its handoff must name a scope", error);
  }
}

export function placeOfSession(brain: Brain, session: string | undefined): SessionPlace | undefined {
  if (session === undefined || !hasLedger(brain)) return undefined;
  const row = withLedger(
    brain,
    (ledger) => ledger.prepare("SELECT scope, branch FROM sessions WHERE handle = ?").get(session),
  );
  return row && { scope: String(row.scope), branch: row.branch?.toString() };
}
