// What an agent is told at the start of a task, and how the budget is shared among it.
import type { Day } from "../../base/dates.ts";
import { LIMITS } from "../../base/limits.ts";
import { oneLine } from "../../base/text.ts";
import type { Format } from "../../change/caller.ts";
import { conflictOf, type NoteType } from "../../formats/notes/mod.ts";
import { isInFolder, isMemory, RULES } from "../../formats/paths/layout.ts";
import { countsAsPinned, countsAsRule } from "../../formats/paths/supersession.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { comparePaths, type NoteFilter, type NoteIndex } from "../../store/index/mod.ts";
import type { Scores } from "../../store/memory/ranking.ts";
import { rank } from "../../store/search/mod.ts";
import { meaningOf } from "../embeddings/mod.ts";
import { mayBeRecalled, mayMatch } from "./eligibility.ts";
import { explainLeftOut } from "./explain.ts";
import { memoriesForFiles, projectPath } from "./files.ts";
import { firstItemOf, handoffsFor } from "./handoffs.ts";
import { noticesFor } from "./notices.ts";
import { type Recalled, type RecalledNote, recalledNote } from "./recalled.ts";
import { type Candidate, memoriesForTask, priorOf } from "./relevance.ts";
import type { Workplace } from "./scope.ts";
import { type Chosen, Selection } from "./selection.ts";

/** Shares of what rules and pinned memories leave. What one part does not use goes to the others. */
const SHARES = {
  handoff: 0.18,
  /** Held back from the task, for the preferences that hold whatever it is. */
  preferences: 0.25,
  /** Of the task's share, the most for episodes, and for notes that are no memories. */
  episodes: 0.1,
  otherNotes: 0.2,
  handoffWithoutTask: 0.4,
  preferencesWithoutTask: 0.7,
};
/** No one note takes more than this share of the budget, or this many tokens if that is more. */
const SHARE_EACH = 0.15;
const MIN_TOKENS_EACH = 150;
/** For the notice, the session's line and the headings. */
const LINES_FRAME_TOKENS = 130;
/** So many of the best memories come before any episode or other note. */
const LEADING_MEMORIES = 8;
const MAX_OTHER_NOTES = 12;
const MAX_OTHER_HANDOFFS = 8;
const OTHER_HANDOFF_LENGTH = 80;
const FEW_OTHER_NOTES = 4;
/** Rows are read for so many more candidates than seem to fit, since some are short and some are held back. */
const SPARE_CANDIDATES = 8;

const PREFERENCE = "a preference, which holds whatever the task";

export interface RecallRequest {
  task?: string;
  files?: string[];
  workplace: Workplace;
  branch?: string;
  budget: number;
  format: Format;
  explain?: boolean;
}

/** What the steps of one recall share. */
interface Recall {
  index: NoteIndex;
  filter: NoteFilter;
  day: Day;
  selection: Selection;
  tokensEach: number;
  /** The numbers of the memories that were wanted, and for which there was plainly no room. */
  unread: Set<number>;
  /** How well each memory matches the task, if there is one. */
  direct?: Scores;
}

interface TaskCandidates {
  memories: Candidate[];
  episodes: Candidate[];
  otherNotes: Candidate[];
}

function takeRules({ index, filter, selection }: Recall): void {
  const paths = index.notes({ ...filter, folder: RULES }).filter((row) => countsAsRule(row) && !conflictOf(row.path))
    .map(({ path }) => path);
  const rows = index.readMemories(filter, (reader) => reader.at(paths)).sort((a, b) => comparePaths(a.path, b.path));
  // Rules alone are never held to a share.
  for (const row of rows) selection.take([{ row, why: "a rule" }], { tokens: Infinity, tokensEach: selection.left });
}

/** They come even when that overdraws the budget, short of a reply that a client would refuse. */
function takePinned({ index, filter, selection, tokensEach }: Recall): void {
  const rows = index.readMemories(filter, (reader) => reader.pinned())
    .filter((row) => countsAsPinned(row) && !isInFolder(row.path, RULES))
    .filter((row) => mayBeRecalled(row) || row.approvedBy === "user");
  const tokens = Math.max(LIMITS.maxReplyTokens, selection.budget) - selection.used;
  selection.take(rows.map((row) => ({ row, why: "pinned" })), { tokens, tokensEach: 2 * tokensEach, mustCome: true });
}

/** Gives the lines for the other branches, which count against the same share. */
function takeHandoff(
  recall: Recall,
  { workplace }: RecallRequest,
  branch: string | undefined,
  tokens: number,
): RecalledNote[] {
  const { index, day, selection } = recall;
  const { own, others } = handoffsFor(index, workplace, branch, day);
  const limit = selection.used + tokens;
  const tokensEach = others.length > 0 ? tokens * 0.6 : tokens;
  if (own) selection.take([{ row: own, why: "the last handoff" }], { tokens, tokensEach });
  const named: RecalledNote[] = [];
  for (const row of others.slice(0, MAX_OTHER_HANDOFFS)) {
    if (selection.used >= limit) break;
    const note = recalledNote(row, day, oneLine(firstItemOf(row), OTHER_HANDOFF_LENGTH));
    selection.charge(note);
    named.push(note);
  }
  return named;
}

/** The rest of the vault is ranked as search ranks it. */
async function otherNotesFor(
  task: string,
  brain: Brain,
  { index, filter, day }: Recall,
  limit: number,
): Promise<Candidate[]> {
  const request = { ...filter, query: task, limit, day };
  const meaning = await meaningOf(brain);
  const ranked = meaning ? await meaning.rank(index, request) : rank(index, request).map(({ row }) => row);
  const paths = ranked.filter((row) => !isMemory(row) && mayMatch(row)).map(({ path }) => path);
  const rows = index.readMemories(filter, (reader) => reader.at(paths)).filter(({ body }) => body !== "");
  return rows.map((row) => ({ row, why: "a note that search finds for the task" }));
}

async function candidatesFor(task: string, brain: Brain, recall: Recall): Promise<TaskCandidates> {
  const { index, filter, day, selection } = recall;
  const limit = selection.room + SPARE_CANDIDATES;
  if (task === "") return { memories: [], episodes: [], otherNotes: [] };
  const meaning = await meaningOf(brain);
  const closeness = await meaning?.closeness(index, task, "query");
  const { matches: all, direct } = memoriesForTask(index, { task, filter, day, limit, closeness });
  const matches = all.filter(({ row }) => mayMatch(row));
  recall.direct = direct;
  return {
    memories: matches.filter(({ row }) => row.kind !== "episode"),
    episodes: matches.filter(({ row }) => row.kind === "episode"),
    otherNotes: await otherNotesFor(
      task,
      brain,
      recall,
      matches.length < selection.room / 2 ? MAX_OTHER_NOTES : FEW_OTHER_NOTES,
    ),
  };
}

/**
 * Takes memories of these kinds whatever the task: those that match it first, then the weightiest.
 * Only the rows that may fit are read.
 */
function takeOfKinds(recall: Recall, kinds: NoteType[], why: string, tokens: number = Infinity): void {
  const { index, filter, day, selection, tokensEach, unread } = recall;
  const limit = selection.used + Math.min(tokens, selection.left);
  index.readMemories({ ...filter, trusted: true }, (reader) => {
    const outlines = reader.outlines(kinds).filter(({ n }) => !selection.hasSettled(n));
    const weighed = outlines.map((outline) => ({
      n: outline.n,
      match: recall.direct?.get(outline.n) ?? 0,
      prior: priorOf(outline, day),
    }));
    const waiting = weighed.sort((a, b) => b.match - a.match || b.prior - a.prior).map(({ n }) => n);
    while (waiting.length > 0) {
      const rows = reader.numbered(waiting.splice(0, selection.room + SPARE_CANDIDATES)).filter(mayMatch);
      selection.take(rows.map((row) => ({ row, why })), { tokens: limit - selection.used, tokensEach });
      if (rows.some(({ n }) => !selection.hasSettled(n))) break;
    }
    for (const n of waiting) unread.add(n);
  });
}

/** `shared` is what rules and pinned memories left of the budget. */
function fillForTask(recall: Recall, byFiles: Candidate[], found: TaskCandidates, shared: number): void {
  const { selection, tokensEach } = recall;
  const take = (candidates: Candidate[], tokens: number): void => selection.take(candidates, { tokens, tokensEach });
  const forTask = (): number => selection.left - shared * SHARES.preferences;
  const taskShare = forTask();
  take(byFiles, forTask());
  take(found.memories.slice(0, LEADING_MEMORIES), forTask());
  take(found.otherNotes, Math.min(forTask(), taskShare * SHARES.otherNotes));
  take(found.episodes, Math.min(forTask(), taskShare * SHARES.episodes));
  take(found.memories, forTask());

  takeOfKinds(recall, ["preference"], PREFERENCE);
  take([...byFiles, ...found.memories, ...found.otherNotes], selection.left);
  take(found.episodes, shared * SHARES.episodes);
  if (selection.room > 0) takeOfKinds(recall, ["gotcha"], "a gotcha, and there was room");
}

function fillWithoutTask(recall: Recall): void {
  const { selection } = recall;
  takeOfKinds(recall, ["preference"], PREFERENCE, selection.left * SHARES.preferencesWithoutTask);
  takeOfKinds(recall, ["gotcha"], "among the latest gotchas", selection.left / 2);
  takeOfKinds(recall, ["gotcha", "procedure", "decision", "fact"], "among the latest memories");
  if (selection.room > 0) takeOfKinds(recall, ["preference"], PREFERENCE);
}

function groupOf({ row }: Chosen): "rules" | "handoff" | "preferences" | "gotchas" | "memories" {
  if (isInFolder(row.path, RULES)) return "rules";
  if (row.kind === "handoff" && !countsAsPinned(row)) return "handoff";
  if (row.kind === "preference") return "preferences";
  return row.kind === "gotcha" ? "gotchas" : "memories";
}

function countOmitted({ selection, unread }: Recall): number {
  const wanted = new Set([...unread, ...selection.passedOver.values().map(({ row }) => row.n)]);
  return [...wanted].filter((n) => !selection.hasSettled(n)).length;
}

export async function recall(brain: Brain, index: NoteIndex, request: RecallRequest): Promise<Recalled> {
  const { workplace, budget, format, explain } = request;
  const { scope, otherScopes, project } = workplace;
  const task = request.task?.trim() ?? "";
  const branch = request.branch ?? project?.branch;
  const day = brain.today();
  const filter = { scope, otherScopes, currentOn: day };
  const selection = new Selection(
    format === "lines" ? Math.max(budget / 2, budget - LINES_FRAME_TOKENS) : budget,
    format,
    day,
  );
  const tokensEach = Math.max(MIN_TOKENS_EACH, SHARE_EACH * budget);
  const state: Recall = { index, filter, day, selection, tokensEach, unread: new Set() };

  takeRules(state);
  takePinned(state);
  const shared = selection.left;
  const paths = request.files?.map((path) => projectPath(path, project?.root)) ?? [];
  const byFiles = memoriesForFiles(index, filter, paths).map((row) => ({ row, why: "tied to one of the files" }));
  const found = await candidatesFor(task, brain, state);
  const hasTask = task !== "" || paths.length > 0;
  const otherHandoffs = takeHandoff(
    state,
    request,
    branch,
    shared * (hasTask ? SHARES.handoff : SHARES.handoffWithoutTask),
  );

  if (hasTask) fillForTask(state, byFiles, found, shared);
  else fillWithoutTask(state);

  selection.markClashes();
  const groups = Map.groupBy(selection.chosen, groupOf);
  const notesIn = (group: ReturnType<typeof groupOf>): RecalledNote[] =>
    groups.get(group)?.map(({ note, why }) => explain ? { ...note, why } : note) ?? [];
  const omitted = countOmitted(state);
  const truncated = omitted > 0 || selection.chosen.some(({ note }) => note.truncated);
  const raise = budget < LIMITS.maxReplyTokens ? "raise budget_tokens, or " : "";
  return {
    scope: scope ?? null,
    other_scopes: otherScopes.length > 0 ? otherScopes : undefined,
    branch,
    notices: noticesFor(brain, index),
    rules: notesIn("rules"),
    handoff: notesIn("handoff")[0] ?? null,
    other_handoffs: otherHandoffs,
    preferences: notesIn("preferences"),
    gotchas: notesIn("gotchas"),
    memories: notesIn("memories"),
    used_tokens: selection.used,
    omitted,
    truncated,
    next_step: truncated ? `For the rest, ${raise}use \`read\` and \`search\`.` : undefined,
    left_out: explain ? explainLeftOut(index, selection, { task, workplace, day }) : undefined,
  };
}
