import { structuredPatch } from "diff";
import { decodeNote } from "../notes/mod.ts";

/** One file's bytes before and after. A missing side is a file that is not there. */
export interface FileChange {
  path: string;
  before?: Uint8Array;
  after?: Uint8Array;
}

function hunksOf(before: string, after: string): string[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: 2_000 });
  const signed = (sign: string, text: string): string[] =>
    text === "" ? [] : text.replace(/\n$/, "").split("\n").map((line) => sign + line);
  const whole = (): { oldStart: number; oldLines: number; newStart: number; newLines: number; lines: string[] } => {
    const [removed, added] = [signed("-", before), signed("+", after)];
    return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: removed.concat(added) };
  };
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  return (patch?.hunks ?? [whole()]).flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
}

/** A unified diff. A moved file shows as one entry, with only the lines that changed. */
export function unifiedDiff(changes: (FileChange & { movedFrom?: string })[]): string {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const sources = new Set(changes.map(({ movedFrom }) => movedFrom));
  return changes.filter(({ path, after }) => after || !sources.has(path)).map(({ path, movedFrom, after, before }) => {
    if (movedFrom) before = byPath.get(movedFrom)?.before ?? before;
    const [was, is] = [before, after].map((bytes) => bytes ? decodeNote(bytes) : "");
    return [
      `--- ${before ? `a/${movedFrom ?? path}` : "/dev/null"}`,
      `+++ ${after ? `b/${path}` : "/dev/null"}`,
      ...was === undefined || is === undefined ? ["Binary files differ"] : hunksOf(was, is),
      "",
    ].join("\n");
  }).join("");
}
