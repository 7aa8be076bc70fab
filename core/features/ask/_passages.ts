// Turns a note into the passages that are sent, with the names of withheld notes masked.
import { type Note, parseDay } from "../../formats/notes/mod.ts";
import { isInFolder, RAW } from "../../formats/paths/layout.ts";
import type { ShownHit } from "../search/mod.ts";
import { bestSpans } from "./_excerpts.ts";
import type { PrivacyFilter } from "./_privacy_filter.ts";

export const HIDDEN_WORD = "WITHHELD";
/** How far a link or a name may reach beyond a passage that holds a part of it. */
const CONTEXT_LENGTH = 2_000;
const MAX_TITLE_LENGTH = 200;

export interface Passage {
  hit: ShownHit;
  /** The title, heading and dates, as they are sent. */
  about: string;
  /** The note's own text. */
  text: string;
  /** The same, with a NUL for each hidden character. Offsets hold. */
  masked: string;
  /** Where `text` starts in the file. */
  line: number;
  /** Whether it is outside content, whose words are joined so that they cannot pass for instructions. */
  outside: boolean;
}

/** The part of `text` from `start` to `end`, with a NUL for each character that names a withheld note. */
function mask(filter: PrivacyFilter, path: string, text: string, start = 0, end = text.length): string {
  const from = Math.max(0, start - CONTEXT_LENGTH);
  const context = text.slice(from, end + CONTEXT_LENGTH);
  const codeUnits = context.split("");
  for (const span of filter.spansToHide(context, path)) codeUnits.fill("\0", span.start, span.end);
  return codeUnits.slice(start - from, end - from).join("");
}

export function withPlaceholders(masked: string): string {
  return masked.replace(/\0+/g, `[${HIDDEN_WORD}]`);
}

/** A short text of the note's or the caller's, without the names of withheld notes. */
export function redact(filter: PrivacyFilter, path: string, text: string, maxLength = text.length): string {
  return withPlaceholders(mask(filter, path, text, 0, maxLength));
}

/** What the model needs in order to weigh a note: its dates, whether it still holds, and where it came from. */
function describeNote(note: Note, { validity }: ShownHit, outside: boolean): string {
  const written = note.created ?? parseDay(note.frontmatter.date);
  const facts: string[] = [];
  if (written) facts.push(`written ${written}`);
  if (note.validFrom) facts.push(`valid from ${note.validFrom}`);
  if (note.validUntil) facts.push(`valid until ${note.validUntil}`);
  if (validity !== "current") facts.push(validity.replaceAll("_", " "));
  if (outside) facts.push("outside content");
  return facts.join(", ");
}

/** The note's title, and the heading above `offset` when that differs. */
function titleAt(note: Note, offset: number, filter: PrivacyFilter): string {
  const heading = note.headings.findLast(({ start }) => start < offset)?.text ?? note.title;
  const parts = heading === note.title ? [note.title] : [note.title, heading];
  const redacted = parts.map((part) => redact(filter, note.path, part, MAX_TITLE_LENGTH));
  return redacted.join(" / ").replace(/\s+/g, " ");
}

export function passagesOf(note: Note, hit: ShownHit, question: string, filter: PrivacyFilter): Passage[] {
  const { path, body, bodyStart } = note;
  const outside = note.trust === "low" || note.origin.startsWith("ingest") || isInFolder(path, RAW);
  const description = describeNote(note, hit, outside);
  return bestSpans(body, question, hit.snippet).flatMap(({ start, end }) => {
    const text = body.slice(start, end);
    if (text.trim() === "") return [];
    const title = titleAt(note, bodyStart + start, filter);
    const about = description ? `${title} (${description})` : title;
    const masked = mask(filter, path, body, start, end);
    const line = note.text.slice(0, bodyStart + start).split("\n").length;
    return [{ hit, about, text, masked, line, outside }];
  });
}
