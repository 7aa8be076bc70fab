// The lines that git leaves in a file when it cannot merge it.
import { decode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { isMarkdown } from "../notes/mod.ts";
import { isFence } from "./additions.ts";

/** In a note, one that starts inside a block of code is an example, and does not count. */
export function countConflicts(path: string, bytes: Uint8Array | undefined): number {
  const text = bytes && !bytes.includes(0) ? decode(bytes) : "";
  if (!text.includes("<<<<<<< ")) return 0;
  let count = 0;
  let inCode = false;
  let awaited: "start" | "middle" | "end" = "start";
  for (const line of text.split(/\r?\n/)) {
    if (awaited === "start") {
      if (isMarkdown(path) && isFence(line)) inCode = !inCode;
      if (!inCode && line.startsWith("<<<<<<< ")) awaited = "middle";
    } else if (awaited === "middle") {
      if (line === "=======") awaited = "end";
    } else if (line.startsWith(">>>>>>> ")) {
      count++;
      awaited = "start";
    }
  }
  return count;
}

export function unresolvedConflict(path: string): Problem {
  return new Problem(
    "git_failed",
    `Git left a conflict unresolved in ${path}, so nothing was changed.`,
    "Take the conflict markers out, `git add` the file, then try again. Markers that you mean to keep go in a block of code.",
  );
}
