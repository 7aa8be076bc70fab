// The refusals that no confirmation lifts: secrets, forbidden places, oversized notes and broken frontmatter.
import { sameBytes } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { hasBrokenYaml } from "../../formats/merge/note.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import { type Scanner, type SecretFind, secretProblem } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Caller } from "../caller.ts";
import type { Change, Plan } from "../plan.ts";
import { checkControlFile } from "../policy/control_files.ts";
import { checkPlace } from "../policy/places.ts";
import type { Revision } from "./revision.ts";

/** Fields that hold nothing to be saved: `old` is text to remove, perhaps the very secret. */
const UNSAVED_FIELDS = ["old", "content_hash", "confirm_token"];

/** Every string in a value, keys included. */
function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  const parts = Array.isArray(value) ? value : Object.entries(value).flat();
  return parts.flatMap(stringsIn);
}

/** Runs before planning, so that no error message can repeat a secret. */
export function refuseSecretsSent(scanner: Scanner, input: object, caller: Caller): void {
  const honourAllow = caller.kind === "user";
  // The caller's names go into the commit and the note.
  const sent = { ...input, client: caller.client, user: caller.remoteUser };
  const savedFields = Object.entries(sent).filter(([field]) => !UNSAVED_FIELDS.includes(field));
  const finds = savedFields.flatMap(([field, value]) => {
    const inField = stringsIn(value).flatMap((text) => scanner.scan(text, { honourAllow }));
    return inField.map((find) => ({ ...find, path: `(${field})` }));
  });
  if (finds.length > 0) throw secretProblem(finds);
}

/** A text, and secrets that were found in it. */
interface Scan {
  text: string;
  finds: SecretFind[];
}

/** `scan` without the secrets that `known` has too. Each known one accounts for one occurrence. */
function subtract(scan: Scan, known: Scan): Scan {
  const unmatched = Map.groupBy(known.finds, ({ start, end }) => known.text.slice(start, end));
  const finds = scan.finds.filter(({ start, end }) => !unmatched.get(scan.text.slice(start, end))?.pop());
  return { text: scan.text, finds };
}

/**
 * Scans the final text, where a patch and its surroundings may have formed a secret. What the file already held is not
 * this write's doing. An agent can neither add a secret under the user's allow mark, nor add or remove such a mark.
 */
function newSecrets(scanner: Scanner, { change, oldBytes }: Revision, isUsersText: boolean): SecretFind[] {
  if (sameBytes(change.after, oldBytes)) return [];
  const scan = (text: string, honourAllow: boolean): Scan => ({ text, finds: scanner.scan(text, { honourAllow }) });
  const after = scan(new TextDecoder().decode(change.after), isUsersText);
  if (after.finds.length === 0) return [];
  const before = scan(new TextDecoder().decode(oldBytes), isUsersText);
  const added = subtract(after, before).finds;
  if (isUsersText || added.length > 0) return added;

  const blockedAfter = scan(after.text, true);
  const blockedBefore = scan(before.text, true);
  const unmarked = subtract(blockedAfter, blockedBefore);
  const marked = subtract(subtract(after, blockedAfter), subtract(before, blockedBefore));
  return [...unmarked.finds, ...marked.finds];
}

function checkSizeAndFrontmatter({ change, oldNote, newNote }: Revision, caller: Caller): void {
  const { path, after, verbatim } = change;
  if (verbatim || !after) return;
  if (after.length > LIMITS.noteBytes) {
    throw new Problem("too_large", `${path} would pass ${LIMITS.noteBytes / 2 ** 20} MB.`, "Start another note.");
  }
  if (!newNote || !hasBrokenYaml(newNote)) return;
  const { message, line, pastLimit } = newNote.problems[0];
  if (!oldNote || !hasBrokenYaml(oldNote)) {
    throw new Problem(
      pastLimit ? "too_large" : "invalid_argument",
      `This would leave the frontmatter of ${path} invalid (line ${line}: ${message}).`,
      "Change properties with set_properties.",
    );
  }
  if (caller.kind === "user") return;
  throw new Problem(
    "invalid_note",
    `The frontmatter of ${path} does not parse (line ${line}: ${message}), so the edit could not be attributed.`,
    "Repair the frontmatter first, with patch_page.",
  );
}

/** Provenance is added after the checks, and holds names that no check has seen in that place. */
export function refuseSecretsSaved(scanner: Scanner, revisions: Revision[], saved: Change[]): void {
  const planned = new Map(revisions.map(({ change }) => [change.path, change.after]));
  const finds = saved.flatMap((change) => {
    const oldBytes = planned.get(change.path);
    if (change.after === oldBytes) return [];
    return newSecrets(scanner, { change, oldBytes }, true).map((find) => ({ ...find, path: change.path }));
  });
  if (finds.length > 0) throw secretProblem(finds);
}

export function checkPlan(
  brain: Brain,
  caller: Caller,
  scanner: Scanner,
  plan: Plan<object>,
  revisions: Revision[],
): void {
  const { root, config } = brain;
  const undoing = plan.reverts !== undefined;
  for (const revision of revisions) {
    checkPlace(root, config, revision.change, undoing ? caller.kind : undefined);
    // The user may go back to git settings that they had before, whatever those were.
    const restoresGitSettings = undoing && caller.kind === "user" && revision.change.path !== CONFIG_FILE;
    if (!restoresGitSettings) checkControlFile(revision.change);
    checkSizeAndFrontmatter(revision, caller);
  }
  const isUsersText = undoing || caller.kind === "user";
  const finds = revisions.flatMap((revision) => {
    const { path, before, after } = revision.change;
    // A name that was made from a title may spell what the title did not.
    const inName = after && !before ? scanner.scan(path, { honourAllow: false }) : [];
    // An undone move brings back the text that the file had at its other path.
    const oldBytes = revision.oldBytes ?? (undoing ? revision.change.takenFrom?.bytes : undefined);
    return [...inName, ...newSecrets(scanner, { ...revision, oldBytes }, isUsersText)].map((find) => ({
      ...find,
      path,
    }));
  });
  if (finds.length > 0) throw secretProblem(finds);
}
