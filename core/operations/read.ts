import * as z from "zod";
import { contentHash } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { Problem } from "../base/problem.ts";
import { plural } from "../base/style.ts";
import { clipToTokens, estimateTokens, takeWithin } from "../base/token_budget.ts";
import { notePath } from "../formats/notes/fields.ts";
import { findSection, type Note, validityOn } from "../formats/notes/mod.ts";
import type { Brain } from "../store/brain/brain.ts";
import { findPaths, loadNote } from "../store/brain/find_note.ts";
import { dateOf, type NoteIndex, type NoteSummary, summarize } from "../store/index/mod.ts";
import { operation } from "./runner/define.ts";
import { renderProvenance, renderValue } from "./shared/render.ts";

/** What the lists beside the content may cost: the headings and the backlinks, then the properties and the links. */
const SHORT_LIST_TOKENS = 700;
const LONG_LIST_TOKENS = 1_400;
const MIN_CONTENT_TOKENS = 500;
const MAX_BACKLINKS = 60;
const MAX_PRINTED_BACKLINKS = 5;
const MAX_PROBLEMS = 3;
const MAX_CANDIDATES = 10;
/** The properties that a note's first line at the terminal already gives. */
const SHOWN_ABOVE = ["title", "type", "origin", "edited_by"];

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
    date: dateOf({ ...note, modifiedMs: Deno.statSync(`${brain.root}/${path}`).mtime?.getTime() ?? 0 }),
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
  return [...distinct.values()].flatMap((link) => {
    const path = index.resolve(link, note.path) ?? null;
    if (link.tentative && path === null) return [];
    return [{ target: link.target, path, broken: path === null }];
  });
}

function nextStep(contentIsCut: boolean, listsAreCut: boolean): string | undefined {
  if (contentIsCut) return "Read on with offset set to next_offset.";
  if (listsAreCut) return "`graph` pages through the links.";
}

export default operation({
  name: "read",
  summary: "Read a note, with its links, backlinks and the content_hash that edits need.",
  effect: "read",
  input: z.object({
    path: notePath.optional().describe("A path, name, title or daily:today"),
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
    const backlinks = index.backlinks(path, MAX_BACKLINKS);
    const details = {
      content_hash: await contentHash(bytes),
      frontmatter: Object.fromEntries(takeWithin(Object.entries(note.frontmatter), LONG_LIST_TOKENS)),
      headings: takeWithin(note.headings.map(({ level, text, line }) => ({ level, text, line })), SHORT_LIST_TOKENS),
      outgoing_links: takeWithin(links, LONG_LIST_TOKENS),
      backlinks: takeWithin(backlinks.links, SHORT_LIST_TOKENS),
      totals: {
        characters: whole.length,
        headings: note.headings.length,
        outgoing_links: links.length,
        backlinks: backlinks.total,
      },
      problems: note.problems.slice(0, MAX_PROBLEMS).map(({ line, message }) => `line ${line}: ${message}`),
      candidates: others.slice(0, MAX_CANDIDATES),
    };
    const summary = summaryOf(note, index, brain);
    // The user's terminal has no context window to protect.
    const budget = caller.kind === "user" ? Infinity : LIMITS.replyTokens - estimateTokens([details, summary]);
    const content = clipToTokens(whole.slice(offset), Math.max(budget, MIN_CONTENT_TOKENS));
    const contentEnd = offset + content.length;
    const contentIsCut = contentEnd < whole.length;
    const listsAreCut = details.backlinks.length < backlinks.total ||
      details.outgoing_links.length < links.length ||
      details.headings.length < note.headings.length ||
      Object.keys(details.frontmatter).length < Object.keys(note.frontmatter).length;
    return {
      note: { ...summary, content },
      ...details,
      truncated: contentIsCut || listsAreCut,
      next_offset: contentIsCut ? contentEnd : undefined,
      next_step: nextStep(contentIsCut, listsAreCut),
    };
  },
  render({ note, frontmatter, totals, next_offset, candidates, problems, backlinks }, style): string {
    const lines = [`${style.bold(note.title)}  ${style.dim(note.path)}  ${renderProvenance(note, style)}`];
    for (const [key, value] of Object.entries(frontmatter)) {
      if (!SHOWN_ABOVE.includes(key)) lines.push(`${style.dim(`${key}:`)} ${renderValue(value)}`.trimEnd());
    }
    for (const problem of problems) lines.push(style.yellow(`Frontmatter, ${problem}`));
    lines.push("", note.content.replace(/^\s*\n/, "").trimEnd());
    if (totals.backlinks > 0) {
      const linkingPaths = [...new Set(backlinks.map(({ path }) => path))].slice(0, MAX_PRINTED_BACKLINKS);
      lines.push("", style.dim(`${plural(totals.backlinks, "backlink")}: ${linkingPaths.join(", ")}`));
    }
    if (candidates.length > 0) lines.push(style.dim(`Also by that name: ${candidates.join(", ")}`));
    if (next_offset) lines.push(style.dim(`More with --offset ${next_offset}`));
    return lines.join("\n");
  },
});
