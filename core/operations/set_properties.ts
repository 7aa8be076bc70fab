import * as z from "zod";
import { editPlan, noteWithProperties, renderEdit, tidyProperties } from "../change/edit/editing.ts";
import { notePath, properties } from "../formats/notes/fields.ts";
import { editFrontmatter } from "../formats/notes/mod.ts";
import { writeOperation } from "./runner/define.ts";

export default writeOperation({
  name: "set_properties",
  summary: "Set or remove frontmatter properties, and leave the rest as it is.",
  effect: "write",
  destructive: true,
  idempotent: true,
  input: z.object({
    path: notePath,
    set: properties.optional().describe("Values by name"),
    remove: z.array(z.string()).optional().describe("Names to take out"),
  })
    .refine(({ set, remove }) => set ?? remove, "Give set or remove.")
    .refine(
      ({ set = {}, remove = [] }) => !remove.some((key) => Object.hasOwn(set, key)),
      "A name is in both set and remove.",
    ),
  positional: ["path"],
  examples: [`cabecao set_properties wiki/concepts/tea.md --set status=done --set 'tags=["drinks"]' --remove draft`],
  async plan({ path, set = {}, remove }, { brain }) {
    const file = await noteWithProperties(brain, path);
    return editPlan(file, editFrontmatter(file.note.text, tidyProperties(set), remove), "set properties of");
  },
  render: renderEdit,
});
