// Neither side's writer, nor whoever approved it, saw a merged note. So it gets the weaker of the two provenances.
import { editFrontmatter, type Frontmatter, type Note, TRUST_LEVELS } from "../notes/mod.ts";
import { keysHolding, keyToSet, provenanceValue } from "../notes/provenance_keys.ts";
import { hasBrokenYaml } from "./note.ts";

/** The least trusted first. */
const ORIGIN_KINDS = ["ingest", "agent", "human"];
/** The weakest first. What policy alone approved waits for review, so that is weaker than having no approval. */
const APPROVALS = ["policy", "none", "user"] as const;

function originKind({ origin }: Note): string {
  return origin.split(":")[0];
}

function approvalOf({ approvedBy }: Note): typeof APPROVALS[number] {
  if (!approvedBy) return "none";
  return approvedBy === "user" ? "user" : "policy";
}

/** The properties of `merged` that must change. An undefined value is one to remove. */
function provenanceChanges(merged: Note, sides: [Note, Note]): Frontmatter {
  const [first, second] = sides;
  const weakerBy = (rank: (side: Note) => number): Note => rank(first) <= rank(second) ? first : second;
  const changes: Frontmatter = {};

  const author = weakerBy((side) => ORIGIN_KINDS.indexOf(originKind(side)));
  if (originKind(author) !== originKind(merged)) changes.origin = author.origin;

  const { trust } = weakerBy((side) => TRUST_LEVELS.indexOf(side.trust));
  if (trust !== merged.trust) changes.trust = trust;

  const edited = sides.find(({ editedBy }) => editedBy);
  if (edited && !merged.editedBy) changes.edited_by = edited.editedBy;

  const influences = [...new Set(sides.flatMap(({ influencedBy }) => influencedBy))];
  if (influences.some((link) => !merged.influencedBy.includes(link))) changes.influenced_by = influences;

  const approved = weakerBy((side) => APPROVALS.indexOf(approvalOf(side)));
  if (approved.approvedBy !== merged.approvedBy) {
    changes.approved_by = approved.approvedBy;
    changes.approved_at = provenanceValue(approved, "approved_at");
  }
  return changes;
}

/** The text of `merged` with its provenance lowered. Undefined when that is needed and its YAML is broken. */
export function withWeakerProvenance(merged: Note, sides: [Note, Note]): string | undefined {
  const changes = Object.entries(provenanceChanges(merged, sides));
  if (changes.length === 0) return merged.text;
  if (hasBrokenYaml(merged)) return undefined;
  const set: Frontmatter = {};
  const removed: string[] = [];
  for (const [key, value] of changes) {
    if (value === undefined) removed.push(...keysHolding(merged, key));
    else set[keyToSet(merged, key)] = value;
  }
  return editFrontmatter(merged.text, set, removed);
}
