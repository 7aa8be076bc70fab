import * as z from "zod";
import { editPlan, forgedFrontmatter, noteToEdit, renderEdit } from "../change/edit/editing.ts";
import { contentHash, notePath } from "../formats/notes/fields.ts";
import { patchText, splitFrontmatter, startsWithFrontmatter } from "../formats/notes/mod.ts";
import { writeOperation } from "./runner/define.ts";

/** Whether there is a block, and whether the body starts like one. A patch may edit a block, but change neither. */
function shapeOf(text: string): string {
  const { bom, yaml, bodyStart } = splitFrontmatter(text);
  return [bom, yaml === undefined, startsWithFrontmatter(text.slice(bodyStart))].join();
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
    if (shapeOf(text) !== shapeOf(file.note.text)) throw forgedFrontmatter();
    return editPlan(file, text);
  },
  render: renderEdit,
});
