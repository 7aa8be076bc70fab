import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { foldName } from "../../formats/notes/mod.ts";

/** How many hits are judged. */
export const JUDGED_HITS = 10;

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
  const refuse = (message: string): never => {
    const example = '{"query": "how do we deploy", "expected": ["wiki/deploy.md"]}';
    throw new Problem("invalid_argument", message, `Write each line like ${example}.`);
  };
  const questions = text.split("\n").flatMap((line, at) => {
    if (!line.trim()) return [];
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      refuse(`Line ${at + 1} of ${file} is not JSON.`);
    }
    const { data, error } = QUESTION.safeParse(value);
    return data
      ? [data]
      : refuse(`Line ${at + 1} of ${file}: ${error.issues[0].path.join(".")}: ${error.issues[0].message}.`);
  });
  return questions.length > 0 ? questions : refuse(`${file} holds no queries.`);
}

/** With binary relevance. */
export function scoreRanking(found: string[], expected: string[]): Scores {
  const wanted = new Set(expected.map(foldName));
  const ranks = found.slice(0, JUDGED_HITS).flatMap((path, rank) => wanted.has(foldName(path)) ? [rank] : []);
  const gain = (places: number[]): number => places.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0);
  return {
    recall_at_5: ranks.filter((rank) => rank < 5).length / wanted.size,
    mrr_at_10: ranks.length > 0 ? 1 / (ranks[0] + 1) : 0,
    ndcg_at_10: gain(ranks) / gain([...Array(Math.min(wanted.size, JUDGED_HITS)).keys()]),
  };
}

export function meanScores(all: Scores[]): Scores & { queries: number } {
  const mean = (name: keyof Scores): number =>
    Number((all.reduce((sum, one) => sum + one[name], 0) / all.length).toFixed(4));
  return {
    queries: all.length,
    recall_at_5: mean("recall_at_5"),
    mrr_at_10: mean("mrr_at_10"),
    ndcg_at_10: mean("ndcg_at_10"),
  };
}
