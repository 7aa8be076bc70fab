// An agent's text may set the reserved frontmatter keys to anything. These functions take that back out.
import { hasBrokenYaml, sameValue } from "../../formats/merge/note.ts";
import { editFrontmatter, type Frontmatter, type Note, parseNote, splitFrontmatter } from "../../formats/notes/mod.ts";
import type { Warning } from "../plan.ts";
import { isProvenanceKey, isReservedKey, statedTrust } from "./provenance_fields.ts";

const PROPERTY_START = /^(?=[^\s#-])/m;
const EMPTY_FRONTMATTER = /^(\ufeff?)---\r?\n---\r?\n/;

function reservedFields(note: Note | undefined): Frontmatter {
  return Object.fromEntries(Object.entries(note?.frontmatter ?? {}).filter(([key]) => isReservedKey(key)));
}

/** Frontmatter that does not parse as a whole is read a property at a time. */
function reservedFieldsOfBroken({ path, text }: Note, repaired: Frontmatter): Frontmatter {
  const fields: Frontmatter = {};
  const { format, source = "" } = splitFrontmatter(text);
  for (const property of source.split(format === "yaml" ? PROPERTY_START : /^/m)) {
    const key = property.match(format === "yaml" ? /^\w+/ : /\w+/)?.[0] ?? "";
    if (!isReservedKey(key)) continue;
    const parsed = parseNote(path, `---${format}\n${property}---\n`);
    // The fault may lie in this very property. Its repair is accepted, unless it would say who wrote the note.
    const mayRepair = hasBrokenYaml(parsed) && key in repaired && !isProvenanceKey(key);
    Object.assign(fields, mayRepair ? { [key]: repaired[key] } : reservedFields(parsed));
  }
  return fields;
}

/** The new text with the reserved keys put back as they were. */
export function withoutForgery(oldNote: Note | undefined, newNote: Note, warnings: Set<Warning>): string {
  const sent = reservedFields(newNote);
  const original = oldNote && hasBrokenYaml(oldNote) ? reservedFieldsOfBroken(oldNote, sent) : reservedFields(oldNote);
  const forged = Object.keys({ ...original, ...sent }).filter((key) => !sameValue(original[key], sent[key]));
  if (forged.length === 0) return newNote.text;

  // A valid level of trust is a request, which is judged later.
  const isTrustRequest = (key: string): boolean => key.toLowerCase() === "trust" && statedTrust(newNote) !== undefined;
  if (!forged.every(isTrustRequest)) warnings.add("provenance_ignored");
  const added = forged.filter((key) => !(key in original));
  return editFrontmatter(newNote.text, original, added);
}

function textWithoutReservedKeys(note: Note): string {
  return editFrontmatter(note.text, {}, Object.keys(reservedFields(note))).replace(EMPTY_FRONTMATTER, "$1");
}

/** With the reserved keys ignored, such an edit changes nothing, and must not mark the note as edited. */
export function changesOnlyReservedKeys(oldNote: Note, newNote: Note): boolean {
  if (oldNote.body !== newNote.body || hasBrokenYaml(oldNote)) return false;
  const requestedTrust = statedTrust(newNote);
  if (requestedTrust !== undefined && requestedTrust !== statedTrust(oldNote)) return false;
  return textWithoutReservedKeys(oldNote) === textWithoutReservedKeys(newNote);
}
