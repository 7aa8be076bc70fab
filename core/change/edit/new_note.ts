// Names for notes whose path the caller leaves to us.
import { encode } from "../../base/files.ts";
import { lineEndingOf, oneLine } from "../../base/text.ts";
import { type NoteType, portabilityProblem } from "../../formats/notes/mod.ts";
import { TYPE_FOLDERS } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { locate } from "../../store/brain/paths.ts";
import { isInstructionFile } from "../policy/places.ts";

const SLUG_BYTES = 80;

/** Keeps letters of any script, and drops accents from Latin ones. */
export function slugOf(title: string): string {
  const words = title.slice(0, 300).normalize("NFKD").replace(/(?<=\p{sc=Latin})\p{M}+|['’]|\p{DI}/gu, "").normalize()
    .toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  const letters = [...words];
  while (encode(letters.join("")).length > SLUG_BYTES) letters.pop();
  const slug = letters.join("").replace(/^[-\p{M}]+|-+$/gu, "") || "note";
  return portabilityProblem(`${slug}.md`) || isInstructionFile(`${slug}.md`) ? `${slug}-note` : slug;
}

export const numbered = (stem: string, count: number): string => `${stem}${count > 1 ? `-${count}` : ""}.md`;

/** `stem.md`, or `stem-2.md` and so on, spelled with the folders that the disk already has. */
export function freePath({ root }: Brain, stem: string): string {
  // Doubling first keeps a title that was used a thousand times from costing a thousand look-ups.
  const at = (count: number): ReturnType<typeof locate> => locate(root, numbered(stem, count));
  let [taken, free] = [0, 1];
  let found = at(free);
  for (; found.kind !== "missing"; found = at(free)) [taken, free] = [free, free * 2];
  while (free - taken > 1) {
    const middle = (taken + free) >> 1;
    const probe = at(middle);
    if (probe.kind === "missing") [free, found] = [middle, probe];
    else taken = middle;
  }
  return found.path;
}

export function pathFor(brain: Brain, type: NoteType, title: string): string {
  const day = brain.today();
  const dated = type === "episode" || type === "handoff";
  const folder = TYPE_FOLDERS[type] + (type === "episode" ? `/${day.slice(0, 4)}/${day.slice(5, 7)}` : "");
  return freePath(brain, `${folder}/${dated ? `${day}-` : ""}${slugOf(title)}`);
}

/** The first sentence, without Markdown's marks, cut at a word. */
export function titleFrom(content: string): string {
  const line = content.trim().split("\n", 1)[0].slice(0, 400).replace(
    /^[#>*+\s-]*(\d{1,2}[.)]\s+|\[[ x]\]\s+)?|[*`]|\[\[|\]\]/g,
    "",
  );
  const sentence = oneLine(line.split(/(?<=[.!?])\s|(?<=[。！？])/, 1)[0]).replace(/[.:。]$/, "");
  if (sentence.length <= 70) return sentence || "Note";
  return `${sentence.slice(0, 70).replace(/\s\S*$|[\ud800-\udbff]$/, "")}…`;
}

export function asBody(content: string): string {
  return `${content.replace(/^\s*\n/, "").trimEnd()}${lineEndingOf(content.trimStart())}`;
}
