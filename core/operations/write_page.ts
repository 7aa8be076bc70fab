import * as z from "zod";
import { Problem } from "../base/problem.ts";
import {
  commitLine,
  editPlan,
  newPath,
  noteToEdit,
  renderEdit,
  requireHash,
  requireNotePath,
  requirePlainBody,
  requireSameFrontmatter,
  tidyProperties,
} from "../change/edit/editing.ts";
import { creation, type Plan } from "../change/plan.ts";
import { carriesProvenance } from "../change/policy/places.ts";
import { contentHash, notePath, properties } from "../formats/notes/fields.ts";
import {
  appendBlock,
  composeNote,
  editFrontmatter,
  type Frontmatter,
  isMarkdown,
  parseNote,
  replaceBody,
} from "../formats/notes/mod.ts";
import { typeOfFolder } from "../formats/paths/layout.ts";
import type { Brain } from "../store/brain/brain.ts";
import { requireOnePath } from "../store/brain/find_note.ts";
import { writeOperation } from "./runner/define.ts";

function createPlan(brain: Brain, path: string, content: string, frontmatter: Frontmatter): Plan<object> {
  const impliedType = carriesProvenance(path, brain.config) ? typeOfFolder(path) : undefined;
  const values = impliedType && !("type" in frontmatter) ? { type: impliedType, ...frontmatter } : frontmatter;
  const text = Object.keys(values).length > 0 ? composeNote(values, content) : content;
  return { changes: [creation(path, text)], lines: [commitLine("add", parseNote(path, text))], result: {} };
}

/** A bare name or an id means the note that `read` gives for it, so that an append does not start a second one. */
async function findNamedNote(brain: Brain, reference: string): Promise<string | undefined> {
  if (reference.includes("/") || isMarkdown(reference)) return undefined;
  try {
    return await requireOnePath(brain, reference);
  } catch (error) {
    // No note has that name yet.
    if (error instanceof Problem && error.code === "not_found") return undefined;
    throw error;
  }
}

function withDefaultExtension(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name === "" || name.includes(".") ? path : `${path}.md`;
}

export default writeOperation({
  name: "write_page",
  command: "write",
  summary: "Create a note at a path, append to it, or overwrite its body.",
  effect: "write",
  destructive: true,
  input: z.object({
    path: notePath,
    content: z.string().describe("The body, without frontmatter"),
    mode: z.enum(["create", "overwrite", "append"]).default("create"),
    frontmatter: properties.optional().describe("Properties to set"),
    content_hash: contentHash.optional().describe("From read; overwrite needs it"),
  }),
  positional: ["path", "content"],
  content: "content",
  examples: [
    'cabecao write wiki/concepts/tea.md "Steep green tea at 75 °C." --frontmatter title=Tea',
    'echo "Oolong takes 90 °C." | cabecao write wiki/concepts/tea.md --mode append',
  ],
  async plan({ path: requested, content, mode, frontmatter = {}, content_hash }, { brain }) {
    const named = mode === "create" ? undefined : await findNamedNote(brain, requested);
    const { path, exists } = newPath(brain, named ?? withDefaultExtension(requested));
    requireNotePath(path);
    requirePlainBody(content);
    const values = tidyProperties(frontmatter);
    const hasValues = Object.keys(values).length > 0;
    if (hasValues && !isMarkdown(path)) {
      throw new Problem("invalid_argument", `${path} takes no frontmatter.`, "Send the content alone.");
    }

    // An append may start a note, unless its hash shows that the caller expects one to be there.
    const mayCreate = mode === "create" || (mode === "append" && !content_hash);
    if (!exists && mayCreate) return createPlan(brain, path, content, values);
    if (mode === "create") {
      throw new Problem("already_exists", `${path} already exists.`, "Read it, then append, patch or overwrite.");
    }

    const file = await noteToEdit(brain, path, content_hash);
    if (mode === "overwrite") requireHash(content_hash, "Overwriting");
    const text = mode === "append" ? appendBlock(file.note.text, content) : replaceBody(file.note.text, content);
    requireSameFrontmatter(file.note, text);
    const finalText = hasValues ? editFrontmatter(text, values) : text;
    return editPlan(file, finalText, mode === "append" ? "append to" : "rewrite");
  },
  render: renderEdit,
});
