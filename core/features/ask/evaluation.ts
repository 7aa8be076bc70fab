// Measures answers against questions whose right notes, and perhaps right words, are known.
import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { parseJson } from "../../formats/providers/provider.ts";
import { fold } from "../../store/index/mod.ts";
import type { Answer } from "./mod.ts";

const texts = z.preprocess((value) => typeof value === "string" ? [value] : value, z.array(z.string()));
const CASE = z.object({
  query: z.string().trim().min(1).max(LIMITS.queryCharacters),
  /** Empty when the notes hold no answer. */
  expected: texts,
  contains: texts.default([]),
});
export type Case = z.output<typeof CASE>;

export type Verdict = "right" | "wrong" | "missed" | "unavailable";

export function parseCases(text: string, file: string): Case[] {
  const example = '{"query": "which port", "expected": ["wiki/deploy.md"], "contains": ["8080"]}';
  const refuse = (message: string): never => {
    throw new Problem("invalid_argument", message, `Write each line like ${example}.`);
  };
  const cases = text.split("\n").flatMap((line, at) => {
    if (line.trim() === "") return [];
    const { data, error } = CASE.safeParse(parseJson(line));
    return data
      ? [data]
      : refuse(`Line ${at + 1} of ${file} has no valid ${String(error.issues[0].path[0] ?? "JSON")}.`);
  });
  return cases.length > 0 ? cases : refuse(`${file} holds no questions.`);
}

/** Right is an answer that cites an expected note and has the wanted words, or none where the notes have none. */
export function judgeAnswer({ expected, contains }: Case, { status, claims, citations }: Answer): Verdict {
  if (status === "unavailable") return "unavailable";
  if (status === "not_found") return expected.length === 0 ? "right" : "missed";
  const said = fold(claims.map(({ text }) => text).join(" "));
  const wanted = expected.map(foldName);
  const citesExpected = citations.some(({ path }) => wanted.includes(foldName(path)));
  return citesExpected && contains.every((text) => said.includes(fold(text))) ? "right" : "wrong";
}
