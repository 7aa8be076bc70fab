// Names for notes whose path the caller leaves to us.
import { encode } from "../../base/files.ts";
import { lineEndingOf } from "../../base/text.ts";
import { type NoteType, portabilityProblem } from "../../formats/notes/mod.ts";
import { TYPE_FOLDERS } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { locate } from "../../store/brain/paths.ts";
import { isInstructionFile } from "../policy/places.ts";

const MAX_SLUG_BYTES = 80;
/** No more than this of a title, or of a first line, is looked at. */
const MAX_SLUG_INPUT_LENGTH = 300;

const LATIN_ACCENTS_APOSTROPHES_AND_INVISIBLES = /(?<=\p{sc=Latin})\p{M}+|['’]|\p{DI}/gu;

function clipToBytes(text: string, maxBytes: number): string {
  const characters = [...text];
  while (encode(characters.join("")).length > maxBytes) characters.pop();
  return characters.join("");
}

/** Keeps letters of any script, and drops accents from Latin ones. */
export function slugOf(title: string): string {
  const decomposed = title.slice(0, MAX_SLUG_INPUT_LENGTH).normalize("NFKD");
  const plain = decomposed.replace(LATIN_ACCENTS_APOSTROPHES_AND_INVISIBLES, "").normalize().toLowerCase();
  const hyphenated = plain.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  const slug = clipToBytes(hyphenated, MAX_SLUG_BYTES).replace(/^[-\p{M}]+|-+$/gu, "") || "note";
  const isReserved = portabilityProblem(`${slug}.md`) || isInstructionFile(`${slug}.md`);
  return isReserved ? `${slug}-note` : slug;
}

/** `stem.md` for 1, `stem-2.md` for 2, and so on. */
export function numberedPath(stem: string, number: number): string {
  return number > 1 ? `${stem}-${number}.md` : `${stem}.md`;
}

/** A numbered path that is not taken, spelled with the folders that the disk already has. */
export function freePath({ root }: Brain, stem: string): string {
  // Doubling, then bisecting, keeps a title that was used a thousand times from costing a thousand look-ups.
  let taken = 0;
  let free = 1;
  let found = locate(root, numberedPath(stem, free));
  while (found.kind !== "missing") {
    taken = free;
    free *= 2;
    found = locate(root, numberedPath(stem, free));
  }
  while (free - taken > 1) {
    const middle = Math.floor((taken + free) / 2);
    const probe = locate(root, numberedPath(stem, middle));
    if (probe.kind === "missing") {
      free = middle;
      found = probe;
    } else {
      taken = middle;
    }
  }
  return found.path;
}

export function pathFor(brain: Brain, type: NoteType, title: string): string {
  const today = brain.today();
  const [year, month] = today.split("-");
  const folder = type === "episode" ? `${TYPE_FOLDERS[type]}/${year}/${month}` : TYPE_FOLDERS[type];
  const isDated = type === "episode" || type === "handoff";
  const name = isDated ? `${today}-${slugOf(title)}` : slugOf(title);
  return freePath(brain, `${folder}/${name}`);
}

export function asBody(content: string): string {
  const trimmed = content.replace(/^\s*\n/, "").trimEnd();
  return trimmed + lineEndingOf(content.trimStart());
}
