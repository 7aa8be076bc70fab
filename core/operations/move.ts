import * as z from "zod";
import { encode } from "../base/files.ts";
import { Problem } from "../base/problem.ts";
import { plural } from "../base/style.ts";
import { repointedCanvases } from "../change/edit/canvas.ts";
import { newPath } from "../change/edit/editing.ts";
import { relinkedText, relinkOtherNotes } from "../change/edit/relink.ts";
import { relocation } from "../change/plan.ts";
import { noteIn } from "../change/write/revision.ts";
import { notePath } from "../formats/notes/fields.ts";
import { isInFolder, RAW } from "../formats/paths/layout.ts";
import type { Brain } from "../store/brain/brain.ts";
import { requireOnePath } from "../store/brain/find_note.ts";
import { locate } from "../store/brain/paths.ts";
import { writeOperation } from "./runner/define.ts";

const MAX_LISTED = 20;

function extensionOf(path: string): string {
  return path.match(/\.[^./]+$/)?.[0].toLowerCase() ?? "";
}

/** The new path. As with `mv`, the caller may name a folder; it may also leave out the extension. */
function destination(brain: Brain, from: string, requested: string): string {
  const withoutSlash = requested.replace(/(?<=.)\/$/, "");
  const isFolder = withoutSlash !== requested || locate(brain.root, withoutSlash).kind === "folder";
  let wanted = isFolder ? `${withoutSlash}/${from.split("/").pop()}` : requested;
  if (extensionOf(wanted) === "" && !wanted.startsWith(".")) wanted += extensionOf(from);

  const { path, exists } = newPath(brain, wanted);
  if (exists) throw new Problem("already_exists", `${path} already exists.`, "Choose another name.");
  if (extensionOf(path) === extensionOf(from) && !from.startsWith(".")) return path;
  throw new Problem("invalid_path", "A move cannot change a file's kind.", `End the new name in ${extensionOf(from)}.`);
}

export default writeOperation({
  name: "move",
  summary: "Rename or move a note, and rewrite every link to it.",
  effect: "write",
  destructive: true,
  input: z.object({ from: notePath, to: notePath }),
  positional: ["from", "to"],
  examples: [
    "cabecao move wiki/concepts/tea.md wiki/concepts/green-tea.md",
    "cabecao move inbox/idea.md wiki/concepts/",
  ],
  async plan(input, { brain }) {
    const from = await requireOnePath(brain, input.from);
    const to = destination(brain, from, input.to);
    const index = await brain.index();
    const bytes = Deno.readFileSync(`${brain.root}/${from}`);
    const { changes: relinked, notRelinked, warnings } = await relinkOtherNotes(brain, index, from, to);
    const rewrites = [...relinked, ...await repointedCanvases(brain, from, to)];
    // What lies in raw/ is kept as it came, links included.
    const note = isInFolder(from, RAW) ? undefined : noteIn(from, bytes);
    const movedBytes = note ? encode(relinkedText(note, index, from, to)) : bytes;
    return {
      changes: [...relocation({ path: from, bytes }, to, movedBytes), ...rewrites],
      lines: [`move ${from} to ${to}`, ...rewrites.map(({ path }) => `relink ${path}`)],
      warnings,
      result: {
        from,
        to,
        notes_relinked: rewrites.length,
        not_relinked: notRelinked.slice(0, MAX_LISTED),
        not_relinked_total: notRelinked.length,
      },
    };
  },
  render({ from, to, notes_relinked, not_relinked, not_relinked_total }, style): string {
    const lines = [`Moved ${from} to ${style.bold(to)}, and mended links in ${plural(notes_relinked, "note")}.`];
    if (not_relinked_total > 0) lines.push(`Links are left for you to mend in ${plural(not_relinked_total, "note")}:`);
    for (const path of not_relinked) lines.push(`  ${path}`);
    return lines.join("\n");
  },
});
