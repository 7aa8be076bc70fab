import * as z from "zod";
import { Problem } from "../base/problem.ts";
import { warn } from "../base/warn.ts";
import {
  commitLine,
  editPlan,
  forgedFrontmatter,
  newPath,
  noteToEdit,
  renderEdit,
  requireHash,
  requireNotePath,
  requirePlainBody,
  requireSameFrontmatter,
  tidyProperties,
} from "../change/edit/editing.ts";
import { type Change, creation, type Plan } from "../change/plan.ts";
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
  splitFrontmatter,
} from "../formats/notes/mod.ts";
import { typeOfFolder } from "../formats/paths/layout.ts";
import type { Brain } from "../store/brain/brain.ts";
import { type DailyNote, dailyNote, fillTemplate } from "../store/brain/daily_note.ts";
import { fileNamed, loadNote, requireOnePath } from "../store/brain/find_note.ts";
import { writeOperation } from "./runner/define.ts";

function createPlan(brain: Brain, path: string, content: string, frontmatter: Frontmatter): Plan<object> {
  // YAML above a page's JSON would hide its properties from the site's generator.
  if (splitFrontmatter(content).format) throw forgedFrontmatter();
  const impliedType = carriesProvenance(path, brain.config) ? typeOfFolder(path) : undefined;
  const values = impliedType && !("type" in frontmatter) ? { type: impliedType, ...frontmatter } : frontmatter;
  const text = Object.keys(values).length > 0 ? composeNote(values, content) : content;
  return { changes: [creation(path, text)], lines: [commitLine("add", parseNote(path, text))], result: {} };
}

interface Template {
  /** With its variables filled in. */
  text: string;
  file: Change["takenFrom"];
}

/** What a day's note starts with. Undefined when the settings name no template that is there. */
async function templateOf(brain: Brain, daily: DailyNote): Promise<Template | undefined> {
  if (!daily.template) return undefined;
  const named = daily.template.replace(/^\/+/, "");
  const path = fileNamed(brain, named) ?? await findNamedNote(brain, named);
  if (path) {
    const { note, bytes } = loadNote(brain, path);
    return { text: fillTemplate(brain, daily, note.text), file: { path, bytes } };
  }
  warn(
    "The day's note was started without its template",
    new Problem("not_found", "The template that Obsidian's settings name is missing.", "Correct the setting."),
  );
  return undefined;
}

function createFromTemplate(path: string, template: Template, content: string, frontmatter: Frontmatter): Plan<object> {
  const withContent = appendBlock(template.text, content);
  requireSameFrontmatter(parseNote(path, template.text), withContent);
  const text = Object.keys(frontmatter).length > 0 ? editFrontmatter(withContent, frontmatter) : withContent;
  const change = { ...creation(path, text), takenFrom: template.file };
  return { changes: [change], lines: [commitLine("add", parseNote(path, text))], result: {} };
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
    path: notePath.describe("Or daily:today"),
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
    const daily = dailyNote(brain, requested);
    const named = mode === "create" ? undefined : await findNamedNote(brain, requested);
    const { path, exists } = newPath(brain, named ?? daily?.path ?? withDefaultExtension(requested));
    requireNotePath(path);
    requirePlainBody(content);
    const values = tidyProperties(frontmatter);
    const hasValues = Object.keys(values).length > 0;
    if (hasValues && !isMarkdown(path)) {
      throw new Problem("invalid_argument", `${path} takes no frontmatter.`, "Send the content alone.");
    }

    // An append may start a note, unless its hash shows that the caller expects one to be there.
    const mayCreate = mode === "create" || (mode === "append" && !content_hash);
    if (!exists && mayCreate) {
      const template = daily && await templateOf(brain, daily);
      if (template?.text) return createFromTemplate(path, template, content, values);
      return createPlan(brain, path, content, values);
    }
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
