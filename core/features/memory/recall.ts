import { LIMITS } from "../../base/limits.ts";
import { clipToTokens, estimateTokens } from "../../base/token_budget.ts";
import { conflictOf, type NoteType, splitFrontmatter } from "../../formats/notes/mod.ts";
import { isInFolder, kindOf, RULES, TYPE_FOLDERS } from "../../formats/paths/layout.ts";
import { countsAsRule } from "../../formats/paths/supersession.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type NoteFilter, type NoteIndex, type NoteRow, type NoteSummary, summarize } from "../../store/index/mod.ts";
import { rank, type SearchRequest } from "../../store/search/mod.ts";
import { meaningOf } from "../embeddings/mod.ts";

export interface RecalledNote extends NoteSummary {
  content: string;
  /** Written after its writer had read low-trust content. */
  influenced?: true;
  truncated?: true;
}

export interface Recalled {
  rules: RecalledNote[];
  handoff: RecalledNote | null;
  preferences: RecalledNote[];
  gotchas: RecalledNote[];
  memories: RecalledNote[];
  used_tokens: number;
  omitted: number;
  truncated: boolean;
  next_step?: string;
}

type Group = "rules" | "handoff" | "preferences" | "gotchas" | "memories";

const MOST_OF_A_KIND = 300;
const MOST_MEMORIES = 12;
/** With a task, this many gotchas that do not match it still come before the memories that do. */
const UNMATCHED_GOTCHAS = 5;
/** A note is cut to fit only when this much of it would be left. */
const USEFUL_TOKENS = 20;

/** Low-trust text never arrives unasked, and neither does advice that it may have shaped. */
export function mayBeRecalled(row: NoteRow): boolean {
  const steers = ["preference", "procedure"].includes(kindOf(row) ?? "");
  return row.trust !== "low" && !(steers && row.influenced && row.approvedBy !== "user") && !conflictOf(row.path);
}

function ofKind(index: NoteIndex, kind: NoteType, filter: NoteFilter): NoteRow[] {
  const rows = [
    ...index.notes({ ...filter, types: [kind] }, MOST_OF_A_KIND),
    ...index.notes({ ...filter, folder: TYPE_FOLDERS[kind] }, MOST_OF_A_KIND),
  ];
  const distinct = new Map(rows.map((row) => [row.path, row]));
  return [...distinct.values()].filter((row) =>
    kindOf(row) === kind && !isInFolder(row.path, RULES) && mayBeRecalled(row)
  );
}

async function matching(brain: Brain, index: NoteIndex, request: SearchRequest): Promise<NoteRow[]> {
  return await (await meaningOf(brain))?.rank(index, request) ?? rank(index, request).map(({ row }) => row);
}

/** Every note worth recalling, in the order in which the budget is spent on them. */
function candidates(
  index: NoteIndex,
  ranked: NoteRow[] | undefined,
  filter: NoteFilter & { currentOn: string },
): [Group, NoteRow][] {
  const place = new Map(ranked?.map(({ path }, at) => [path, at]));
  const byRelevance = (kind: NoteType): NoteRow[] =>
    ofKind(index, kind, filter).sort((a, b) => (place.get(a.path) ?? place.size) - (place.get(b.path) ?? place.size));

  const handoffs = ofKind(index, "handoff", filter);
  const handoff = handoffs.find(({ scope }) => scope === filter.scope) ?? handoffs[0];
  const gotchas = byRelevance("gotcha");
  const early = ranked ? gotchas.filter(({ path }) => place.has(path)).length + UNMATCHED_GOTCHAS : gotchas.length;
  const memories = (ranked ?? index.notes({ ...filter, types: ["fact", "procedure", "decision"] }, MOST_MEMORIES))
    .filter((row) => !["rule", "handoff", "preference", "gotcha"].includes(kindOf(row) ?? ""))
    .filter((row) => !isInFolder(row.path, RULES) && mayBeRecalled(row)).slice(0, MOST_MEMORIES);
  const rules = index.notes({ ...filter, folder: RULES }).filter((row) => countsAsRule(row) && !conflictOf(row.path));
  const tagged = (group: Group, rows: NoteRow[]): [Group, NoteRow][] => rows.map((row) => [group, row]);
  return [
    ...tagged("rules", rules.sort((a, b) => a.path < b.path ? -1 : 1)),
    ...tagged("handoff", handoff ? [handoff] : []),
    ...tagged("preferences", byRelevance("preference")),
    ...tagged("gotchas", gotchas.slice(0, early)),
    ...tagged("memories", memories),
    ...tagged("gotchas", gotchas.slice(early)),
  ];
}

function bodyOf({ root }: Brain, path: string): string | undefined {
  try {
    const text = Deno.readTextFileSync(`${root}/${path}`);
    return text.slice(splitFrontmatter(text).bodyStart).trim();
  } catch {
    // Removed this very moment. One note never stops the rest.
    return undefined;
  }
}

export async function recall(
  brain: Brain,
  { task, scope, budget }: { task?: string; scope?: string; budget: number },
): Promise<Recalled> {
  const day = brain.today();
  const index = await brain.index();
  const filter = { scope, currentOn: day };
  const ranked = task?.trim() ? await matching(brain, index, { ...filter, query: task, limit: 40, day }) : undefined;
  const all = candidates(index, ranked, filter);
  const taken: Record<Group, RecalledNote[]> = { rules: [], handoff: [], preferences: [], gotchas: [], memories: [] };
  let [left, count, cut] = [budget, 0, false];
  for (const [group, row] of all) {
    const summary = { ...summarize(row, day), ...row.influenced && { influenced: true as const } };
    const whole = bodyOf(brain, row.path);
    if (whole === undefined) continue;
    // One long note must not starve those after it. Rules alone are never held to a share.
    const share = group === "rules" ? left : Math.min(left, Math.max(150, budget / (group === "memories" ? 5 : 2)));
    const room = share - estimateTokens({ ...summary, content: "", truncated: true });
    const content = clipToTokens(whole, room);
    if (room <= 0 || (content !== whole && room < USEFUL_TOKENS)) break;
    const note: RecalledNote = { ...summary, content, ...content !== whole && { truncated: true } };
    taken[group].push(note);
    [left, count, cut] = [left - estimateTokens(note), count + 1, cut || content !== whole];
  }
  const omitted = all.length - count;
  const raise = budget < LIMITS.maxReplyTokens ? "raise budget_tokens, or " : "";
  const truncated = cut || omitted > 0;
  return {
    ...taken,
    handoff: taken.handoff[0] ?? null,
    used_tokens: budget - left,
    omitted,
    truncated,
    ...truncated && { next_step: `For the rest, ${raise}use \`read\` and \`search\`.` },
  };
}
