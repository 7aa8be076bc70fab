import { encode } from "../../base/files.ts";
import { readPlainBlobs } from "../../base/git/filters.ts";
import { hasBrokenYaml } from "../../formats/merge/note.ts";
import type { Frontmatter, Note } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Entry, History } from "../../store/history/history.ts";
import type { Change } from "../plan.ts";
import { approvalKeysIn, lowerTrust, withFields } from "../write/provenance_fields.ts";
import { noteIn } from "../write/revision.ts";

/** The note's text with its own provenance and that of `earlier`, taking the less trusted where they differ. */
function withCombinedProvenance(note: Note, earlier: Note): string {
  const fields: Frontmatter = {};
  if (earlier.editedBy && !note.editedBy) fields.edited_by = earlier.editedBy;
  const trust = lowerTrust(note.trust, earlier.trust);
  if (trust !== note.trust) fields.trust = trust;
  const influences = [...new Set([...note.influencedBy, ...earlier.influencedBy])];
  if (influences.length > note.influencedBy.length) fields.influenced_by = influences;
  if (earlier.approvedBy === "policy") fields.approved_by = "policy";
  const wasApproved = approvalKeysIn(earlier).length > 0;
  return withFields(note, fields, wasApproved ? [] : approvalKeysIn(note));
}

/** For the undos among `entries`: the blob that each file had before them, by its present path. */
function blobsBeforeUndos(history: History, entries: Entry[]): Map<string, string> {
  const blobs = new Map<string, string>();
  for (const entry of entries.filter(({ reverts }) => reverts.length > 0)) {
    for (const { path, before } of history.changesOf(entry)) {
      if (before) blobs.set(history.pathNow(path, entry), before);
    }
  }
  return blobs;
}

/**
 * Undoing an undo brings text back. Its provenance may have come with an earlier edit that has been undone since, so
 * that is taken from the note as it was when it last held the text.
 */
export async function withProvenanceOfRedoneText(
  { git }: Brain,
  history: History,
  entries: Entry[],
  changes: Change[],
): Promise<Change[]> {
  const blobIds = blobsBeforeUndos(history, entries);
  if (blobIds.size === 0) return changes;
  const blobs = await readPlainBlobs(git, [...blobIds].map(([path, blob]) => ({ path, blob })));
  return changes.map((change) => {
    const blobId = blobIds.get(change.path);
    if (!blobId) return change;
    const note = noteIn(change.path, change.after);
    const earlier = noteIn(change.path, blobs.get(blobId));
    if (!note || !earlier || hasBrokenYaml(note)) return change;
    const byAgent = earlier.editedBy || earlier.origin.startsWith("agent");
    return byAgent ? { ...change, after: encode(withCombinedProvenance(note, earlier)) } : change;
  });
}
