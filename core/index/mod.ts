export type * from "./types.ts";
export { NoteIndex } from "./note_index.ts";
export { NAME_WEIGHT, type NoteWords, postingCount, postingLength, postingNote } from "./_postings.ts";
export { summarize } from "./_rows.ts";
export type { NoteSource, TextReader } from "./text_reader.ts";
export { dictionaryWords, fold, isPair, words } from "./words.ts";
