// The material of a consolidation: what repeats, what conflicts and what lint finds, cut to fit one reply.
import type { Day } from "../../base/dates.ts";
import { LIMITS } from "../../base/limits.ts";
import { oneLine } from "../../base/text.ts";
import { estimateTokens, takeWithin } from "../../base/token_budget.ts";
import { RAW } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteSummary, TextReader } from "../../store/index/mod.ts";
import { clippedSummary } from "../../store/search/clipped_summary.ts";
import { brainTarget, type Finding, lintFolder, type NotChecked } from "../lint/mod.ts";
import { type Likeness, likeness } from "../memory/likeness.ts";
import type { Group } from "./_similar.ts";
import { findRepeats, type Passage } from "./repeats.ts";

type NoteExcerpt = NoteSummary & { excerpt: string };

export interface Repeated {
  /** How many notes are in the group, of which `notes` holds the first few. */
  count: number;
  notes: NoteExcerpt[];
}

export interface NearDuplicates extends Repeated {
  similarity: number;
  /** How the longer of the first two compares with the shorter. `similar` ones may differ in a number or a negation. */
  likeness: Exclude<Likeness, "different">;
}

interface Contradiction {
  message: string;
  fix: string;
  notes: NoteExcerpt[];
}

interface Lists {
  repeated_episodes: Repeated[];
  near_duplicates: NearDuplicates[];
  contradictions: Contradiction[];
  lint_findings: Omit<Finding, "fingerprint">[];
}

export interface Material extends Lists {
  /** The length of each list before it was cut to fit the reply. */
  totals: Record<keyof Lists, number>;
  not_checked: NotChecked[];
  truncated: boolean;
}

const MAX_NOTES_PER_GROUP = 4;
const MAX_EXCERPT_LENGTH = 200;
/** More than this of one list could never fit in a reply. */
const MAX_LIST_LENGTH = 100;
const CONTRADICTION_RULE = "fact_contradiction";
/** Its findings are for the user to look at, with nothing for an agent to fix. */
const USER_REVIEW_RULE = "agent_approved";
/** Kept free for the parts of the reply that are not the lists. */
const RESERVED_TOKENS = 1_000;
const NOT_CHECKED_TOKENS = 400;
const LIST_NAMES = ["repeated_episodes", "near_duplicates", "contradictions", "lint_findings"] as const;

/** One of each rule in turn, so that a thousand broken links do not hide the one expired note. */
function interleaveByRule(findings: Finding[]): Finding[] {
  const byRule = [...Map.groupBy(findings, ({ rule }) => rule).values()];
  const interleaved: Finding[] = [];
  for (let turn = 0; turn < MAX_LIST_LENGTH; turn++) {
    for (const ofRule of byRule) {
      if (turn < ofRule.length) interleaved.push(ofRule[turn]);
    }
  }
  return interleaved;
}

/** Takes one item of each list in turn, so that every list is represented and a short one leaves room to the others. */
function withinBudget(lists: Lists, budget: number): Lists {
  const kept: Lists = { repeated_episodes: [], near_duplicates: [], contradictions: [], lint_findings: [] };
  let remaining = budget;
  for (let turn = 0; turn < MAX_LIST_LENGTH; turn++) {
    for (const name of LIST_NAMES) {
      const item = lists[name][turn];
      if (!item) continue;
      const cost = estimateTokens(item);
      if (cost > remaining) continue;
      remaining -= cost;
      const list: object[] = kept[name];
      list.push(item);
    }
  }
  return kept;
}

function bodyOf(reader: TextReader, path: string): string {
  const noteNumber = reader.numberOf(path);
  return noteNumber === undefined ? "" : reader.texts(noteNumber).body;
}

function excerptOf(reader: TextReader, { row, line }: Pick<Passage, "row" | "line">, today: Day): NoteExcerpt {
  const body = bodyOf(reader, row.path);
  const text = line === undefined ? body : (body.split("\n", line + 1)[line] ?? "");
  return { ...clippedSummary(row, today), excerpt: oneLine(text, MAX_EXCERPT_LENGTH) };
}

function describeGroup(reader: TextReader, { items }: Group<Passage>, today: Day): Repeated {
  const notes = items.slice(0, MAX_NOTES_PER_GROUP).map((passage) => excerptOf(reader, passage, today));
  return { count: items.length, notes };
}

function describeDuplicates(reader: TextReader, group: Group<Passage>, today: Day): NearDuplicates {
  const closestTwo = group.items.slice(0, 2).map(({ row }) => bodyOf(reader, row.path));
  const [shorter, longer] = closestTwo.sort((a, b) => a.length - b.length);
  const comparison = likeness(longer, shorter);
  return {
    similarity: Number(group.similarity.toFixed(2)),
    // They share enough terms to be in one group, so they are similar at the least.
    likeness: comparison === "different" ? "similar" : comparison,
    ...describeGroup(reader, group, today),
  };
}

function describeContradiction(reader: TextReader, { message, fix, paths = [] }: Finding, today: Day): Contradiction {
  const rows = paths.slice(0, MAX_NOTES_PER_GROUP).flatMap((path) => reader.row(path) ?? []);
  return { message, fix, notes: rows.map((row) => excerptOf(reader, { row }, today)) };
}

/** What there is to consolidate. Sources in raw/ are left out: they stay as they came. */
export async function gatherMaterial(brain: Brain): Promise<Material> {
  const index = await brain.index();
  const today = brain.today();
  const { report } = await lintFolder(brainTarget(brain), { ignore: [`${RAW}/**`], perRule: MAX_LIST_LENGTH });
  const contradictions = report.findings.filter(({ rule }) => rule === CONTRADICTION_RULE);
  const findings = report.findings.filter(({ rule }) => rule !== CONTRADICTION_RULE && rule !== USER_REVIEW_RULE);
  const { duplicates, episodes } = findRepeats(index, today);

  const lists = index.readText((reader): Lists => ({
    repeated_episodes: episodes.slice(0, MAX_LIST_LENGTH).map((group) => describeGroup(reader, group, today)),
    near_duplicates: duplicates.slice(0, MAX_LIST_LENGTH).map((group) => describeDuplicates(reader, group, today)),
    contradictions: contradictions.map((finding) => describeContradiction(reader, finding, today)),
    lint_findings: interleaveByRule(findings).map(({ fingerprint: _fingerprint, ...finding }) => finding),
  }));

  const contradictionCount = report.by_rule[CONTRADICTION_RULE] ?? 0;
  const userReviewCount = report.by_rule[USER_REVIEW_RULE] ?? 0;
  const totals = {
    repeated_episodes: episodes.length,
    near_duplicates: duplicates.length,
    contradictions: contradictionCount,
    lint_findings: report.total - contradictionCount - userReviewCount,
  };
  const kept = withinBudget(lists, LIMITS.replyTokens - RESERVED_TOKENS);
  const truncated = LIST_NAMES.some((name) => kept[name].length < totals[name]);
  return { ...kept, totals, not_checked: takeWithin(report.not_checked, NOT_CHECKED_TOKENS), truncated };
}
