import { oneLine } from "../../base/text.ts";

const MAX_TITLE_LENGTH = 70;
const MAX_TITLE_INPUT_LENGTH = 400;
/** What starts a heading, a quotation, a list item or a task; and emphasis, code and wikilink brackets. */
const MARKDOWN_SYNTAX = /^[#>*+\s-]*(\d{1,2}[.)]\s+|\[[ x]\]\s+)?|[*`]|\[\[|\]\]/g;
const SENTENCE_END = /(?<=[.!?])\s|(?<=[。！？])/;
const CUT_WORD_OR_CHARACTER = /\s\S*$|[\ud800-\udbff]$/;

/** The first sentence, without Markdown's syntax, cut at a word. */
export function titleFrom(content: string): string {
  const [firstLine] = content.trim().split("\n", 1);
  const plain = firstLine.slice(0, MAX_TITLE_INPUT_LENGTH).replace(MARKDOWN_SYNTAX, "");
  const [firstSentence] = plain.split(SENTENCE_END, 1);
  const title = oneLine(firstSentence).replace(/[.:。]$/, "");
  if (title.length <= MAX_TITLE_LENGTH) return title || "Note";
  return `${title.slice(0, MAX_TITLE_LENGTH).replace(CUT_WORD_OR_CHARACTER, "")}…`;
}

/** The content with no blank lines at its start, and one line ending at its end. */
