// An agent's first edit adds provenance to a note. Undoing that edit leaves the provenance while later edits remain, so
// it must go when the last of them is undone.
import { sameBytes } from "../../base/files.ts";
import { hasBrokenYaml, sameValue } from "../../formats/merge/note.ts";
import type { Frontmatter, Note } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Entry, History } from "../../store/history/history.ts";
import type { Change } from "../plan.ts";
import { isProvenanceKey } from "../write/provenance_fields.ts";
import { noteIn } from "../write/revision.ts";
import { checkedOutBlob } from "./revert.ts";

const MAX_STEPS_BACK = 200;

/** A file's latest commits, which all cancel out once the present undo is made. */
interface CancelledRun {
  blobBefore: string;
  blobAfter: string;
}

/** Undefined unless the run holds an earlier undo too. */
function cancelledRun(history: History, path: string, undoing: Entry[]): CancelledRun | undefined {
  const steps = history.changesTo(path).take(MAX_STEPS_BACK).toArray();
  const opsOnFile = new Set(steps.map(({ entry }) => entry.op));
  // Going back in time, these are the operations that are known to be undone but have not been met yet.
  const awaited = new Set(undoing.map(({ op }) => op).filter((op) => opsOnFile.has(op)));
  let blobBefore: string | undefined;
  let metUndo = false;
  for (const { entry, change } of steps) {
    if (awaited.has(entry.op)) {
      awaited.delete(entry.op);
    } else if (entry.reverts.length > 0) {
      for (const op of entry.reverts) if (opsOnFile.has(op)) awaited.add(op);
      metUndo = true;
    } else {
      break;
    }
    if (awaited.size === 0 && metUndo) blobBefore = change.before;
  }
  const blobAfter = steps[0]?.change.after;
  return blobBefore && blobAfter ? { blobBefore, blobAfter } : undefined;
}

function otherFields({ frontmatter }: Note): Frontmatter {
  return Object.fromEntries(Object.entries(frontmatter).filter(([key]) => !isProvenanceKey(key)));
}

function differOnlyInProvenance(one: Note | undefined, other: Note | undefined): boolean {
  if (!one || !other || hasBrokenYaml(one) || hasBrokenYaml(other)) return false;
  return one.body === other.body && sameValue(otherFields(one), otherFields(other));
}

async function restoreEarlierVersion(brain: Brain, change: Change, run: CancelledRun): Promise<Change> {
  const { path, before, after } = change;
  const [earlier, committed] = await Promise.all([
    checkedOutBlob(brain, run.blobBefore, path),
    checkedOutBlob(brain, run.blobAfter, path),
  ]);
  const restores = sameBytes(before, committed) && differOnlyInProvenance(noteIn(path, after), noteIn(path, earlier));
  return restores ? { ...change, after: earlier } : change;
}

/** Where every edit since some earlier version is now undone, in whatever order, the note is that version again. */
export async function withoutStaleProvenance(
  brain: Brain,
  history: History,
  undoing: Entry[],
  changes: Change[],
): Promise<Change[]> {
  if (undoing.some(({ reverts }) => reverts.length > 0)) return changes;
  const result: Change[] = [];
  for (const change of changes) {
    const run = change.before && change.after ? cancelledRun(history, change.path, undoing) : undefined;
    result.push(run ? await restoreEarlierVersion(brain, change, run) : change);
  }
  return result;
}
