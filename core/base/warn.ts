// For a failure that must not stop the work in hand, and has no reply to go into. Core never prints, so whoever runs
// it listens here: the command line and the servers write each warning to stderr.
import { toProblem } from "./problem.ts";

export const warningListeners: Set<(message: string) => void> = new Set();

/** `what` says what did not happen, such as "Interrupted work could not be finished yet". */
export function warn(what: string, cause: unknown): void {
  for (const listener of warningListeners) listener(`${what}: ${toProblem(cause).message}`);
}
