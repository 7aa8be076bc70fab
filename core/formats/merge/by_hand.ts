// Joining a note and its conflict copy, one difference at a time.
import { encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { lineEndingOf } from "../../base/text.ts";
import { editFrontmatter, isMarkdown, type Note, parseNote } from "../notes/mod.ts";
import { hunksBetween, splitLines, withoutLineEnding } from "./lines.ts";
import { CLASH, hasBrokenYaml, mergeValue } from "./note.ts";
import { withWeakerProvenance } from "./provenance.ts";
import { isBrokenJson } from "./sides.ts";

export type Choice = "note" | "copy" | "both";

export interface Difference {
  /** The property that differs. Absent for lines of the body. */
  property?: string;
  /** The lines just above it. */
  context: string[];
  note: string[];
  copy: string[];
}

type Chooser = (difference: Difference) => Promise<Choice> | Choice;

/** These say who wrote the text. The user is not asked about them: they get the weaker side's value. */
const PROVENANCE_KEYS = ["id", "created", "origin", "approved_by"];
const CONTEXT_LINES = 2;

async function joinLines(noteText: string, copyText: string, choose: Chooser): Promise<string> {
  const noteLines = splitLines(noteText).map(withoutLineEnding);
  const copyLines = splitLines(copyText).map(withoutLineEnding);
  const pieces: string[][] = [];
  let done = 0;
  for (const { baseStart, baseEnd, otherStart, otherEnd } of hunksBetween(noteLines, copyLines)) {
    const context = noteLines.slice(Math.max(0, baseStart - CONTEXT_LINES), baseStart);
    const note = noteLines.slice(baseStart, baseEnd);
    const copy = copyLines.slice(otherStart, otherEnd);
    const choice = await choose({ context, note, copy });
    pieces.push(noteLines.slice(done, baseStart));
    if (choice !== "copy") pieces.push(note);
    if (choice !== "note") pieces.push(copy);
    done = baseEnd;
  }
  pieces.push(noteLines.slice(done));
  const ending = lineEndingOf(noteText);
  return pieces.flat().join(ending) + (noteText.endsWith("\n") ? ending : "");
}

/** A property can hold one value, so "both" keeps the note's. Lists are joined without asking. */
async function joinProperties(note: Note, copy: Note, choose: Chooser): Promise<Record<string, unknown>> {
  const changes: Record<string, unknown> = {};
  for (const [property, copyValue] of Object.entries(copy.frontmatter)) {
    const noteValue = note.frontmatter[property];
    const merged = mergeValue(property.toLowerCase(), undefined, noteValue, copyValue);
    if (merged !== CLASH) {
      changes[property] = merged;
    } else if (!PROVENANCE_KEYS.includes(property)) {
      const asLines = (value: unknown): string[] => [`${property}: ${JSON.stringify(value)}`];
      const choice = await choose({ property, context: [], note: asLines(noteValue), copy: asLines(copyValue) });
      if (choice === "copy") changes[property] = copyValue;
    }
  }
  return changes;
}

async function joinNotes(note: Note, copy: Note, choose: Chooser): Promise<string> {
  const properties = await joinProperties(note, copy, choose);
  const body = await joinLines(note.body, copy.body, choose);
  // Frontmatter that closed the file has no line break after it.
  const head = note.text.slice(0, note.bodyStart).replace(/(?<=---)$/, lineEndingOf(note.text));
  const joined = editFrontmatter(head + body, properties);
  return withWeakerProvenance(parseNote(note.path, joined), [note, copy]) ?? joined;
}

export async function joinTexts(path: string, noteText: string, copyText: string, choose: Chooser): Promise<string> {
  if (isMarkdown(path)) {
    const note = parseNote(path, noteText);
    const copy = parseNote(path, copyText);
    if (!hasBrokenYaml(note) && !hasBrokenYaml(copy)) return await joinNotes(note, copy, choose);
  }
  const joined = await joinLines(noteText, copyText, choose);
  if (!isBrokenJson(path, encode(joined))) return joined;
  throw new Problem(
    "invalid_argument",
    `Joined so, ${path} would not be valid JSON. Both were left.`,
    "Run `cabecao resolve` again and keep one of them, or join them in an editor.",
  );
}
