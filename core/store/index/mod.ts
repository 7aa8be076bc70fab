export type * from "./types.ts";
export { NoteIndex } from "./note_index.ts";
export { comparePaths } from "./_paths.ts";
export { NAME_WEIGHT, postingCount, postingLength, postingNote } from "./_postings.ts";
export type { MemoryOutline, MemoryPosting, MemoryReader, MemoryRow } from "./memory_reader.ts";
export { dateOf, summarize } from "./_rows.ts";
export { comparable, leafValues } from "./_extract.ts";
export { isComparable } from "./_properties.ts";
export { isTaskField, TASK_FIELDS } from "./_tasks.ts";
export type { ResolvedLink } from "./link_reader.ts";
export type { ListReader } from "./list_reader.ts";
export { WordCounter } from "./_word_counter.ts";
export type { DateKind, StoredHeading, StoredNote, TextReader } from "./text_reader.ts";
export {
  camelCaseWords,
  dictionaryWords,
  fold,
  holdsPhrase,
  indexOfWord,
  isPair,
  isUnspaced,
  MAX_WORD_LENGTH,
  splitCamelCase,
  words,
} from "./words.ts";
