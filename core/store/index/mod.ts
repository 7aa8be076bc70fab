export type * from "./types.ts";
export { NoteIndex } from "./note_index.ts";
export { NAME_WEIGHT, postingCount, postingLength, postingNote } from "./_postings.ts";
export { summarize } from "./_rows.ts";
export { WordCounter } from "./_word_counter.ts";
export type { StoredHeading, StoredNote, TextReader } from "./text_reader.ts";
export { dictionaryWords, fold, holdsPhrase, indexOfWord, isPair, isUnspaced, words } from "./words.ts";
