// Finds many names in much prose in one pass, by hashing words: its cost does not grow with the names.
import { UNSPACED_SCRIPTS } from "../../base/writing_systems.ts";
import { foldName, type Note, proseOf } from "../../formats/notes/mod.ts";

export interface NameSearch {
  /** Folded. */
  names: string[];
  notes: (Pick<Note, "text" | "bodyStart"> & { headings: [start: number, end: number][] })[];
}

export type NameSpan = [name: string, start: number, end: number, words: number];

const MOST_WORDS = 24;
const [UNKNOWN, SEPARATOR, ACCENT, IDEOGRAPH] = [0, 1, 2, 3];
const [BEGINNING, WHOLE_NAME] = [1, 2];
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, "u");
const NOT_PROSE = /(?:https?:\/\/|www\.)\S+|<\/?[a-z][^<>\n]{0,500}>|\{\{[^{}\n]{0,200}\}\}/g;
/** For each UTF-16 unit, one of the classes above, or its letter without case or accent. */
const classes = new Uint16Array(0x10000);

function classify(code: number): number {
  const character = String.fromCharCode(code);
  if (/\p{M}|[\u1160-\u11ff]/u.test(character)) return ACCENT;
  if (UNSPACED.test(character)) return IDEOGRAPH;
  return /[\p{L}\p{N}]/u.test(character) ? foldName(character).normalize("NFD").charCodeAt(0) : SEPARATOR;
}

function mix(hash: number, value: number): number {
  return (Math.imul(hash, 0x01000193) + value) & 0x3fffffff;
}

let wordBuffer = new Int32Array(0);

/** Start, end and hash of each word, one after another, until the next call. An ideograph is a word. */
function wordsOf(text: string): Int32Array {
  if (wordBuffer.length < 3 * text.length) wordBuffer = new Int32Array(4 * text.length);
  const [words, kinds] = [wordBuffer, classes];
  let count = 0;
  for (let at = 0, start = -1, hash = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const kind = kinds[code] === UNKNOWN ? kinds[code] = classify(code) : kinds[code];
    if (kind > IDEOGRAPH) {
      hash = mix(start < 0 ? 0 : hash, kind);
      if (start < 0) start = at;
    } else if (kind !== ACCENT) {
      if (start >= 0) count = putWord(words, count, start, at, hash);
      if (kind === IDEOGRAPH) count = putWord(words, count, at, at + 1, code);
      start = -1;
    }
  }
  return words.subarray(0, count);
}

function putWord(words: Int32Array, count: number, start: number, end: number, hash: number): number {
  words[count] = start;
  words[count + 1] = end;
  words[count + 2] = hash;
  return count + 3;
}

/** Part of a path, an address, a file name or a hyphenated word. */
function isFragment(prose: string, start: number, end: number): boolean {
  return /[/\\@#]$|\w[-_.'’]$/.test(prose.slice(Math.max(0, start - 2), start)) ||
    /^[/\\@]|^[-_.]\w|^::/.test(prose.slice(end, end + 2));
}

let segmenter: Intl.Segmenter | undefined;

/** Where words have no spaces, a name may begin or end inside a longer word. */
function splitsWord(prose: string, at: number): boolean {
  if (at === 0 || classes[prose.charCodeAt(at - 1)] !== IDEOGRAPH || classes[prose.charCodeAt(at)] !== IDEOGRAPH) {
    return false;
  }
  const from = Math.max(0, at - 6);
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return segmenter.segment(prose.slice(from, at + 6)).containing(at - from)?.index !== at - from;
}

/** For each note, the first place outside a heading where each name stands. Of overlapping names, the longest counts. */
export function namesInProse({ names, notes }: NameSearch): NameSpan[][] {
  const known = new Set(names);
  /** Marks the hashes of every name's first words. A chance mark costs only a look at the names. */
  const marks = new Uint8Array(2 ** Math.ceil(Math.log2(16 * names.length + 1)));
  for (const name of names) {
    const words = wordsOf(name);
    if (words.length > 3 * MOST_WORDS || !/\p{L}/u.test(name)) known.delete(name);
    else {
      for (let n = 2, hash = 0; n < words.length; n += 3) {
        marks[slotOf(hash = mix(hash, words[n]), marks)] |= n === words.length - 1 ? WHOLE_NAME : BEGINNING;
      }
    }
  }
  return notes.map((note) => namesIn(note, known, marks));
}

function slotOf(hash: number, marks: Uint8Array): number {
  return (hash ^ hash >>> 13) & marks.length - 1;
}

function namesIn(note: NameSearch["notes"][number], known: Set<string>, marks: Uint8Array): NameSpan[] {
  const prose = proseOf(note).replace(NOT_PROSE, (found) => "\0".repeat(found.length));
  const words = wordsOf(prose);
  const found = new Map<string, NameSpan>();
  const { headings } = note;
  for (let first = 0, heading = 0; first < words.length; first += 3) {
    let longest: { last: number; name: string } | undefined;
    const start = words[first];
    for (let last = first, hash = 0; last < words.length; last += 3) {
      const mark = marks[slotOf(hash = mix(hash, words[last + 2]), marks)];
      if (mark === 0) break;
      const name = mark & WHOLE_NAME && foldName(prose.slice(start, words[last + 1]));
      if (name && known.has(name)) longest = { last, name };
    }
    if (!longest) continue;
    const length = (longest.last - first) / 3 + 1;
    first = longest.last;
    const end = words[first + 1];
    while (heading < headings.length && headings[heading][1] <= start) heading++;
    if (found.has(longest.name) || headings[heading]?.[0] <= start) continue;
    if (isFragment(prose, start, end) || splitsWord(prose, start) || splitsWord(prose, end)) continue;
    found.set(longest.name, [longest.name, start, end, length]);
  }
  return [...found.values()];
}

/** Letters and digits, of which an ideograph counts as two. */
export function weightOf(text: string): number {
  let weight = 0;
  for (let at = 0; at < text.length; at++) {
    const kind = classes[text.charCodeAt(at)] || classify(text.charCodeAt(at));
    weight += kind === IDEOGRAPH ? 2 : Number(kind > IDEOGRAPH);
  }
  return weight;
}
