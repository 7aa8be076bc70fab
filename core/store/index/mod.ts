export type * from "./types.ts";
export { NoteIndex } from "./note_index.ts";
export { comparePaths } from "./_paths.ts";
export { NAME_WEIGHT, postingCount, postingLength, postingNote } from "./_postings.ts";
export type { MemoryOutline, MemoryPosting, MemoryReader, MemoryRow } from "./memory_reader.ts";
export { dateOf, summarize } from "./_rows.ts";
export { WordCounter } from "./_word_counter.ts";
export type { StoredHeading, StoredNote, TextReader } from "./text_reader.ts";
export {
  dictionaryWords,
  fold,
  holdsPhrase,
  indexOfWord,
  isPair,
  isUnspaced,
  MAX_WORD_LENGTH,
  words,
} from "./words.ts";
