// Once in a session, asks an agent that has learned something and saved nothing to save it.
import { readAudit } from "../../change/audit/log.ts";
import type { HookCall } from "./call.ts";

export const REMINDER_OPENING = "A reminder from cabecao, which comes once in a session.";
/** With no edit, so many reads and commands count as real work. */
const MIN_TOOL_USES = 10;

/** Writes through the command line, or through tools that the hooks are not told of, show in the audit log. */
function hasSaved({ brain, session }: HookCall): boolean {
  const entries = readAudit(brain, new Date(session.startedAt));
  return entries.some(({ actor, op }) => actor !== "user" && op !== undefined);
}

export function takeReminder(call: HookCall): string | undefined {
  const { session, event } = call;
  const hasWorked = session.hasEdited || session.toolUses >= MIN_TOOL_USES;
  if (session.settled || event.continued || !(hasWorked || session.corrected)) return undefined;
  session.settled = true;
  if (hasSaved(call)) return undefined;
  const cause = session.corrected ? "The user corrected you" : "You have done real work";
  return `${REMINDER_OPENING} ${cause}, and nothing is saved. If you learned something that will matter in a later ` +
    "session (a preference, a gotcha, a decision), save each with cabecao's `remember`. If work is unfinished, call " +
    "`handoff_save`. If there is nothing to save, stop without comment.";
}
