import * as z from "zod";
import { contentHash } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { Problem } from "../base/problem.ts";
import { plural } from "../base/style.ts";
import { clipToTokens, estimateTokens, takeWithin } from "../base/tokens.ts";
import { notePath } from "../formats/notes/fields.ts";
import { findSection, type Note, validityOn } from "../formats/notes/mod.ts";
import type { Brain } from "../store/brain/brain.ts";
import { findPaths, loadNote } from "../store/brain/find_note.ts";
import { type NoteIndex, type NoteSummary, summarize } from "../store/index/mod.ts";
import { operation } from "./runner/define.ts";
import { renderMarks } from "./shared/render.ts";

const LIST_TOKENS = 700;

/** Instruction and control files are readable but have no row in the index. */
function summaryOf(note: Note, index: NoteIndex, brain: Brain): NoteSummary {
  const row = index.note(note.path);
  if (row?.path === note.path) return summarize(row, brain.today());
  const { id = null, path, type = null, title, scope = null, trust, origin, editedBy = null } = note;
  return {
    id,
    path,
    type,
    title,
    scope,
    validity: validityOn(note, brain.today()),
    trust,
    origin,
    edited_by: editedBy,
  };
}

function outgoingLinks(note: Note, index: NoteIndex): { target: string; path: string | null; broken: boolean }[] {
  const distinct = new Map(
    note.links.filter(({ target }) => target !== "").map((link) => [link.syntax + link.target, link]),
  );
  return [...distinct.values()].map((link) => {
    const path = index.resolve(link, note.path) ?? null;
    return { target: link.target, path, broken: path === null };
  });
}

export default operation({
  name: "read",
  summary: "Read a note, with its links, backlinks and the content_hash that edits need.",
  effect: "read",
  input: z.object({
    path: notePath.optional().describe("A path, name or title"),
    id: z.string().optional(),
    section: z.string().optional().describe("Only this heading"),
    offset: z.int().min(0).optional().describe("A next_offset, to read on"),
  }).refine(({ path, id }) => path ?? id, "Give a path or an id."),
  positional: ["path"],
  examples: ["cabecao read wiki/concepts/tea.md", 'cabecao read tea --section "Steeping"'],
  async run({ path: reference, id, section, offset = 0 }, { brain, caller }) {
    const [path, ...others] = await findPaths(brain, reference ?? id!);
    const { note, bytes } = loadNote(brain, path);
    if (bytes.includes(0)) throw new Problem("invalid_note", `${path} is not text.`, "Open it with another program.");
    const index = await brain.index();
    const heading = section === undefined ? undefined : findSection(note, section);
    const whole = heading ? note.text.slice(heading.start, heading.end) : note.body;
    const links = outgoingLinks(note, index);
    const backlinks = index.backlinks(path, 60);
    const around = {
      content_hash: await contentHash(bytes),
      frontmatter: Object.fromEntries(takeWithin(Object.entries(note.frontmatter), 2 * LIST_TOKENS)),
      headings: takeWithin(note.headings.map(({ level, text, line }) => ({ level, text, line })), LIST_TOKENS),
      outgoing_links: takeWithin(links, 2 * LIST_TOKENS),
      backlinks: takeWithin(backlinks.links, LIST_TOKENS),
      totals: {
        characters: whole.length,
        headings: note.headings.length,
        outgoing_links: links.length,
        backlinks: backlinks.total,
      },
      problems: note.problems.slice(0, 3).map(({ line, message }) => `line ${line}: ${message}`),
      candidates: others.slice(0, 10),
    };
    const summary = summaryOf(note, index, brain);
    // The user's terminal has no context window to protect.
    const budget = caller.kind === "user" ? Infinity : LIMITS.replyTokens - estimateTokens([around, summary]);
    const content = clipToTokens(whole.slice(offset), Math.max(budget, 500));
    const more = offset + content.length < whole.length;
    const listsCut = around.backlinks.length < backlinks.total || around.outgoing_links.length < links.length ||
      around.headings.length < note.headings.length ||
      Object.keys(around.frontmatter).length < Object.keys(note.frontmatter).length;
    return {
      note: { ...summary, content },
      ...around,
      truncated: more || listsCut,
      next_offset: more ? offset + content.length : undefined,
      next_step: more
        ? "Read on with offset set to next_offset."
        : listsCut
        ? "`graph` pages through the links."
        : undefined,
    };
  },
  render: ({ note, totals, next_offset, candidates, problems, backlinks }, style) =>
    [
      `${style.bold(note.title)}  ${style.dim(note.path)}  ${renderMarks(note, style)}`,
      ...problems.map((problem) => style.yellow(`Frontmatter, ${problem}`)),
      "",
      note.content.replace(/^\s*\n/, "").trimEnd(),
      ...totals.backlinks > 0
        ? [
          "",
          style.dim(
            `${plural(totals.backlinks, "backlink")}: ${
              [...new Set(backlinks.map(({ path }) => path))].slice(0, 5).join(", ")
            }`,
          ),
        ]
        : [],
      ...candidates.length > 0 ? [style.dim(`Also by that name: ${candidates.join(", ")}`)] : [],
      ...next_offset ? [style.dim(`More with --offset ${next_offset}`)] : [],
    ].join("\n"),
});
