// Whether a note is private by any of the ways that people write it, and the names that then must not leave.
import { baseName, decodeNote, type Note, parseNote, propertyOf, stringsOf } from "./mod.ts";

/** Frontmatter that is misplaced or is TOML, Dataview's `private:: true`, and Logseq's `tags:: private`. */
const PRIVATE_LINE =
  /(?:^[ \t]{0,9}["']?private["']?[ \t]{0,9}[:=]|\bprivate::)[ \t]{0,9}["']?(?:true|yes|on|1)\b|^[ \t-]{0,9}tags::(?:.{0,500}[ ,[])?private(?![\w-])/im;
const STRAY_FRONTMATTER = /^\s*---[ \t]*[\r\n]+[ \t]*["']?[\w-]+["']?[ \t]*:/;
const FENCE = /^[ \t]{0,9}(?:```|~~~)/m;
const NAME_PROPERTY = /^(?:title|alias(?:es)?)[ \t]*[:=]:?(.*(?:\r?\n[ \t]*- .*)*)/gim;
/** Where frontmatter that could not be read is looked for. */
const HEAD_LENGTH = 4_000;

export function hasUnreadableFrontmatter({ problems, body, text }: Note): boolean {
  if (problems.some(({ kind }) => kind === "syntax")) return true;
  // The one character of difference is a BOM.
  const hasNoFrontmatter = body.length + 1 >= text.length;
  return hasNoFrontmatter && STRAY_FRONTMATTER.test(body);
}

/** `"private": true` in a code sample counts here: it holds a note's text back, though not its name. */
export function hasPrivateLine({ body }: Note): boolean {
  return PRIVATE_LINE.test(body);
}

export function isPrivate(note: Note): boolean {
  if (note.private) return true;
  if (hasUnreadableFrontmatter(note) && /\bprivate\b/i.test(note.text.slice(0, HEAD_LENGTH))) return true;
  // Between the fences, prose and code take turns.
  return note.body.split(FENCE).some((part, at) => at % 2 === 0 && PRIVATE_LINE.test(part));
}

/** Every name that the note goes by, in forms that nothing else reads too. */
export function allNamesOf({ path, title, frontmatter, text }: Note): string[] {
  const aliases = ["alias", "aliases"].flatMap((key) => stringsOf(propertyOf(frontmatter, key)));
  const unparsed = Object.keys(frontmatter).length === 0 ? text.slice(0, HEAD_LENGTH) : "";
  const unparsedValues = [...unparsed.matchAll(NAME_PROPERTY)].map(([, value]) => value);
  // One value may be a list, with commas between its names.
  const listed = [...aliases, ...unparsedValues].flatMap((value) => [value, ...value.split(/[,\n]/)]);
  return [...new Set([baseName(path), title, ...listed])];
}

/** The file as a note, however it was saved, only to tell whether it is private. Text that is not UTF-8 has losses. */
export function parseLeniently(path: string, bytes: Uint8Array): Note {
  // UTF-16 has a zero byte beside each plain letter, with or without its BOM.
  const zeroAt = bytes.subarray(0, 4).indexOf(0);
  const isUtf16 = zeroAt >= 0;
  const utf16 = zeroAt % 2 === 0 ? "utf-16be" : "utf-16le";
  const text = isUtf16 ? new TextDecoder(utf16).decode(bytes) : decodeNote(bytes) ?? new TextDecoder().decode(bytes);
  return parseNote(path, text.replace(/\r(?!\n)/g, "\n"));
}
