// Finds the names of all notes in all prose in one pass, by hashing words: its cost does not grow with the names.
import { foldName, proseOf } from "../notes/mod.ts";
import type { NoteRow } from "./_note_row.ts";
import type { Vault } from "./_vault.ts";

export interface Mention {
  to: NoteRow;
  text: string;
  offset: number;
  words: number;
  /** How many notes have this name in their prose. Shared by its mentions. */
  tally: { notes: number };
}

const MOST_WORDS = 24;
const [UNKNOWN, SEPARATOR, ACCENT, IDEOGRAPH] = [0, 1, 2, 3];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/u;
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

/** Start, end and hash of each word, one after another. An ideograph is a word. */
function wordsOf(text: string): number[] {
  const words = [];
  let start = -1;
  let hash = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const kind = classes[code] === UNKNOWN ? classes[code] = classify(code) : classes[code];
    if (kind > IDEOGRAPH) {
      if (start < 0) [start, hash] = [at, 0];
      hash = mix(hash, kind);
    } else if (kind !== ACCENT) {
      if (start >= 0) words.push(start, at, hash);
      if (kind === IDEOGRAPH) words.push(at, at + 1, code);
      start = -1;
    }
  }
  return words;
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

/** For each note, its first mention of each other note. A name that several notes have names none of them. */
export function findMentions(vault: Vault): Map<NoteRow, Mention[]> {
  /** The hashes of every name's first words: true where they make up a whole name. */
  const beginnings = new Map<number, boolean>();
  for (const name of vault.byName.keys()) {
    const words = wordsOf(name);
    if (words.length > 3 * MOST_WORDS || !/\p{L}/u.test(name)) continue;
    for (let n = 2, hash = 0; n < words.length; n += 3) {
      hash = mix(hash, words[n]);
      beginnings.set(hash, n === words.length - 1 || (beginnings.get(hash) ?? false));
    }
  }
  const tallies = new Map<string, Mention["tally"]>();

  function mentionsIn(note: NoteRow): Mention[] {
    const prose = proseOf(note.parsed).replace(NOT_PROSE, (found) => "\0".repeat(found.length));
    const words = wordsOf(prose);
    const found = new Map<NoteRow, Mention>();
    const { headings } = note.parsed;
    for (let first = 0, heading = 0; first < words.length; first += 3) {
      let longest: { last: number; name: string } | undefined;
      const start = words[first];
      for (let last = first, hash = 0; last < words.length; last += 3) {
        const whole = beginnings.get(hash = mix(hash, words[last + 2]));
        if (whole === undefined) break;
        const name = whole && foldName(prose.slice(start, words[last + 1]));
        if (name && vault.byName.has(name)) longest = { last, name };
      }
      if (!longest) continue;
      const length = (longest.last - first) / 3 + 1;
      first = longest.last;
      const end = words[first + 1];
      const [to, ...others] = vault.byName.get(longest.name)!;
      while (heading < headings.length && headings[heading].contentStart <= start) heading++;
      if (others.length > 0 || to === note || found.has(to) || headings[heading]?.start <= start) continue;
      if (isFragment(prose, start, end) || splitsWord(prose, start) || splitsWord(prose, end)) continue;
      const tally = tallies.getOrInsert(longest.name, { notes: 0 });
      tally.notes++;
      found.set(to, { to, text: note.parsed.text.slice(start, end).normalize(), offset: start, words: length, tally });
    }
    return [...found.values()];
  }

  return new Map(vault.notes.values().map((note) => [note, mentionsIn(note)]));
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
