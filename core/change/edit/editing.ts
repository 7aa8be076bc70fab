// What the operations that edit one note share.
import { contentHash } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { Style } from "../../base/style.ts";
import { tags } from "../../formats/notes/fields.ts";
import { type Frontmatter, isMarkdown, type Note, parseNote, startsWithFrontmatter } from "../../formats/notes/mod.ts";
import { CONFIG_FILE, DOT_CONTROL_FILES, kindOf } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote, type NoteFile, requireOnePath } from "../../store/brain/find_note.ts";
import { edit, type Plan, type WriteReceipt } from "../plan.ts";

export function requireNotePath(path: string): void {
  if (isMarkdown(path) || DOT_CONTROL_FILES.includes(path)) return;
  throw new Problem("invalid_path", `${path} is not a Markdown file.`, "Give a path that ends in .md.");
}

/** Where a new file goes. Another Unicode form of a name is that name; another letter case is refused. */
export function newPath(brain: Brain, requested: string): { path: string; exists: boolean } {
  if (requested === CONFIG_FILE) return { path: requested, exists: true };
  const { path, kind } = brain.locate(requested);
  if (path.normalize() === requested.normalize()) return { path, exists: kind !== "missing" };
  throw new Problem(
    kind === "missing" ? "invalid_path" : "already_exists",
    `${requested} differs from ${path} only in letter case, which macOS and Windows cannot tell apart.`,
    `Use ${path}, or another name.`,
  );
}

export async function noteToEdit(brain: Brain, reference: string, hash?: string): Promise<NoteFile> {
  const path = await requireOnePath(brain, reference);
  requireNotePath(path);
  const file = loadNote(brain, path);
  if (hash !== undefined && hash !== await contentHash(file.bytes)) {
    throw new Problem(
      "conflict",
      `${path} has changed since you read it.`,
      "Read it again, and redo your edit on that.",
    );
  }
  return file;
}

export function requireHash(hash: string | undefined, what: string): void {
  if (hash !== undefined) return;
  throw new Problem(
    "invalid_argument",
    `${what} needs the note's content_hash.`,
    "Read the note, and pass its content_hash.",
  );
}

export function forgedFrontmatter(): Problem {
  return new Problem(
    "invalid_argument",
    "The content starts with a frontmatter block or a byte order mark.",
    "Send the body alone, and properties in the `frontmatter` argument or with set_properties.",
  );
}

export function requirePlainBody(content: string): void {
  if (startsWithFrontmatter(content)) throw forgedFrontmatter();
}

function frontmatterText({ text, bodyStart }: Note): string {
  return text.slice(0, bodyStart).trimEnd();
}

/** An edit of the body must not turn into frontmatter, as when a `---` line at the top gains a closing one. */
export function requireSameFrontmatter(note: Note, edited: string): void {
  if (frontmatterText(parseNote(note.path, edited)) !== frontmatterText(note)) throw forgedFrontmatter();
}

/** A list that was sent as text: a JSON array, or else its only item, which may be a wikilink. */
function listFrom(key: string, text: string): unknown {
  const startsAsArray = /^\s*\[(?!\[)/.test(text);
  if (!startsAsArray) return [text];
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Problem("invalid_argument", `${key} is not a valid list.`, "Send it as a list of strings.");
  }
}

/** Properties as Obsidian wants them: tags and aliases as lists, and tags without `#`. */
export function tidyProperties(values: Frontmatter): Frontmatter {
  const tidy = { ...values };
  for (const key of ["tags", "aliases", "sources"]) {
    const value = tidy[key];
    if (typeof value === "string") tidy[key] = listFrom(key, value);
  }
  if (!Array.isArray(tidy.tags)) return tidy;
  const parsed = tags.safeParse(tidy.tags.map((tag) => typeof tag === "number" ? String(tag) : tag));
  if (parsed.success) return { ...tidy, tags: parsed.data };
  throw new Problem(
    "invalid_argument",
    `tags: ${parsed.error.issues[0].message}.`,
    "Send them as a list of plain words.",
  );
}

/** A line of the commit's body, such as `add gotcha: Title`. */
export function commitLine(verb: string, note: Pick<Note, "path" | "type" | "title">): string {
  return `${verb} ${kindOf(note) ?? "note"}: ${note.title}`;
}

export function editPlan(file: NoteFile, text: string, verb = "edit"): Plan<object> {
  return { changes: [edit(file, text)], lines: [commitLine(verb, file.note)], result: {} };
}

export function renderEdit({ path, changed }: WriteReceipt, style: Style): string {
  return changed ? `Saved ${style.bold(path ?? "")}` : `${path} already says that.`;
}

export async function noteWithProperties(brain: Brain, reference: string): Promise<NoteFile> {
  const file = await noteToEdit(brain, reference);
  if (isMarkdown(file.path)) return file;
  throw new Problem("invalid_argument", `${file.path} has no frontmatter.`, "Use patch_page on it.");
}
