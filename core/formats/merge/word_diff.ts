import { diffLines, diffWordsWithSpace } from "diff";
import { withLineEnding } from "../../base/text.ts";

export interface DiffPart {
  text: string;
  /** `gap` stands for unchanged lines that are left out. */
  kind: "same" | "removed" | "added" | "gap";
}

/** Past this many edits, a passage shows as replaced whole. */
const MAX_EDITS = 500;
const CONTEXT_LINES = 1;

function replaced(before: string, after: string): DiffPart[] {
  const parts: DiffPart[] = [{ text: before, kind: "removed" }, { text: after, kind: "added" }];
  return parts.filter(({ text }) => text !== "");
}

/** Changed words with only a space between them read better as one change. */
function changedWords(before: string, after: string): DiffPart[] {
  const words = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS });
  if (!words) return replaced(before, after);
  const parts: DiffPart[] = [];
  let run = { before: "", after: "" };
  for (const [at, { value, added, removed }] of words.entries()) {
    const joinsChanges = value === " " && run.before + run.after !== "" && at + 1 < words.length;
    if (added || removed || joinsChanges) {
      if (!added) run.before += value;
      if (!removed) run.after += value;
      continue;
    }
    parts.push(...replaced(run.before, run.after), { text: value, kind: "same" });
    run = { before: "", after: "" };
  }
  return [...parts, ...replaced(run.before, run.after)];
}

/** Unchanged lines, of which only those next to a change are kept. */
function context(text: string, followsChange: boolean, precedesChange: boolean): DiffPart[] {
  const lines = text.split(/(?<=\n)/);
  const head = followsChange ? CONTEXT_LINES : 0;
  const tail = precedesChange ? CONTEXT_LINES : 0;
  if (lines.length <= head + tail + 1) return [{ text, kind: "same" }];
  return [
    { text: lines.slice(0, head).join(""), kind: "same" },
    { text: lines.slice(head, lines.length - tail).join(""), kind: "gap" },
    { text: lines.slice(lines.length - tail).join(""), kind: "same" },
  ];
}

/** What changed between two texts, word by word. Line endings do not count. Empty when nothing did. */
export function wordDiff(oldText: string, newText: string): DiffPart[] {
  const before = withLineEnding(oldText, "\n");
  const after = withLineEnding(newText, "\n");
  if (before === after) return [];
  const passages = diffLines(before, after, { maxEditLength: MAX_EDITS });
  if (!passages) return replaced(before, after);
  return passages.flatMap(({ value, added, removed }, at): DiffPart[] => {
    const next = passages.at(at + 1);
    if (removed) return changedWords(value, next?.added ? next.value : "");
    if (added) return passages[at - 1]?.removed ? [] : replaced("", value);
    return context(value, at > 0, next !== undefined);
  });
}
