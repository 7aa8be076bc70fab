import * as z from "zod";
import { nameInGit, namesInGit } from "../base/git/spelling.ts";
import { LIMITS } from "../base/limits.ts";
import { Problem } from "../base/problem.ts";
import { paintDiff } from "../base/style.ts";
import { clipToTokens, takeWithin } from "../base/token_budget.ts";
import { notePath } from "../formats/notes/fields.ts";
import { decodeNote, parseNote, type Trust } from "../formats/notes/mod.ts";
import type { Brain } from "../store/brain/brain.ts";
import { findPaths } from "../store/brain/find_note.ts";
import type { Entry, History, LoggedChange } from "../store/history/history.ts";
import { diffOf, type EntrySummary, readVersions, summarizeEntry } from "../store/history/summary.ts";
import { operation } from "./runner/define.ts";
import { renderEntries } from "./shared/render.ts";

const MAX_ENTRIES = 200;
const MAX_PATHS_PER_ENTRY = 5;
/** For each of a revision's text and diff, which share a reply. */
const MAX_PART_TOKENS = LIMITS.replyTokens / 2 - 300;

export interface HistoryResult {
  path: string | null;
  entries: (EntrySummary & { paths: string[] })[];
  truncated: boolean;
  next_offset?: number;
  /** With `revision`: the note as that commit left it. */
  text?: string;
  diff?: string;
  origin?: string;
  trust?: Trust;
  edited_by?: string | null;
}

/** A note that is gone still has a history under its last path. */
async function pathInHistory(brain: Brain, history: History, reference: string): Promise<string> {
  const candidates = [reference, `${reference}.md`].map((name) => brain.locate(name).path);
  const names = await namesInGit(brain.git, candidates);
  const committed = candidates.map((path) => names.get(path) ?? path).find((path) =>
    !history.changesTo(path).next().done
  );
  if (committed !== undefined) return committed;
  const [found] = await findPaths(brain, reference);
  return await nameInGit(brain.git, found);
}

/** What the entry did to the note. If it left the note alone, an empty change on the text that the note had then. */
function changeAsOf(history: History, path: string, entry: Entry): LoggedChange {
  const own = history.changesTo(path).find((step) => step.entry.seq === entry.seq);
  if (own) return own.change;
  const earlier = history.changesTo(path).find((step) => step.entry.seq < entry.seq);
  if (earlier) return { ...earlier.change, from: undefined, before: earlier.change.after };
  throw new Problem("not_found", `${path} did not exist at that revision.`, "Call `history` with the path alone.");
}

async function atRevision(
  brain: Brain,
  history: History,
  path: string,
  revision: string,
  offset: number,
): Promise<HistoryResult> {
  const entry = history.find(revision);
  if (!entry) {
    throw new Problem("not_found", "There is no such revision.", "Give an op or a commit that `history` lists.");
  }
  const change = changeAsOf(history, path, entry);
  // A removed note has no text, but its provenance still describes the diff.
  const versions = await readVersions(brain.git, [change]);
  const bytes = versions.get(change.after ?? change.before!);
  if (!bytes) {
    throw new Problem("not_found", "This clone lacks that revision's text.", "Run `git fetch`, and try again.");
  }
  const note = parseNote(change.path, decodeNote(bytes) ?? "");
  const wholeText = change.after ? note.text.slice(offset) : "";
  const wholeDiff = await diffOf(brain.git, [change]);
  const text = clipToTokens(wholeText, MAX_PART_TOKENS);
  const diff = clipToTokens(wholeDiff, MAX_PART_TOKENS);
  return {
    path,
    entries: [{ ...summarizeEntry(history, entry), paths: [change.path] }],
    origin: note.origin,
    trust: note.trust,
    edited_by: note.editedBy ?? null,
    text,
    diff,
    truncated: text !== wholeText || diff !== wholeDiff,
    ...text !== wholeText && { next_offset: offset + text.length },
  };
}

/** A page of the note's history, or with no path of the whole brain's. */
function listEntries(history: History, path: string | undefined, limit: number, offset: number): HistoryResult {
  const all = path === undefined
    ? history.entries().map((entry) => ({ entry, changes: history.changesOf(entry) }))
    : history.changesTo(path).map(({ entry, change }) => ({ entry, changes: [change] }));
  // One more than the limit shows whether there is a next page.
  const fetched = all.drop(offset).take(limit + 1).toArray().map(({ entry, changes }) => ({
    ...summarizeEntry(history, entry),
    paths: changes.slice(0, MAX_PATHS_PER_ENTRY).map(({ path }) => path),
  }));
  const entries = takeWithin(fetched.slice(0, limit), LIMITS.replyTokens);
  const truncated = entries.length < fetched.length;
  return { path: path ?? null, entries, truncated, ...truncated && { next_offset: offset + entries.length } };
}

export default operation({
  name: "history",
  summary: "Show who changed a note and when, across renames; with no path, the whole brain.",
  effect: "read",
  profile: "history",
  input: z.object({
    path: notePath.optional(),
    revision: z.string().optional().describe("An op or commit: gives the note's text and diff"),
    limit: z.int().min(1).default(20),
    offset: z.int().min(0).optional(),
  }).refine(({ path, revision }) => path || !revision, "revision needs a path."),
  positional: ["path"],
  examples: ["cabecao history", "cabecao history wiki/concepts/tea.md", "cabecao history tea --revision 3f9c2ab"],
  async run({ path: reference, revision, limit, offset = 0 }, { brain }): Promise<HistoryResult> {
    const history = await brain.history();
    const path = reference === undefined ? undefined : await pathInHistory(brain, history, reference);
    if (path !== undefined && revision !== undefined) return await atRevision(brain, history, path, revision, offset);
    return listEntries(history, path, Math.min(limit, MAX_ENTRIES), offset);
  },
  render({ entries, diff, next_offset }, style): string {
    const lines = entries.length > 0 ? renderEntries(entries, style) : ["It has not been committed yet."];
    if (diff) lines.push("", paintDiff(diff, style));
    if (next_offset) lines.push(style.dim(`More with --offset ${next_offset}`));
    return lines.join("\n");
  },
});
