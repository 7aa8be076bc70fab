export type ProblemCode =
  | "already_exists"
  | "already_undone"
  | "ambiguous_patch"
  | "conflict"
  | "git_failed"
  | "human_only"
  | "internal"
  | "invalid_argument"
  | "invalid_config"
  | "invalid_note"
  | "invalid_path"
  | "invalid_rule"
  | "io_failed"
  | "locked"
  | "not_a_brain"
  | "not_found"
  | "nothing_to_undo"
  | "patch_not_found"
  | "paused"
  | "rate_limited"
  | "secret_detected"
  | "too_large"
  | "unavailable"
  | "unsafe_path"
  | "usage";

export interface ProblemJson {
  code: ProblemCode;
  message: string;
  next_step: string;
  [detail: string]: unknown;
}

/** A failure that the caller can act on: a stable code, what happened, and what to do next. */
export class Problem extends Error {
  constructor(
    readonly code: ProblemCode,
    message: string,
    readonly nextStep: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  toJSON(): ProblemJson {
    return { code: this.code, message: this.message, next_step: this.nextStep, ...this.details };
  }
}

/** The arguments are wrong whatever the brain holds. On a command line that is a mistake of usage. */
export class MalformedCall extends Problem {}

export function diskFull(): Problem {
  return new Problem("io_failed", "The disk is full. No note was lost.", "Free some space, then try again.");
}

/** What the runtime says of a path on a Windows share, which it opens only for a program with no sandbox. */
const REFUSED_SHARE = /Requires all access to "(?:[\\/]{2}(?![.?][\\/])|[\\/]{2}\?[\\/]UNC|[a-z]:)/i;

export function onNetworkShare(): Problem {
  return new Problem(
    "unsafe_path",
    "That folder is on a network share or a mapped drive, which the sandbox cannot open on Windows.",
    "Keep the brain on a local disk, and the share as its remote: `cabecao init SHARE --dir FOLDER`.",
  );
}

/** The message of anything thrown. */
export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Turns anything thrown into a Problem, so that no stack trace reaches a user or an agent. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const message = errorMessage(error);
  if (/ENOSPC|No space left|disk is full|os error (28|112|122)\b/i.test(message)) return diskFull();
  // The runtime says this when a worker is to be granted something that the launcher itself is denied.
  if (message.includes("escalate parent thread permissions")) {
    return new Problem(
      "unsafe_path",
      "cabecao never writes to the system's folders, nor connects to a cloud metadata address.",
      "Name another place.",
    );
  }
  if (REFUSED_SHARE.test(message)) return onNetworkShare();
  if (error instanceof Deno.errors.NotCapable) {
    return new Problem(
      "unsafe_path",
      `The sandbox stopped this command: ${message.replace(/, (run again|specify).*/s, "")}.`,
      "Run `cabecao sandbox` to see what each command may reach.",
    );
  }
  if (/\(os error \d+\)/.test(message)) {
    return new Problem("io_failed", message, "Check that the file or folder exists and that you may use it.");
  }
  return new Problem("internal", `Unexpected failure: ${message}`, "Run `cabecao doctor`. If it persists, report it.");
}
