// Examples that are plain texts: those of the scanner's rules, and of the dangerous-command and injection rules.
import * as z from "zod";
import { seededRandom } from "../../base/random.ts";
import type { ExampleResult } from "./kind.ts";

export const textExamples = z.strictObject({
  pass: z.array(z.string()).optional().describe("Texts that the rule must accept."),
  fail: z.array(z.string()).optional().describe("Texts that the rule must report."),
});

const DIGITS = "0123456789";
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const ALPHABETS: Record<string, string> = {
  mixed: UPPER + UPPER.toLowerCase() + DIGITS,
  upper: UPPER + DIGITS,
  lower: UPPER.toLowerCase() + DIGITS,
  base32: UPPER + "234567",
  hex: DIGITS + "abcdef",
  digits: DIGITS,
};
const PLACEHOLDER = /\{\{(?:random:(\d{1,4})(?::(mixed|upper|lower|base32|hex|digits))?|repeat:(.):(\d{1,4}))\}\}/g;

/** Fills `{{random:N}}`, `{{random:N:ALPHABET}}` and `{{repeat:C:N}}`, the same way every time for one seed. */
export function fillPlaceholders(example: string, seed = 1): string {
  const random = seededRandom(seed);
  const draw = (alphabet: string): string => alphabet[Math.floor(random() * alphabet.length)];
  return example.replace(PLACEHOLDER, (_, length?: string, alphabet = "mixed", character = "", times = "0") => {
    if (!length) return character.repeat(Number(times));
    return Array.from({ length: Number(length) }, () => draw(ALPHABETS[alphabet])).join("");
  });
}

export function runTextExamples(
  examples: z.output<typeof textExamples> | undefined,
  reports: (text: string) => boolean,
): ExampleResult[] {
  const failures = { pass: "The rule reports this text, and should accept it.", fail: "The rule misses this text." };
  return (["pass", "fail"] as const).flatMap((list) =>
    (examples?.[list] ?? []).map((example, index) => {
      const holds = reports(fillPlaceholders(example)) === (list === "fail");
      return { at: ["examples", list, index], failure: holds ? undefined : failures[list] };
    })
  );
}
