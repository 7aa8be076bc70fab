// Why a change is elevated, that is, needs the user's confirmation. Code decides by the kind; people read the sentence.

export type Effect = "creates" | "changes" | "removes";

/** The most reasons that one reply gives. */
export const MAX_LISTED_REASONS = 20;

const PLACES = {
  rule: "a rule",
  pinned: "a pinned memory",
  instruction_file: "a file that AI clients load as instructions",
  control_file: "a control file",
  outside_source: "an outside source",
  archive: "a note in the archive",
};

export type Reason =
  | { kind: keyof typeof PLACES; effect: Effect; path: string }
  | { kind: "forget" | "high_trust"; path: string }
  | { kind: "drops_text"; path: string; characters: number }
  | { kind: "dangerous_command"; path: string; danger: string }
  | { kind: "undo_of_user"; op: string }
  | { kind: "acceptance" };

/** Reads on from "This" or "It". */
function describeReason(reason: Reason): string {
  switch (reason.kind) {
    case "forget":
      return `forgets ${reason.path}`;
    case "high_trust":
      return `saves trust: high in ${reason.path}`;
    case "drops_text":
      return `drops ${reason.characters} characters, more than half of ${reason.path}`;
    case "dangerous_command":
      return `saves a dangerous command in ${reason.path}: ${reason.danger}`;
    case "undo_of_user":
      return `undoes an operation of the user's: ${reason.op}`;
    case "acceptance":
      return "accepts an agent's note";
    default:
      return `${reason.effect} ${PLACES[reason.kind]}: ${reason.path}`;
  }
}

/** A sentence for each reason, with no repeats. */
export function describeReasons(reasons: Reason[]): string[] {
  return [...new Set(reasons.map(describeReason))];
}
