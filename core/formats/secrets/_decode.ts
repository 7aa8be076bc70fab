// Decodes the encoded stretches of a text, and remembers where each came from.
import type { Span } from "./_detector.ts";
import { labelledCells } from "./_tables.ts";

export interface Decoded {
  /** Everything that decoded to readable text, with a break between stretches. */
  text: string;
  /** The span of the original that a span of `text` came from. */
  source(span: Span): Span;
}

interface Part extends Span {
  text: string;
}

/** No built-in pattern matches across this. */
const BREAK = "\n\0\n";
const MIN_TEXT_LENGTH = 12;
/** A run of base64 or hex digits, with its further lines when it is wrapped. */
const DIGIT_RUN = /[\w+/-]+(?:(?<=[\w+/-]{40})\r?\n[ \t>]{0,40}[\w+/-]+){0,100000}/y;
/** By ASCII code: 1 for a digit of base64 or hex. */
const IS_DIGIT = Uint8Array.from({ length: 128 }, (_, code) => /[\w+/-]/.test(String.fromCharCode(code)) ? 1 : 0);
const MIN_RUN_LENGTH = 16;
/** Encoded text is dense in capitals. Words, paths and slugs, which are most long runs, are not. */
const BASE64_LIKE = /[A-Z](?:[^A-Z]{0,7}[A-Z]){4}/;
/** Hex of printable ASCII, which a hash almost never holds for this long. */
const HEX_TEXT = /(?:[2-7][0-9a-f]){12}/i;
const HEX_RUN = /[0-9a-f]{24,}/gi;
/** Bytes written one by one: `67 68`, `67:68`, `\x67\x68`. Only a dump of text starts so. */
const HEX_DUMP = /(?:\\x[2-7][0-9a-fA-F]){12,4096}|[2-7][0-9a-fA-F](?:[ :][02-7][0-9a-fA-F]){11,4096}/g;
/** Percent-encoding, the backslash that editors put before `_` in Markdown, and characters of no width. */
const ESCAPE = /(?:%[0-9a-fA-F]{2}){1,4096}|\\[_/-]|[\u00ad\u200b-\u200d\u2060\ufeff]/g;
const READABLE = /[^\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]+/g;
const utf8 = new TextDecoder();

/** The index of the last of some ascending numbers that is at most `value`. */
function lastIndexAtMost(ascending: number[], value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (ascending[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function decodeParts(text: string): Decoded | undefined {
  const parts = [...digitParts(text), ...escapedParts(text), ...cellParts(text)];
  if (!parts.length) return undefined;
  const offsets: number[] = [];
  let length = 0;
  for (const part of parts) {
    offsets.push(length);
    length += part.text.length;
  }
  /** A copied character maps to itself, and a decoded one to its whole stretch. */
  const spanOfCharacter = (offset: number): Span => {
    const index = lastIndexAtMost(offsets, offset);
    const part = parts[index];
    const start = part.start + offset - offsets[index];
    const wasCopied = part.text.length === part.end - part.start;
    return wasCopied ? { start, end: start + 1 } : part;
  };
  return {
    text: parts.map((part) => part.text).join(""),
    source({ start, end }: Span): Span {
      const first = spanOfCharacter(start);
      return { start: first.start, end: Math.max(first.end, spanOfCharacter(end - 1).end) };
    },
  };
}

function* digitParts(text: string): Generator<Part> {
  let index = nextRun(text, 0);
  while (index >= 0) {
    DIGIT_RUN.lastIndex = index;
    const [run] = DIGIT_RUN.exec(text)!;
    const readings = readingsOf(run.includes("\n") ? run.replace(/[\s>]/g, "") : run);
    if (readings.length) yield* readableParts(readings, { start: index, end: index + run.length });
    index = nextRun(text, index + run.length);
  }
  for (const { 0: run, index } of text.matchAll(HEX_DUMP)) {
    const bytes = Uint8Array.fromHex(run.replace(/\\x|[ :]/g, ""));
    yield* readableParts([bytes], { start: index, end: index + run.length });
  }
}

/**
 * Where the next long run of digits starts, or -1. It reads each window from its end, so one space skips the whole
 * window and most of a text is never looked at.
 */
function nextRun(text: string, from: number): number {
  while (from + MIN_RUN_LENGTH <= text.length) {
    let at = from + MIN_RUN_LENGTH - 1;
    while (at >= from && text.charCodeAt(at) < 128 && IS_DIGIT[text.charCodeAt(at)]) at--;
    if (at < from) return from;
    from = at + 1;
  }
  return -1;
}

/** A last digit that makes no whole byte is dropped. */
function fromHex(digits: string): Uint8Array {
  return Uint8Array.fromHex(digits.length % 2 === 1 ? digits.slice(0, -1) : digits);
}

/** The same for base64. */
function fromBase64(digits: string): Uint8Array {
  return Uint8Array.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}

/** A run may begin with something else, such as a path, so every alignment is tried. */
function readingsOf(run: string): Uint8Array[] {
  const readings: Uint8Array[] = [];
  if (HEX_TEXT.test(run)) {
    for (const hex of run.match(HEX_RUN) ?? []) readings.push(fromHex(hex), fromHex(hex.slice(1)));
  }
  if (BASE64_LIKE.test(run) && /[a-z]/.test(run)) {
    const digits = run.replaceAll("-", "+").replaceAll("_", "/");
    for (const skip of [0, 1, 2, 3]) readings.push(fromBase64(digits.slice(skip)));
  }
  return readings;
}

function* readableParts(readings: Uint8Array[], span: Span): Generator<Part> {
  for (const bytes of readings) {
    if (!holdsText(bytes)) continue;
    for (const [text] of utf8.decode(bytes).matchAll(READABLE)) {
      if (text.length < MIN_TEXT_LENGTH) continue;
      yield { ...span, text };
      yield { ...span, text: BREAK };
    }
  }
}

/** Every secret has a stretch of printable ASCII. Looking for one is cheaper than decoding noise. */
function holdsText(bytes: Uint8Array): boolean {
  let printable = 0;
  for (let at = 0; at < bytes.length && printable < MIN_TEXT_LENGTH; at++) {
    printable = bytes[at] >= 0x20 && bytes[at] < 0x7f ? printable + 1 : 0;
  }
  return printable === MIN_TEXT_LENGTH;
}

/** Each word that holds an escape, as the pieces that were copied and the pieces that were decoded. */
function* escapedParts(text: string): Generator<Part> {
  const copy = (start: number, end: number): Part => ({ start, end, text: text.slice(start, end) });
  const endsWord = (at: number): boolean => text.charCodeAt(at) <= 0x20;
  const escapes = text.matchAll(ESCAPE);
  let escape = escapes.next().value;
  while (escape) {
    let wordStart = escape.index;
    while (wordStart > 0 && !endsWord(wordStart - 1)) wordStart--;
    let wordEnd = escape.index;
    while (wordEnd < text.length && !endsWord(wordEnd)) wordEnd++;

    let done = wordStart;
    while (escape && escape.index < wordEnd) {
      yield copy(done, escape.index);
      done = escape.index + escape[0].length;
      yield { start: escape.index, end: done, text: unescaped(escape[0]) };
      escape = escapes.next().value;
    }
    yield copy(done, wordEnd);
    yield { start: wordEnd, end: wordEnd, text: BREAK };
  }
}

/** A cell of a table, as if its column's name stood before it. */
function* cellParts(text: string): Generator<Part> {
  for (const { label, start, end } of labelledCells(text)) {
    yield { start, end: start, text: `${label}: ` };
    yield { start, end, text: text.slice(start, end) };
    yield { start: end, end, text: BREAK };
  }
}

function unescaped(escape: string): string {
  return escape.startsWith("%") ? utf8.decode(Uint8Array.fromHex(escape.replaceAll("%", ""))) : escape.slice(1);
}
