import { LIMITS } from "../../base/limits.ts";
import { oneLine } from "../../base/text.ts";
import { estimateTokens, takeWithin } from "../../base/tokens.ts";
import { RAW } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteSummary } from "../../store/index/mod.ts";
import { brief } from "../../store/search/brief.ts";
import { brainTarget, type Finding, lintFolder, type NotChecked } from "../lint/mod.ts";
import { type Likeness, likeness } from "../memory/likeness.ts";
import type { Group } from "./_similar.ts";
import { findRepeats, type Passage } from "./repeats.ts";

type Shown = NoteSummary & { excerpt: string };

export interface Repeated {
  /** How many notes are in the group, of which `notes` holds the first few. */
  count: number;
  notes: Shown[];
}

export interface NearDuplicates extends Repeated {
  similarity: number;
  /** How the longer of the first two stands to the shorter. `similar` ones may differ in a number or a negation. */
  likeness: Exclude<Likeness, "different">;
}

interface Lists {
  repeated_episodes: Repeated[];
  near_duplicates: NearDuplicates[];
  contradictions: { message: string; fix: string; notes: Shown[] }[];
  lint_findings: Omit<Finding, "fingerprint">[];
}

export interface Material extends Lists {
  /** Of each list, before it was cut to fit the reply. */
  totals: Record<keyof Lists, number>;
  not_checked: NotChecked[];
  truncated: boolean;
}

const NOTES_PER_GROUP = 4;
const EXCERPT_CHARACTERS = 200;
/** More than this of one list could never fit in a reply. */
const MOST_OF_A_LIST = 100;
const CONTRADICTION = "fact_contradiction";
/** The user's to look at, with nothing for an agent to mend. */
const FOR_THE_USER = "agent_approved";

/** One of each rule in turn, so that a thousand broken links do not hide the one expired note. */
function interleaved(findings: Finding[]): Finding[] {
  return [...Map.groupBy(findings, ({ rule }) => rule).values()]
    .flatMap((ofRule) => ofRule.slice(0, MOST_OF_A_LIST).map((finding, turn) => ({ finding, turn })))
    .sort((a, b) => a.turn - b.turn).map(({ finding }) => finding);
}

/** Gives the lists turns at the budget, so that each gets its start and a short one leaves room to the others. */
function withinBudget(lists: Lists, budget: number): Lists {
  const kept: Lists = { repeated_episodes: [], near_duplicates: [], contradictions: [], lint_findings: [] };
  for (let turn = 0; turn < MOST_OF_A_LIST; turn++) {
    for (const name of Object.keys(kept) as (keyof Lists)[]) {
      const item = lists[name][turn];
      if (!item || estimateTokens(item) > budget) continue;
      budget -= estimateTokens(item);
      (kept[name] as object[]).push(item);
    }
  }
  return kept;
}

/** What there is to consolidate. Sources in raw/ are left out: they stay as they came. */
export async function gatherMaterial(brain: Brain): Promise<Material> {
  const [index, today] = [await brain.index(), brain.today()];
  const { report } = await lintFolder(brainTarget(brain), { ignore: [`${RAW}/**`], perRule: MOST_OF_A_LIST });
  const contradictions = report.findings.filter(({ rule }) => rule === CONTRADICTION);
  const findings = report.findings.filter(({ rule }) => rule !== CONTRADICTION && rule !== FOR_THE_USER);
  const { duplicates, episodes } = findRepeats(index, today);

  const lists = index.readText((reader): Lists => {
    const bodyOf = (path: string): string => {
      const n = reader.numberOf(path);
      return n === undefined ? "" : reader.texts(n).body;
    };
    const show = ({ row, line }: Pick<Passage, "row" | "line">): Shown => {
      const body = bodyOf(row.path);
      const text = line === undefined ? body : body.split("\n", line + 1)[line] ?? "";
      return { ...brief(row, today), excerpt: oneLine(text, EXCERPT_CHARACTERS) };
    };
    const repeated = ({ items }: Group<Passage>): Repeated => (
      { count: items.length, notes: items.slice(0, NOTES_PER_GROUP).map(show) }
    );
    const compared = (group: Group<Passage>): NearDuplicates => {
      const [short, long] = group.items.slice(0, 2).map(({ row }) => bodyOf(row.path))
        .sort((a, b) => a.length - b.length);
      const found = likeness(long, short);
      const similarity = Number(group.similarity.toFixed(2));
      return { similarity, likeness: found === "different" ? "similar" : found, ...repeated(group) };
    };
    return {
      repeated_episodes: episodes.slice(0, MOST_OF_A_LIST).map(repeated),
      near_duplicates: duplicates.slice(0, MOST_OF_A_LIST).map(compared),
      contradictions: contradictions.slice(0, MOST_OF_A_LIST).map(({ message, fix, paths = [] }) => {
        const rows = paths.slice(0, NOTES_PER_GROUP).flatMap((path) => reader.row(path) ?? []);
        return { message, fix, notes: rows.map((row) => show({ row })) };
      }),
      lint_findings: interleaved(findings).map(({ fingerprint: _fingerprint, ...finding }) => finding),
    };
  });

  const totals = {
    repeated_episodes: episodes.length,
    near_duplicates: duplicates.length,
    contradictions: report.by_rule[CONTRADICTION] ?? 0,
    lint_findings: report.total - (report.by_rule[CONTRADICTION] ?? 0) - (report.by_rule[FOR_THE_USER] ?? 0),
  };
  const kept = withinBudget(lists, LIMITS.replyTokens - 1_000);
  const truncated = Object.entries(totals).some(([name, total]) => kept[name as keyof Lists].length < total);
  return { ...kept, totals, not_checked: takeWithin(report.not_checked, 400), truncated };
}
