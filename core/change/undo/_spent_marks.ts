// An agent's first edit marks a note, and undoing it leaves the marks while later edits stand. They go with the last.
import { sameBytes } from "../../base/files.ts";
import { hasBrokenYaml, sameValue } from "../../formats/merge/note.ts";
import type { Frontmatter, Note } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Entry, History } from "../../store/history/history.ts";
import type { Change } from "../plan.ts";
import { noteIn } from "../write/revision.ts";
import { PROVENANCE_KEYS } from "../write/write.ts";

const MOST_STEPS_BACK = 200;

/** The file's last blob, and its blob before the changes that now all cancel out, if they are more than `undoing`. */
function cancelledRun(history: History, path: string, undoing: Entry[]): [last: string, first: string] | undefined {
  const steps = [...history.changesTo(path).take(MOST_STEPS_BACK)];
  const touching = new Set(steps.map(({ entry }) => entry.op));
  const owed = new Set(undoing.map(({ op }) => op).filter((op) => touching.has(op)));
  let [first, seenUndo]: [string | undefined, boolean] = [undefined, false];
  for (const { entry, change } of steps) {
    if (!owed.delete(entry.op)) {
      if (entry.reverts.length === 0) break;
      for (const op of entry.reverts) if (touching.has(op)) owed.add(op);
      seenUndo = true;
    }
    if (owed.size === 0 && seenUndo) first = change.before;
  }
  const last = steps[0]?.change.after;
  return first && last ? [last, first] : undefined;
}

function differOnlyInMarks(one: Note | undefined, other: Note | undefined): boolean {
  if (!one || !other || hasBrokenYaml(one) || hasBrokenYaml(other) || one.body !== other.body) return false;
  const rest = ({ frontmatter }: Note): Frontmatter =>
    Object.fromEntries(Object.entries(frontmatter).filter(([key]) => !PROVENANCE_KEYS.includes(key.toLowerCase())));
  return sameValue(rest(one), rest(other));
}

/** Where every edit since some earlier version is now undone, in whatever order, the note is that version again. */
export async function withoutSpentMarks(
  { git }: Brain,
  history: History,
  undoing: Entry[],
  changes: Change[],
): Promise<Change[]> {
  if (undoing.some(({ reverts }) => reverts.length > 0)) return changes;
  const result: Change[] = [];
  for (const change of changes) {
    const { path, before, after } = change;
    const blobs = before && after && cancelledRun(history, path, undoing) || [];
    const [last, first] = await Promise.all(
      blobs.map((blob) => git.bytes(["cat-file", "--filters", `--path=${path}`, blob])),
    );
    const restores = first && sameBytes(before, last) && differOnlyInMarks(noteIn(path, after), noteIn(path, first));
    result.push(restores ? { ...change, after: first } : change);
  }
  return result;
}
