// Finds many names in much prose in one pass, by hashing words: its cost does not grow with the number of names.
import { foldName, type Note, proseOf } from "../../formats/notes/mod.ts";
import { addToHash, isIdeograph, splitWords, WORD_END, WORD_HASH, WORD_SIZE, WORD_START } from "./_words.ts";

type Range = [start: number, end: number];
type SearchedNote = Pick<Note, "text" | "bodyStart"> & { headings: Range[] };

export interface NameSearch {
  /** As `foldName` gives them. */
  names: string[];
  notes: SearchedNote[];
}

/** A tuple, because many of them are copied from one thread to another. */
export type NameSpan = [name: string, start: number, end: number, words: number];

interface NameTable {
  names: Set<string>;
  /** Flags by the hash of a run of words. A collision costs only a look-up in `names`. */
  flags: Uint8Array;
}

/** The flags: these words are how some name starts, or are all of one. */
const NAME_PREFIX = 1;
const WHOLE_NAME = 2;
const SLOTS_PER_NAME = 16;
const MAX_WORDS_IN_NAME = 24;
/** How many characters on each side the segmenter sees when it looks for a word boundary. */
const SEGMENTER_CONTEXT = 6;
/** Addresses, HTML tags and template placeholders. */
const NOT_PROSE = /(?:https?:\/\/|www\.)\S+|<\/?[a-z][^<>\n]{0,500}>|\{\{[^{}\n]{0,200}\}\}/g;

let segmenter: Intl.Segmenter | undefined;

/** The length of `flags` is a power of two. */
function slotOf(hash: number, flags: Uint8Array): number {
  return (hash ^ (hash >>> 13)) & (flags.length - 1);
}

function buildNameTable(candidates: string[]): NameTable {
  const names = new Set<string>();
  const flags = new Uint8Array(2 ** Math.ceil(Math.log2(SLOTS_PER_NAME * candidates.length + 1)));
  for (const name of candidates) {
    const words = splitWords(name);
    if (words.length > MAX_WORDS_IN_NAME * WORD_SIZE || !/\p{L}/u.test(name)) continue;
    names.add(name);
    let hash = 0;
    for (let word = 0; word < words.length; word += WORD_SIZE) {
      hash = addToHash(hash, words[word + WORD_HASH]);
      const isLastWord = word + WORD_SIZE === words.length;
      flags[slotOf(hash, flags)] |= isLastWord ? WHOLE_NAME : NAME_PREFIX;
    }
  }
  return { names, flags };
}

/** Whether the match is part of a path, an address, a file name or a hyphenated word. */
function isFragment(prose: string, start: number, end: number): boolean {
  const before = prose.slice(Math.max(0, start - 2), start);
  const after = prose.slice(end, end + 2);
  return /[/\\@#]$|\w[-_.'’]$/.test(before) || /^[/\\@]|^[-_.]\w|^::/.test(after);
}

/** Where words have no spaces, a match may begin or end inside a longer word. */
function isInsideWord(prose: string, offset: number): boolean {
  if (offset === 0 || offset === prose.length) return false;
  if (!isIdeograph(prose.charCodeAt(offset - 1)) || !isIdeograph(prose.charCodeAt(offset))) return false;
  const from = Math.max(0, offset - SEGMENTER_CONTEXT);
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const word = segmenter.segment(prose.slice(from, offset + SEGMENTER_CONTEXT)).containing(offset - from);
  return word?.index !== offset - from;
}

/** The longest name that starts at the word `first`. Both `first` and `last` are positions in `words`. */
function longestNameAt(
  prose: string,
  words: Int32Array,
  first: number,
  { names, flags }: NameTable,
): { name: string; last: number } | undefined {
  let longest: { name: string; last: number } | undefined;
  let hash = 0;
  for (let last = first; last < words.length; last += WORD_SIZE) {
    hash = addToHash(hash, words[last + WORD_HASH]);
    const flag = flags[slotOf(hash, flags)];
    if (flag === 0) break;
    if ((flag & WHOLE_NAME) === 0) continue;
    const name = foldName(prose.slice(words[first + WORD_START], words[last + WORD_END]));
    if (names.has(name)) longest = { name, last };
  }
  return longest;
}

function namesInNote(note: SearchedNote, table: NameTable): NameSpan[] {
  // What is not prose is blanked rather than removed, so that offsets stay those of the note.
  const prose = proseOf(note).replace(NOT_PROSE, (match) => "\0".repeat(match.length));
  const words = splitWords(prose);
  const { headings } = note;
  const found = new Map<string, NameSpan>();
  let nextHeading = 0;
  for (let word = 0; word < words.length; word += WORD_SIZE) {
    const match = longestNameAt(prose, words, word, table);
    if (!match) continue;
    const start = words[word + WORD_START];
    const end = words[match.last + WORD_END];
    const wordCount = (match.last - word) / WORD_SIZE + 1;
    // The search goes on after the match, whether or not it counts.
    word = match.last;

    while (nextHeading < headings.length && headings[nextHeading][1] <= start) nextHeading++;
    const isInHeading = nextHeading < headings.length && headings[nextHeading][0] <= start;
    if (isInHeading || found.has(match.name)) continue;
    if (isFragment(prose, start, end) || isInsideWord(prose, start) || isInsideWord(prose, end)) continue;
    found.set(match.name, [match.name, start, end, wordCount]);
  }
  return [...found.values()];
}

/** For each note, the first place outside a heading where each name occurs. Of overlapping names, the longest counts. */
export function namesInProse({ names, notes }: NameSearch): NameSpan[][] {
  const table = buildNameTable(names);
  return notes.map((note) => namesInNote(note, table));
}
