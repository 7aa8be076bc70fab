// Reads a short text as the statements that it makes, so that two texts can be told to say the same.
import { normalizeText } from "../../base/text.ts";

const STATEMENT_END = /\n|(?<=[.!;])\s|(?<=。)/;
/** A plain word whose first letter alone is a capital, and no part of a flag, a path or a name in code. */
const CAPITALISED_WORD = /(?<=^|[\s("“])\p{Lu}\p{Ll}{2,}(?=$|[\s,:?)"”'’])|^\p{Lu}(?=\p{Ll}?(\s|$))/gu;

/**
 * Sentences and lines, with spacing, bullets and closing punctuation evened out. Signs and symbols stay, and so does
 * letter case wherever it could be the difference: `-d` and `-D`, `Mb` and `MB`.
 */
export function statementsOf(text: string): string[] {
  return normalizeText(text, "NFKC").split(STATEMENT_END)
    .map((statement) => statement.trim().replace(/^[-*+] /, "").replace(/[.!;。]$/, "").replace(/\s+/g, " "))
    .map((statement) => statement.replace(CAPITALISED_WORD, (word) => word.toLowerCase()))
    .filter((statement) => statement !== "");
}
