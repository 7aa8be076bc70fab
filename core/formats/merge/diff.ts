import { structuredPatch, type StructuredPatchHunk } from "diff";
import { decodeNote } from "../notes/mod.ts";

/** One file's bytes before and after. A missing side is a file that is not there. */
export interface FileChange {
  path: string;
  before?: Uint8Array;
  after?: Uint8Array;
}

type ChangeOrMove = FileChange & { movedFrom?: string };

const CONTEXT_LINES = 3;
/** Past this many edits, the diff shows the whole file as replaced. */
const MAX_EDITS = 2_000;

function prefixedLines(sign: string, text: string): string[] {
  if (text === "") return [];
  return text.replace(/\n$/, "").split("\n").map((line) => sign + line);
}

function wholeFileHunk(before: string, after: string): StructuredPatchHunk {
  const removed = prefixedLines("-", before);
  const added = prefixedLines("+", after);
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: removed.concat(added) };
}

/** An empty range is numbered by the line before it. */
function formatRange(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}

function diffLines(before: Uint8Array | undefined, after: Uint8Array | undefined): string[] {
  const oldText = before ? decodeNote(before) : "";
  const newText = after ? decodeNote(after) : "";
  if (oldText === undefined || newText === undefined) return ["Binary files differ"];
  const patch = structuredPatch("", "", oldText, newText, "", "", { context: CONTEXT_LINES, maxEditLength: MAX_EDITS });
  const hunks = patch?.hunks ?? [wholeFileHunk(oldText, newText)];
  return hunks.flatMap((hunk) => [
    `@@ -${formatRange(hunk.oldStart, hunk.oldLines)} +${formatRange(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
}

function fileDiff({ path, movedFrom, before, after }: ChangeOrMove): string {
  const oldName = before ? `a/${movedFrom ?? path}` : "/dev/null";
  const newName = after ? `b/${path}` : "/dev/null";
  return [`--- ${oldName}`, `+++ ${newName}`, ...diffLines(before, after), ""].join("\n");
}

/** A unified diff. A moved file shows as one entry, with only the lines that changed. */
export function unifiedDiff(changes: ChangeOrMove[]): string {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const movedAway = new Set(changes.map(({ movedFrom }) => movedFrom));
  let diff = "";
  for (const change of changes) {
    if (!change.after && movedAway.has(change.path)) continue;
    const source = change.movedFrom ? byPath.get(change.movedFrom) : undefined;
    diff += fileDiff({ ...change, before: source?.before ?? change.before });
  }
  return diff;
}
