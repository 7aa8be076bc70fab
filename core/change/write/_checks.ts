import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { hasBrokenYaml } from "../../formats/merge/note.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import { type Scanner, type SecretFind, secretProblem } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Caller } from "../caller.ts";
import type { Plan } from "../plan.ts";
import { checkControlFile } from "../policy/control_files.ts";
import { checkPlace } from "../policy/places.ts";
import type { Revision } from "./revision.ts";

/** Fields that hold nothing to be saved: `old` is text to remove, perhaps the very secret. */
const UNSAVED_FIELDS = ["old", "content_hash", "confirm_token"];

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Array.isArray(value) ? value.flatMap(textsIn) : Object.entries(value).flat().flatMap(textsIn);
}

/** Runs before planning, so that no error message can repeat a secret. */
export function refuseSecretsSent(scanner: Scanner, input: object, { kind }: Caller): void {
  const finds = Object.entries(input).filter(([field]) => !UNSAVED_FIELDS.includes(field)).flatMap(([field, value]) =>
    textsIn(value).flatMap((text) => scanner.scan(text, { honourAllow: kind === "user" }))
      .map((find) => ({ ...find, path: `(${field})` }))
  );
  if (finds.length > 0) throw secretProblem(finds);
}

/** The finds that the old text does not account for. */
function beyond(finds: SecretFind[], text: string, earlier: SecretFind[], earlierText: string): SecretFind[] {
  const known = Map.groupBy(earlier, ({ start, end }) => earlierText.slice(start, end));
  return finds.filter(({ start, end }) => !known.get(text.slice(start, end))?.pop());
}

/**
 * Scans the final text, where a patch and its surroundings may have formed a secret. What the file already held is not
 * this write's doing. An agent can neither add a secret under the user's allow mark, nor add a mark over a secret.
 */
function newSecrets(scanner: Scanner, { change, previous }: Revision, usersText: boolean): SecretFind[] {
  const [was, is] = [previous, change.after].map((bytes) => new TextDecoder().decode(bytes));
  const scan = (text: string, honourAllow: boolean): SecretFind[] => scanner.scan(text, { honourAllow });
  const finds = scan(is, usersText);
  if (finds.length === 0) return [];
  const added = beyond(finds, is, scan(was, usersText), was);
  if (usersText || added.length > 0) return added;
  const [flagged, wasFlagged] = [scan(is, true), scan(was, true)];
  return beyond(beyond(finds, is, flagged, is), is, beyond(scan(was, false), was, wasFlagged, was), was);
}

function checkForm({ change: { path, after, verbatim }, was, is }: Revision, caller: Caller): void {
  if (verbatim || !after) return;
  if (after.length > LIMITS.noteBytes) {
    throw new Problem("too_large", `${path} would pass ${LIMITS.noteBytes / 2 ** 20} MB.`, "Start another note.");
  }
  if (!is || !hasBrokenYaml(is)) return;
  const { message, line, pastLimit } = is.problems[0];
  if (!was || !hasBrokenYaml(was)) {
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

/** The refusals that no confirmation lifts. */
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
    checkPlace(root, config, revision.change, undoing);
    // The user may go back to git settings that they had before, whatever those were.
    const restoresOwn = undoing && caller.kind === "user" && revision.change.path !== CONFIG_FILE;
    if (!restoresOwn) checkControlFile(revision.change);
    checkForm(revision, caller);
  }
  const finds = revisions.flatMap((revision) =>
    newSecrets(scanner, revision, undoing || caller.kind === "user").map((find) => ({
      ...find,
      path: revision.change.path,
    }))
  );
  if (finds.length > 0) throw secretProblem(finds);
}
