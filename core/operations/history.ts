import * as z from "zod";
import { LIMITS } from "../base/limits.ts";
import { Problem } from "../base/problem.ts";
import { paintDiff } from "../base/style.ts";
import { clipToTokens, takeWithin } from "../base/tokens.ts";
import { notePath } from "../formats/notes/fields.ts";
import { decodeNote, parseNote, type Trust } from "../formats/notes/mod.ts";
import type { Brain } from "../store/brain/brain.ts";
import { findPaths } from "../store/brain/find_note.ts";
import { locate } from "../store/brain/paths.ts";
import type { Entry, History, LoggedChange } from "../store/history/history.ts";
import { diffOf, type EntrySummary, summarizeEntry } from "../store/history/summary.ts";
import { operation } from "./runner/define.ts";
import { renderEntries } from "./shared/render.ts";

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
  const known = [reference, `${reference}.md`].map((name) => locate(brain.root, name).path)
    .find((path) => !history.changesTo(path).next().done);
  return known ?? (await findPaths(brain, reference))[0];
}

function changeAsOf(history: History, path: string, entry: Entry): LoggedChange {
  const found = history.changesTo(path).find((one) => one.entry.seq === entry.seq) ??
    history.changesTo(path).find((one) => one.entry.seq < entry.seq);
  if (found) {
    return found.entry.seq === entry.seq
      ? found.change
      : { ...found.change, from: undefined, before: found.change.after };
  }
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
  const shown = change.after ?? change.before!;
  const note = parseNote(change.path, decodeNote(await brain.git.bytes(["cat-file", "blob", shown])) ?? "");
  const [wholeText, wholeDiff] = [change.after ? note.text.slice(offset) : "", await diffOf(brain.git, [change])];
  const [text, diff] = [wholeText, wholeDiff].map((whole) => clipToTokens(whole, LIMITS.replyTokens / 2 - 300));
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
    const all = path === undefined
      ? history.entries().map((entry) => ({ entry, changes: history.changesOf(entry) }))
      : history.changesTo(path).map(({ entry, change }) => ({ entry, changes: [change] }));
    const page = all.drop(offset).take(Math.min(limit, 200) + 1).toArray()
      .map(({ entry, changes }) => ({
        ...summarizeEntry(history, entry),
        paths: changes.slice(0, 5).map(({ path }) => path),
      }));
    const entries = takeWithin(page.slice(0, Math.min(limit, 200)), LIMITS.replyTokens);
    const truncated = entries.length < page.length;
    return { path: path ?? null, entries, truncated, ...truncated && { next_offset: offset + entries.length } };
  },
  render: ({ entries, diff, next_offset }, style) =>
    [
      ...entries.length > 0 ? renderEntries(entries, style) : ["It has not been committed yet."],
      ...diff ? ["", paintDiff(diff, style)] : [],
      ...next_offset ? [style.dim(`More with --offset ${next_offset}`)] : [],
    ].join("\n"),
});
