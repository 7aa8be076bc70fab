// What a server that was started for one consolidation may do.
import { Problem } from "../../base/problem.ts";
import type { JobLimits } from "../../change/caller.ts";
import type { Reason } from "../../change/reasons.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { isRunning, readRecord, requireRecord } from "./record.ts";

/** Each would reach beyond the one change that the user can take back. */
const FORBIDDEN_OPERATIONS = ["sync", "undo", "handoff_save", "ingest"];

/** The reasons for which forgetting an ordinary note is elevated. Forgetting a rule or a source has further ones. */
function isForgetting(reason: Reason): boolean {
  return reason.kind === "forget" || (reason.kind === "archive" && reason.effect === "creates");
}

function refusal(message: string): Problem {
  return new Problem("human_only", message, "Leave it, and say in your report what you would have done.");
}

/** Limits a server to one consolidation. What it may do comes from the record, never from its own arguments. */
export function consolidationLimits(brain: Brain, id: string): JobLimits {
  const { unattended } = requireRecord(brain, id);
  return {
    session: id,
    admit(operation, { action, confirm_token }): void {
      if (FORBIDDEN_OPERATIONS.includes(operation)) throw refusal(`A consolidation may not use ${operation}.`);
      const isStart = !action || action === "start";
      if (operation === "consolidate" && isStart) {
        throw new Problem(
          "human_only",
          `This server belongs to the consolidation ${id}, which has started already.`,
          'Get its material with action "material", and close it with action "finish".',
        );
      }
      if (operation === "forget" && !unattended?.forget) throw refusal("The user did not allow this run to forget.");
      if (unattended && confirm_token) throw refusal("Nobody is there to confirm, so a token counts for nothing.");
    },
    requireOpen(): void {
      const isOpen = readRecord(brain, id)?.state === "open";
      // A killed run leaves its record open until the next command reverts it.
      if (isOpen && (!unattended || isRunning(brain, id))) return;
      throw refusal(`The consolidation ${id} is over, so this server takes no more writes.`);
    },
    allowsElevated(operation, reasons): boolean {
      const { forget = false, elevated = false } = unattended ?? {};
      // A move into the archive is forgetting too, so it needs both.
      const mayForget = forget && (elevated || operation === "forget");
      return reasons.every((reason) => isForgetting(reason) ? mayForget : elevated);
    },
  };
}
