import * as z from "zod";
import { editPlan, forgedFrontmatter, noteToEdit, renderEdit } from "../change/edit/editing.ts";
import { withFreshTitle } from "../change/edit/titles.ts";
import { contentHash, notePath } from "../formats/notes/fields.ts";
import { patchText, splitFrontmatter, startsWithFrontmatter } from "../formats/notes/mod.ts";
import { writeOperation } from "./runner/define.ts";

/** A patch may edit the frontmatter, but neither add a block or a byte order mark, nor take one away. */
function keepsFraming(oldText: string, newText: string): boolean {
  const before = splitFrontmatter(oldText);
  const after = splitFrontmatter(newText);
  if (before.bom !== after.bom) return false;
  if (before.format !== after.format) return false;
  const oldBody = oldText.slice(before.bodyStart);
  const newBody = newText.slice(after.bodyStart);
  return startsWithFrontmatter(oldBody) === startsWithFrontmatter(newBody);
}

export default writeOperation({
  name: "patch_page",
  command: "patch",
  summary: "Replace one exact piece of text in a note.",
  effect: "write",
  destructive: true,
  input: z.object({
    path: notePath,
    old: z.string().describe("Literal text that occurs once"),
    new: z.string().describe("What replaces it"),
    content_hash: contentHash.optional(),
  }),
  positional: ["path", "old", "new"],
  examples: [
    'cabecao patch wiki/concepts/tea.md "75 °C" "80 °C"',
    'cabecao patch todo.md "- [ ] Descale" "- [x] Descale"',
  ],
  async plan(input, { brain }) {
    const file = await noteToEdit(brain, input.path, input.content_hash);
    const text = patchText(file.note.text, input.old, input.new);
    if (!keepsFraming(file.note.text, text)) throw forgedFrontmatter();
    return editPlan(file, withFreshTitle(file.note, text));
  },
  render: renderEdit,
});
