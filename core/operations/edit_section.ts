import * as z from "zod";
import { editPlan, noteToEdit, renderEdit, requireHash, requireSameFrontmatter } from "../change/edit/editing.ts";
import { contentHash, notePath } from "../formats/notes/fields.ts";
import { editSection } from "../formats/notes/mod.ts";
import { writeOperation } from "./runner/define.ts";

export default writeOperation({
  name: "edit_section",
  summary: "Replace, append to or prepend to the text under one heading.",
  effect: "write",
  destructive: true,
  input: z.object({
    path: notePath,
    section: z.string().describe("The heading, or Parent#Child"),
    content: z.string(),
    mode: z.enum(["replace", "append", "prepend"]).default("append"),
    content_hash: contentHash.optional().describe("From read; replace needs it"),
  }),
  positional: ["path", "section", "content"],
  content: "content",
  examples: ['cabecao edit_section wiki/concepts/tea.md Steeping "Warm the pot first." --mode prepend'],
  async plan({ path, section, content, mode, content_hash }, { brain }) {
    const file = await noteToEdit(brain, path, content_hash);
    if (mode === "replace") requireHash(content_hash, "Replacing a section");
    const text = editSection(file.note, section, mode, content);
    requireSameFrontmatter(file.note, text);
    return editPlan(file, text);
  },
  render: renderEdit,
});
