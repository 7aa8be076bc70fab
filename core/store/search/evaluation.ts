// Measures a ranking against queries whose right answers are known.
import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { foldName } from "../../formats/notes/mod.ts";

/** How many hits are judged. */
export const JUDGED_HITS = 10;
const RECALL_CUTOFF = 5;
const SCORE_DECIMALS = 4;

const QUESTION = z.object({
  query: z.string().min(1).max(LIMITS.queryCharacters),
  expected: z.preprocess((value) => typeof value === "string" ? [value] : value, z.array(z.string()).min(1)),
  kind: z.string().nullish(),
});
export type Question = z.output<typeof QUESTION>;

export interface Scores {
  recall_at_5: number;
  mrr_at_10: number;
  ndcg_at_10: number;
}

/** One JSON object a line. */
export function parseQuestions(text: string, file: string): Question[] {
  const questions: Question[] = [];
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim()) questions.push(parseQuestion(line, `Line ${at + 1} of ${file}`));
  }
  if (questions.length === 0) throw invalidQuestions(`${file} holds no queries.`);
  return questions;
}

function parseQuestion(line: string, place: string): Question {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    if (error instanceof SyntaxError) throw invalidQuestions(`${place} is not JSON.`);
    throw error;
  }
  const parsed = QUESTION.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw invalidQuestions(`${place}: ${path.join(".")}: ${message}.`);
}

function invalidQuestions(message: string): Problem {
  const example = '{"query": "how do we deploy", "expected": ["wiki/deploy.md"]}';
  return new Problem("invalid_argument", message, `Write each line like ${example}.`);
}

/** With binary relevance. */
export function scoreRanking(found: string[], expected: string[]): Scores {
  const wanted = new Set(expected.map(foldName));
  const ranks = found.slice(0, JUDGED_HITS).flatMap((path, rank) => wanted.has(foldName(path)) ? [rank] : []);
  const idealRanks = Array.from({ length: Math.min(wanted.size, JUDGED_HITS) }, (_, rank) => rank);
  return {
    recall_at_5: ranks.filter((rank) => rank < RECALL_CUTOFF).length / wanted.size,
    mrr_at_10: ranks.length > 0 ? 1 / (ranks[0] + 1) : 0,
    ndcg_at_10: discountedGain(ranks) / discountedGain(idealRanks),
  };
}

/** Ranks count from 0. */
function discountedGain(ranks: number[]): number {
  return ranks.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0);
}

export function meanScores(all: Scores[]): Scores & { queries: number } {
  const mean = (name: keyof Scores): number => {
    const total = all.reduce((sum, scores) => sum + scores[name], 0);
    return Number((total / all.length).toFixed(SCORE_DECIMALS));
  };
  return {
    queries: all.length,
    recall_at_5: mean("recall_at_5"),
    mrr_at_10: mean("mrr_at_10"),
    ndcg_at_10: mean("ndcg_at_10"),
  };
}
