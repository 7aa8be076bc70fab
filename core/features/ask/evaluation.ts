// Measures answers against questions whose right notes, and perhaps right words, are known.
import * as z from "zod";
import { parseJson } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { fold } from "../../store/index/mod.ts";
import type { Answer } from "./mod.ts";

const stringList = z.preprocess((value) => typeof value === "string" ? [value] : value, z.array(z.string()));
const caseSchema = z.object({
  query: z.string().trim().min(1).max(LIMITS.queryCharacters),
  /** Empty when the notes hold no answer. */
  expected: stringList,
  contains: stringList.default([]),
});
export type Case = z.output<typeof caseSchema>;

export type Verdict = "right" | "wrong" | "missed" | "unavailable";

function invalidCases(message: string): Problem {
  const example = '{"query": "which port", "expected": ["wiki/deploy.md"], "contains": ["8080"]}';
  return new Problem("invalid_argument", message, `Write each line like ${example}.`);
}

export function parseCases(text: string, file: string): Case[] {
  const cases: Case[] = [];
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const parsed = caseSchema.safeParse(parseJson(line));
    if (!parsed.success) {
      const field = String(parsed.error.issues[0].path[0] ?? "JSON");
      throw invalidCases(`Line ${at + 1} of ${file} has no valid ${field}.`);
    }
    cases.push(parsed.data);
  }
  if (cases.length === 0) throw invalidCases(`${file} holds no questions.`);
  return cases;
}

/** Right is an answer that cites an expected note and has the wanted words, or none where the notes have none. */
export function judgeAnswer({ expected, contains }: Case, { status, claims, citations }: Answer): Verdict {
  if (status === "unavailable") return "unavailable";
  if (status === "not_found") return expected.length === 0 ? "right" : "missed";
  const answerText = fold(claims.map(({ text }) => text).join(" "));
  const expectedPaths = expected.map(foldName);
  const citesExpected = citations.some(({ path }) => expectedPaths.includes(foldName(path)));
  return citesExpected && contains.every((text) => answerText.includes(fold(text))) ? "right" : "wrong";
}
