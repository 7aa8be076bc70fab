import * as z from "zod";
import { Problem } from "../base/problem.ts";
import {
  changeLine,
  editPlan,
  newPath,
  noteToEdit,
  renderEdit,
  requireHash,
  requireNotePath,
  requirePlainBody,
  requireSameHead,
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
  const implied = carriesProvenance(path, brain.config) && typeOfFolder(path);
  const values = implied && !("type" in frontmatter) ? { type: implied, ...frontmatter } : frontmatter;
  const text = Object.keys(values).length > 0 ? composeNote(values, content) : content;
  return { changes: [creation(path, text)], lines: [changeLine("add", parseNote(path, text))], result: {} };
}

/** A bare name or an id means the note that `read` gives for it, so that an append does not start a second one. */
async function noteCalled(brain: Brain, reference: string): Promise<string | undefined> {
  if (reference.includes("/") || isMarkdown(reference)) return undefined;
  return await requireOnePath(brain, reference).catch((error) => {
    if (!(error instanceof Problem && error.code === "not_found")) throw error;
    return undefined;
  });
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
    const lacksEnding = /^[^.]+$/.test(requested.slice(requested.lastIndexOf("/") + 1));
    const named = mode === "create" ? undefined : await noteCalled(brain, requested);
    const { path, exists } = newPath(brain, named ?? (lacksEnding ? `${requested}.md` : requested));
    requireNotePath(path);
    requirePlainBody(content);
    const values = tidyProperties(frontmatter);
    const hasValues = Object.keys(values).length > 0;
    if (hasValues && !isMarkdown(path)) {
      throw new Problem("invalid_argument", `${path} takes no frontmatter.`, "Send the content alone.");
    }
    if (!exists && (mode === "create" || (mode === "append" && !content_hash))) {
      return createPlan(brain, path, content, values);
    }
    if (mode === "create") {
      throw new Problem("already_exists", `${path} already exists.`, "Read it, then append, patch or overwrite.");
    }
    const file = await noteToEdit(brain, path, content_hash);
    if (mode === "overwrite") requireHash(content_hash, "Overwriting");
    const text = (mode === "append" ? appendBlock : replaceBody)(file.note.text, content);
    requireSameHead(file.note, text);
    return editPlan(
      file,
      hasValues ? editFrontmatter(text, values) : text,
      mode === "append" ? "append to" : "rewrite",
    );
  },
  render: renderEdit,
});
