import * as z from "zod";
import { Problem } from "../base/problem.ts";
import { freePath, slugOf } from "../change/edit/new_note.ts";
import { relocation } from "../change/plan.ts";
import { notePath } from "../formats/notes/fields.ts";
import { baseName, isMarkdown, portabilityProblem } from "../formats/notes/mod.ts";
import { ARCHIVE, isInFolder } from "../formats/paths/layout.ts";
import type { Brain } from "../store/brain/brain.ts";
import { requireOnePath } from "../store/brain/find_note.ts";
import { locate } from "../store/brain/paths.ts";
import { writeOperation } from "./runner/define.ts";

/** A free path in the archive that mirrors the note's own. */
function archivePathFor(brain: Brain, path: string): string {
  const names = path.replace(/^memory\//i, "").split("/");
  // The user's file may have a name that no new file can take.
  const portableNames = names.map((name) => portabilityProblem(name) ? slugOf(baseName(name)) : name);
  const wanted = locate(brain.root, `${ARCHIVE}/${portableNames.join("/")}`).path;
  return freePath(brain, wanted.replace(/\.md$/i, ""));
}

export default writeOperation({
  name: "forget",
  summary: "Move a note to the archive, out of search and recall. Nothing is deleted.",
  effect: "write",
  destructive: true,
  input: z.object({
    id: z.string().optional().describe("The note's id or path"),
    path: notePath.optional(),
    reason: z.string().optional().describe("Why, for the history"),
  }).refine(({ id, path }) => id ?? path, "Give the note's id or path."),
  positional: ["id"],
  examples: ['cabecao forget memory/gotchas/old-router.md --reason "The router is gone"'],
  async plan({ id, path, reason }, { brain }) {
    const from = await requireOnePath(brain, id ?? path!);
    if (!isMarkdown(from)) throw new Problem("invalid_path", `${from} is not a note.`, "Name a Markdown file.");
    if (isInFolder(from, ARCHIVE)) return { changes: [], path: from, lines: [], result: { from } };
    const to = archivePathFor(brain, from);
    const file = { path: from, bytes: Deno.readFileSync(`${brain.root}/${from}`) };
    return {
      changes: relocation(file, to),
      lines: [reason ? `forget ${from}: ${reason}` : `forget ${from}`],
      elevated: [{ kind: "forget", path: from }],
      result: { from },
    };
  },
  render: ({ path, changed }, style) =>
    changed ? `Archived as ${style.bold(path ?? "")}` : `${path} is in the archive already.`,
});
