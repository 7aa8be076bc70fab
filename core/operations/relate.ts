import * as z from "zod";
import { Problem } from "../base/problem.ts";
import { noteWithProperties } from "../change/edit/editing.ts";
import { requireRelation, wikilinkTo } from "../change/edit/linking.ts";
import { edit } from "../change/plan.ts";
import { notePath } from "../formats/notes/fields.ts";
import { editFrontmatter, propertyOf, stringsOf } from "../formats/notes/mod.ts";
import { requireOnePath } from "../store/brain/find_note.ts";
import { writeOperation } from "./runner/define.ts";

export default writeOperation({
  name: "relate",
  summary: "Add a typed link from one note to another.",
  effect: "write",
  destructive: false,
  idempotent: true,
  input: z.object({
    from: notePath,
    type: z.string().describe("uses, part_of, depends_on, decided_by, works_on or related_to"),
    to: notePath,
  }),
  positional: ["from", "type", "to"],
  examples: ["cabecao relate wiki/entities/shop.md uses Postgres"],
  async plan(input, { brain }) {
    const type = requireRelation(brain, input.type, ["sources", "supersedes", "superseded_by"]);
    const file = await noteWithProperties(brain, input.from);
    const to = await requireOnePath(brain, input.to);
    if (to === file.path) {
      throw new Problem("invalid_argument", "A note cannot be related to itself.", "Name two notes.");
    }
    const index = await brain.index();
    const { note } = file;
    const alreadyRelated = note.links.some((link) =>
      link.property?.toLowerCase() === type.toLowerCase() && index.resolve(link, note.path) === to
    );
    const links = [...stringsOf(propertyOf(note.frontmatter, type)), wikilinkTo(index, to)];
    return {
      changes: alreadyRelated ? [] : [edit(file, editFrontmatter(note.text, { [type]: links }))],
      path: file.path,
      lines: [`relate ${file.path} ${type} ${to}`],
      mentions: [to],
      result: { type, to },
    };
  },
  render: ({ path, type, to, changed }, style) =>
    `${path} ${style.bold(type)} ${to}${changed ? "" : " (it was there already)"}`,
});
