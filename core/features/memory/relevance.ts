// Which memories bear on a task, and how much.
import type { Day } from "../../base/dates.ts";
import { dateOf, type MemoryOutline, type MemoryRow, type NoteFilter, type NoteIndex } from "../../store/index/mod.ts";
import { wordsByTerm } from "../../store/index/terms.ts";
import { best, MemoryQuery, type Scores, splitRecords } from "../../store/memory/ranking.ts";
import { mayMatch } from "./eligibility.ts";
import { isProjectScope } from "./scope.ts";

/** What likeness to the best matches counts for, where the best match by words counts 1. */
const LIKENESS_WEIGHT = 0.3;
const LINK_WEIGHT = 0.3;
const MEANING_WEIGHT = 1.5;
/** So many of the best matches lend their words and their links. */
const LEADING_MATCHES = 5;
const MAX_RECORDS = 10;
const MAX_LINKS_PER_MATCH = 6;
/** The priors only order memories that match about equally. An old gotcha is as true as a new one. */
const PROJECT_BONUS = 0.1;
const CONFIRMATION_BONUS = 0.05;
const MAX_CONFIRMATION_BONUS = 0.2;
const AGE_PENALTY = 0.15;
const HALF_LIFE_DAYS = 180;
const DAY_MS = 86_400_000;

export interface Candidate {
  row: MemoryRow;
  /** For `--explain`. */
  why: string;
}

export interface Match extends Candidate {
  score: number;
}

export interface TaskRequest {
  task: string;
  filter: NoteFilter;
  day: Day;
  limit: number;
  /** How close in meaning each note is, by path, while search by meaning is on. */
  closeness?: Map<string, number>;
}

/** How much a memory weighs apart from its words: by its project, how often it was confirmed, and its age. */
export function priorOf({ scope, date, confirmations }: MemoryOutline, day: Day): number {
  const ageDays = Math.max(0, Date.parse(day) - Date.parse(date)) / DAY_MS;
  const age = AGE_PENALTY * (1 - 0.5 ** (ageDays / HALF_LIFE_DAYS));
  const confirmed = Math.min(MAX_CONFIRMATION_BONUS, CONFIRMATION_BONUS * Math.log2(1 + confirmations));
  const project = isProjectScope(scope) ? PROJECT_BONUS : 0;
  return 1 + project + confirmed - age;
}

function scaledTo(top: number, scores: Scores): Scores {
  let highest = 0;
  for (const score of scores.values()) highest = Math.max(highest, score);
  return new Map([...scores].map(([n, score]) => [n, top * score / highest]));
}

function sumOf(parts: Scores[]): Scores {
  const sums: Scores = new Map();
  for (const scores of parts) {
    for (const [n, score] of scores) sums.set(n, (sums.get(n) ?? 0) + score);
  }
  return sums;
}

function scoresByMeaning(closeness: Map<string, number>, numbers: Map<string, number>): Scores {
  const scores: Scores = new Map();
  for (const [path, n] of numbers) {
    const close = closeness.get(path) ?? 0;
    if (close > 0) scores.set(n, close);
  }
  return scaledTo(MEANING_WEIGHT, scores);
}

export interface TaskMatches {
  /** The best, best first. */
  matches: Match[];
  /** The score of every memory that matches by its own words or meaning. */
  direct: Scores;
}

export function memoriesForTask(index: NoteIndex, { task, filter, day, limit, closeness }: TaskRequest): TaskMatches {
  return index.readMemories(filter, (reader) => {
    const query = new MemoryQuery(reader, task);
    const byWords = scaledTo(1, query.scores());
    const byMeaning: Scores = closeness ? scoresByMeaning(closeness, reader.numbers()) : new Map();

    const direct = sumOf([byWords, byMeaning]);
    const leading = reader.numbered(best(splitRecords(reader, direct).lasting, LEADING_MATCHES).map(([n]) => n)).filter(
      mayMatch,
    )
      .map((row) => ({ row, score: direct.get(row.n) ?? 0 }));
    const byLikeness = scaledTo(LIKENESS_WEIGHT, query.scoresByLikeness(leading));
    const byLinks = sumOf(leading.map(({ row, score }) => {
      const linked = reader.at(index.someNeighbors(row.path, MAX_LINKS_PER_MATCH));
      return new Map(linked.map(({ n }) => [n, LINK_WEIGHT * score]));
    }));

    const typed = wordsByTerm(task);
    function explain(row: MemoryRow): string {
      const shared = query.sharedWith(row).map((term) => typed.get(term) ?? term);
      if (shared.length > 0) return `shares words with the task: ${shared.join(", ")}`;
      if (byLinks.has(row.n)) return "linked with a memory that matches";
      return byMeaning.has(row.n) ? "close to the task in meaning" : "like the memories that match";
    }

    const scores = sumOf([direct, byLikeness, byLinks]);
    const { lasting, records } = splitRecords(reader, scores);
    const rows = reader.numbered([...best(lasting, limit), ...best(records, MAX_RECORDS)].map(([n]) => n));
    const matches = rows.map((row) => ({
      row,
      why: explain(row),
      score: (scores.get(row.n) ?? 0) * priorOf({ ...row, date: dateOf(row) }, day),
    }));
    return { matches: matches.sort((a, b) => b.score - a.score), direct };
  });
}
