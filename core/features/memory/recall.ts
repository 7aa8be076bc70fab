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
import { rank } from "../../store/search/mod.ts";
import { meaningOf } from "../embeddings/mod.ts";
import { markNewer } from "./clashes.ts";
import { mayBeRecalled, mayMatch } from "./eligibility.ts";
import { explainLeftOut } from "./explain.ts";
import { memoriesForFiles, projectPath } from "./files.ts";
import { firstItemOf, handoffsFor } from "./handoffs.ts";
import { noticesFor } from "./notices.ts";
import { type Recalled, type RecalledNote, recalledNote } from "./recalled.ts";
import { type Candidate, memoriesForTask, priorOf } from "./relevance.ts";
import type { Workplace } from "./scope.ts";
import { type Chosen, MIN_NOTE_TOKENS, Selection } from "./selection.ts";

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
const MAX_CANDIDATES = 1_000;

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
  /** More candidates of one sort than this could never fit. */
  limit: number;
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
async function otherNotesFor(task: string, brain: Brain, { index, filter, day }: Recall): Promise<Candidate[]> {
  const request = { ...filter, query: task, limit: MAX_OTHER_NOTES, day };
  const meaning = await meaningOf(brain);
  const ranked = meaning ? await meaning.rank(index, request) : rank(index, request).map(({ row }) => row);
  const paths = ranked.filter((row) => !isMemory(row) && mayMatch(row)).map(({ path }) => path);
  const rows = index.readMemories(filter, (reader) => reader.at(paths));
  rows.sort((a, b) => paths.indexOf(a.path) - paths.indexOf(b.path));
  return rows.map((row) => ({ row, why: "a note that search finds for the task" }));
}

async function candidatesFor(task: string, brain: Brain, recall: Recall): Promise<TaskCandidates> {
  const { index, filter, day, limit } = recall;
  if (task === "") return { memories: [], episodes: [], otherNotes: [] };
  const meaning = await meaningOf(brain);
  const closeness = await meaning?.closeness(index, task, "query");
  const matches = memoriesForTask(index, { task, filter, day, limit, closeness }).filter(({ row }) => mayMatch(row));
  return {
    memories: matches.filter(({ row }) => row.kind !== "episode"),
    episodes: matches.filter(({ row }) => row.kind === "episode"),
    otherNotes: await otherNotesFor(task, brain, recall),
  };
}

/** The memories of these kinds that come whatever the task, weightiest first. */
function standing({ index, filter, day, limit }: Recall, kinds: NoteType[], why: string): Candidate[] {
  const rows = index.readMemories(filter, (reader) => reader.latest(kinds, limit)).filter(mayMatch);
  const priors = new Map(rows.map((row) => [row, priorOf(row, day)]));
  return rows.sort((a, b) => (priors.get(b) ?? 0) - (priors.get(a) ?? 0)).map((row) => ({ row, why }));
}

function takeForTask(
  { selection, tokensEach }: Recall,
  byFiles: Candidate[],
  found: TaskCandidates,
  tokens: number,
): void {
  const limit = selection.used + tokens;
  const take = (candidates: Candidate[], share = 1): void =>
    selection.take(candidates, { tokens: Math.min(limit - selection.used, share * tokens), tokensEach });
  take(byFiles);
  take(found.memories.slice(0, LEADING_MEMORIES));
  take(found.otherNotes, SHARES.otherNotes);
  take(found.episodes, SHARES.episodes);
  take(found.memories);
}

function groupOf({ row }: Chosen): "rules" | "handoff" | "preferences" | "gotchas" | "memories" {
  if (isInFolder(row.path, RULES)) return "rules";
  if (row.kind === "handoff" && !countsAsPinned(row)) return "handoff";
  if (row.kind === "preference") return "preferences";
  return row.kind === "gotcha" ? "gotchas" : "memories";
}

/** Every preference and gotcha counts as wanted, and so does whatever else was a candidate. */
function countOmitted({ index, filter, selection }: Recall): number {
  const kinds: NoteType[] = ["preference", "gotcha"];
  const isOfKinds = ({ row }: Candidate): boolean => kinds.some((kind) => kind === row.kind);
  const passedOver = [...selection.passedOver.values()];
  const lackedRoom = passedOver.filter(({ row }) => !selection.repeats.has(row.path));
  if (lackedRoom.length === 0) return 0;
  const seen = [...selection.chosen, ...passedOver].filter(isOfKinds).length;
  const unseen = index.readMemories({ ...filter, trusted: true }, (reader) => reader.count(kinds)) - seen;
  return lackedRoom.length + Math.max(0, unseen);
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
  const limit = Math.min(MAX_CANDIDATES, Math.ceil(budget / MIN_NOTE_TOKENS[format] / 2) + LEADING_MEMORIES);
  const state: Recall = { index, filter, day, selection, tokensEach, limit };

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

  const takeAll = (candidates: Candidate[], tokens = Infinity): void =>
    selection.take(candidates, { tokens, tokensEach });
  const preferences = standing(state, ["preference"], "a preference, which holds whatever the task");
  if (hasTask) {
    takeForTask(state, byFiles, found, selection.left - shared * SHARES.preferences);
    takeAll([...preferences, ...byFiles, ...found.memories, ...found.otherNotes]);
    takeAll(found.episodes, shared * SHARES.episodes);
    if (selection.left >= MIN_NOTE_TOKENS[format]) takeAll(standing(state, ["gotcha"], "a gotcha, and there was room"));
  } else {
    takeAll(preferences, selection.left * SHARES.preferencesWithoutTask);
    takeAll(standing(state, ["gotcha"], "among the latest gotchas"), selection.left / 2);
    takeAll(standing(state, ["gotcha", "procedure", "decision", "fact"], "among the latest memories"));
    takeAll(preferences);
  }

  markNewer(selection.chosen);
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
