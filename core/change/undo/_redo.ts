import { encode } from "../../base/files.ts";
import { readBlobs } from "../../base/git/objects.ts";
import { hasBrokenYaml } from "../../formats/merge/note.ts";
import type { Note } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Entry, History } from "../../store/history/history.ts";
import type { Change } from "../plan.ts";
import { noteIn } from "../write/revision.ts";
import { approvalKeysIn, lowerTrust, setMarks } from "../write/write.ts";

/** The note with whatever marks `earlier` had against it, on top of its own. */
function markedLike(note: Note, earlier: Note): string {
  const influences = [...new Set([...note.influencedBy, ...earlier.influencedBy])];
  const trust = lowerTrust(note.trust, earlier.trust);
  const marks = {
    ...earlier.editedBy && !note.editedBy && { edited_by: earlier.editedBy },
    ...trust !== note.trust && { trust },
    ...influences.length > note.influencedBy.length && { influenced_by: influences },
    ...earlier.approvedBy === "policy" && { approved_by: "policy" },
  };
  return setMarks(note, marks, approvalKeysIn(earlier).length > 0 ? [] : approvalKeysIn(note));
}

/**
 * Undoing an undo brings text back. Its marks may have come with an earlier edit that has been undone since, so they
 * are taken from the note as it was when it last held that text.
 */
export async function withMarksOfRedoneText(
  { git }: Brain,
  history: History,
  entries: Entry[],
  changes: Change[],
): Promise<Change[]> {
  const held = new Map(
    entries.filter(({ reverts }) => reverts.length > 0).flatMap((entry) =>
      history.changesOf(entry).flatMap(({ path, before }) =>
        before ? [[history.pathNow(path, entry), before] as const] : []
      )
    ),
  );
  if (held.size === 0) return changes;
  const blobs = await readBlobs(git, [...held.values()]);
  return changes.map((change) => {
    const [note, earlier] = [change.after, blobs.get(held.get(change.path) ?? "")].map((bytes) =>
      noteIn(change.path, bytes)
    );
    const byAgent = earlier?.editedBy || earlier?.origin.startsWith("agent");
    if (!note || !earlier || !byAgent || hasBrokenYaml(note)) return change;
    return { ...change, after: encode(markedLike(note, earlier)) };
  });
}
