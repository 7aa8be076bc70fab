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

/** Each reads on from "takes the user's advice in PATH out of recall". */
const RETIREMENTS = {
  removed: "by removing the note",
  retyped: "by making it another kind of note",
  held_back: "by lowering its trust, or changing it after reading outside content",
  expired: "by shortening the time for which it holds",
  narrowed: "by narrowing its scope",
  superseded: "by superseding it",
  rewritten: "in part, by dropping words of it",
};
export type Retirement = keyof typeof RETIREMENTS;

const EXPOSURES = {
  private: (path: string) => `makes ${path} no longer private, so that ask and exports may give it out`,
  private_name: (path: string) =>
    `takes a name from the private or excluded note ${path}, so that ask may send it from other notes`,
  excluded: (path: string) => `takes ${path} out of what llm_policy excludes, so that ask may send it`,
  ignored: (path: string) => `copies ${path}, which git ignores or keeps apart, into a file that sync pushes`,
  ignored_name: (path: string) => `names ${path}, which git ignores or keeps apart, in a file that sync pushes`,
  ignore_rule: (path: string) => `changes ${path} so that sync may push files that git ignores now`,
  filtered: (path: string) =>
    `takes the text of ${path} out of its git filter, so that it is no longer encrypted by it`,
  filter_missing: (path: string) => `stores ${path} unencrypted, since its git filter is not set up on this machine`,
  filter_rule: (path: string) => `changes ${path} so that files may lose their git filter, and be pushed unencrypted`,
};
export type Exposure = keyof typeof EXPOSURES;

export type Reason =
  | { kind: "exposes"; exposure: Exposure; path: string }
  | { kind: "retires_advice"; how: Retirement; path: string }
  | { kind: "revives_advice" | "unattributed"; path: string }
  | { kind: keyof typeof PLACES; effect: Effect; path: string }
  | { kind: "forget" | "high_trust"; path: string }
  | { kind: "drops_text"; path: string; characters: number }
  | { kind: "dangerous_command"; path: string; danger: string }
  | { kind: "undo_of_user"; op: string }
  | { kind: "acceptance" };

/** Reads on from "This" or "It". */
function describeReason(reason: Reason): string {
  switch (reason.kind) {
    case "exposes":
      return EXPOSURES[reason.exposure](reason.path);
    case "retires_advice":
      return `takes the user's advice in ${reason.path} out of recall ${RETIREMENTS[reason.how]}`;
    case "revives_advice":
      return `brings the user's superseded advice in ${reason.path} back into recall`;
    case "unattributed":
      return `changes what recall gives of ${reason.path}, whose broken frontmatter cannot say who did it`;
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
