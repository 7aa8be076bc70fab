// Joining a note and its conflict copy, one difference at a time.
import { encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { lineEndingOf } from "../../base/text.ts";
import { editFrontmatter, isMarkdown, type Note, parseNote } from "../notes/mod.ts";
import { bare, hunksBetween, splitLines } from "./lines.ts";
import { CLASH, hasBrokenYaml, mergeValue } from "./note.ts";
import { isSpoiledJson, withWeakerMarks } from "./sides.ts";

export type Pick = "note" | "copy" | "both";

export interface Difference {
  /** The property that differs. Absent for lines of the body. */
  property?: string;
  /** The lines just above it. */
  context: string[];
  note: string[];
  copy: string[];
}

type Chooser = (difference: Difference) => Promise<Pick> | Pick;

/** They say who wrote the text, and get the weaker side's value whatever is chosen. */
const NOT_ASKED = ["id", "created", "origin", "approved_by"];

async function joinLines(note: string, copy: string, choose: Chooser): Promise<string> {
  const [ours, theirs] = [note, copy].map((text) => splitLines(text).map(bare));
  const pieces: string[][] = [];
  let done = 0;
  for (const { start, end, from, to } of hunksBetween(ours, theirs)) {
    const difference = {
      context: ours.slice(Math.max(0, start - 2), start),
      note: ours.slice(start, end),
      copy: theirs.slice(from, to),
    };
    const pick = await choose(difference);
    pieces.push(
      ours.slice(done, start),
      pick === "copy" ? [] : difference.note,
      pick === "note" ? [] : difference.copy,
    );
    done = end;
  }
  const ending = lineEndingOf(note);
  return [...pieces.flat(), ...ours.slice(done)].join(ending) + (note.endsWith("\n") ? ending : "");
}

/** A property can hold one value, so "both" keeps the note's. Lists are joined unasked. */
async function joinProperties(note: Note, copy: Note, choose: Chooser): Promise<Record<string, unknown>> {
  const set: Record<string, unknown> = {};
  for (const [property, theirs] of Object.entries(copy.frontmatter)) {
    const ours = note.frontmatter[property];
    const merged = mergeValue(property.toLowerCase(), undefined, ours, theirs);
    if (merged !== CLASH) set[property] = merged;
    else if (!NOT_ASKED.includes(property)) {
      const [mine, yours] = [ours, theirs].map((value) => [`${property}: ${JSON.stringify(value)}`]);
      if (await choose({ property, context: [], note: mine, copy: yours }) === "copy") set[property] = theirs;
    }
  }
  return set;
}

export async function joinTexts(path: string, noteText: string, copyText: string, choose: Chooser): Promise<string> {
  const sides = isMarkdown(path) ? [noteText, copyText].map((text) => parseNote(path, text)) : [];
  if (sides.length === 0 || sides.some(hasBrokenYaml)) {
    const joined = await joinLines(noteText, copyText, choose);
    if (!isSpoiledJson(path, encode(joined))) return joined;
    const next = "Run `cabecao resolve` again and keep one of them, or join them in an editor.";
    throw new Problem("invalid_argument", `Joined so, ${path} would not be valid JSON. Both were left.`, next);
  }
  const [note, copy] = sides;
  const properties = await joinProperties(note, copy, choose);
  const body = await joinLines(note.body, copy.body, choose);
  const head = note.text.slice(0, note.bodyStart).replace(/(?<=---)$/, lineEndingOf(note.text));
  const joined = editFrontmatter(head + body, properties);
  return withWeakerMarks(parseNote(path, joined), sides) ?? joined;
}
