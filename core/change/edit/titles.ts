import { editFrontmatter, type Note, parseNote, propertyOf } from "../../formats/notes/mod.ts";
import { titleFrom } from "../../formats/notes/title.ts";
import { isInFolder, isMemory, MEMORY } from "../../formats/paths/layout.ts";
import { words } from "../../store/index/mod.ts";

/** The title of one of these is a name, and no statement. */
const NAMED_TYPES = ["entity", "concept", "synthesis", "source", "handoff"];

/** A new title for a note whose text changes, when its own would go on stating what the text no longer says. */
export function freshTitle(note: Note, newBody: string): string | undefined {
  const { title, body, frontmatter, managed } = note;
  const isOurs = managed || isInFolder(note.path, MEMORY);
  if (!isOurs || !isMemory(note) || propertyOf(frontmatter, "title") === undefined) return undefined;
  const fresh = titleFrom(newBody);
  if (title === titleFrom(body)) return fresh === title ? undefined : fresh;
  if (NAMED_TYPES.includes(note.type ?? "")) return undefined;
  const dropped = new Set(words(body)).difference(new Set(words(newBody)));
  return words(title).some((word) => dropped.has(word)) ? fresh : undefined;
}

/** The edited text of a note, with a fresh title if the edit left the old one stale. */
export function withFreshTitle(note: Note, edited: string): string {
  const after = parseNote(note.path, edited);
  const title = after.title === note.title && after.body !== note.body ? freshTitle(note, after.body) : undefined;
  return title ? editFrontmatter(edited, { title }) : edited;
}
