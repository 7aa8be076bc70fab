import { type Line, lineFinder } from "../rules/lines.ts";
import { decodeParts } from "./_decode.ts";
import type { Detector, Span } from "./_detector.ts";
import { keywordFilter } from "./_keywords.ts";

/** Where a secret is. `line` and `column` count from 1; `start` and `end` are offsets into the text. */
export interface SecretFind {
  rule: string;
  line: number;
  column: number;
  start: number;
  end: number;
}

export interface ScanOptions {
  /** Whether `cabecao:allow-secret` counts. It does only in the user's own text. */
  honourAllow: boolean;
}

export interface Scanner {
  /** The finds, in order of position. */
  scan(text: string, options: ScanOptions): SecretFind[];
  /** The same for any file, text or not. Offsets are into its decoded text. */
  scanBytes(bytes: Uint8Array, options: ScanOptions): SecretFind[];
}

interface Candidate extends Span {
  rule: string;
  /** Of overlapping candidates the lowest rank is reported: exact before generic, plain before decoded. */
  rank: number;
}

const ALLOW_MARK = "cabecao:allow-secret";
/** The mark with nothing but comment signs around it. */
const ALLOW_LINE = /^[\s<!\-%#/*;>]*cabecao:allow-secret[\s\-%*/>]*$/;
const DECODING_LAYERS = 3;
const GENERIC_RANK = DECODING_LAYERS + 1;
/** Windows shells write UTF-16, in which a key would otherwise pass unseen. */
const ENCODING_BY_MARK: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };
const WINDOW_BYTES = 16 * 1024 * 1024;
const WINDOW_OVERLAP = 16 * 1024;

export function createScanner(detectors: Detector[]): Scanner {
  const detectorsFor = keywordFilter(detectors);

  function candidatesIn(written: string, layer: number): Candidate[] {
    // Text pasted from a page has no-break spaces. The swap keeps every offset.
    const text = written.replaceAll("\u00a0", " ");
    const plain = detectorsFor(text).flatMap(({ id, generic, find }) =>
      find(text).map((span) => ({ ...span, rule: id, rank: layer + (generic ? GENERIC_RANK : 0) }))
    );
    const decoded = layer < DECODING_LAYERS ? decodeParts(text) : undefined;
    if (!decoded) return plain;
    return plain.concat(candidatesIn(decoded.text, layer + 1).map((found) => ({ ...found, ...decoded.source(found) })));
  }

  function scan(text: string, { honourAllow }: ScanOptions): SecretFind[] {
    const candidates = candidatesIn(text, 0).sort((a, b) => a.start - b.start);
    if (!candidates.length) return [];
    const lineAt = lineFinder(text);
    const kept = honourAllow && text.includes(ALLOW_MARK) ? withoutAllowed(candidates, text) : candidates;
    return bestOfOverlaps(kept).map(({ rule, start, end }) => {
      const line = lineAt(start);
      return { rule, line: line.number, column: Math.max(1, start - line.start + 1), start, end };
    });
  }

  return { scan, scanBytes: (bytes, options) => scanInWindows(bytes, (text) => scan(text, options)) };
}

function withoutAllowed(candidates: Candidate[], text: string): Candidate[] {
  const lineAt = lineFinder(text);
  let judged: Line | undefined;
  let allowed = false;
  return candidates.filter(({ start }) => {
    const line = lineAt(start);
    if (line !== judged) {
      judged = line;
      allowed = text.slice(line.start, line.end).includes(ALLOW_MARK) ||
        ALLOW_LINE.test(text.slice(line.aboveStart, line.start));
    }
    return !allowed;
  });
}

/** Takes candidates in order of position. */
function bestOfOverlaps(candidates: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  let group: Candidate[] = [];
  let groupEnd = 0;
  const closeGroup = (): void => {
    const best = group.reduce((rank, candidate) => Math.min(rank, candidate.rank), Infinity);
    const distinct = new Map<string, Candidate>();
    for (const candidate of group.filter(({ rank }) => rank === best)) {
      const key = best < GENERIC_RANK ? `${candidate.start} ${candidate.rule}` : "generic";
      if (!distinct.has(key)) distinct.set(key, candidate);
    }
    for (const candidate of distinct.values()) kept.push(candidate);
    // The last one stands for the rest of the group too, so that redacting leaves no tail of a wider match.
    if (distinct.size) kept[kept.length - 1].end = groupEnd;
    group = [];
  };
  for (const candidate of candidates) {
    if (candidate.start >= groupEnd) closeGroup();
    group.push(candidate);
    groupEnd = Math.max(groupEnd, candidate.end);
  }
  closeGroup();
  return kept;
}

export function decoderFor(bytes: Uint8Array): TextDecoder {
  return new TextDecoder(ENCODING_BY_MARK[bytes.subarray(0, 2).toHex()]);
}

/** A large attachment does not fit in one string. Windows overlap, so a secret on a border is seen whole. */
function scanInWindows(bytes: Uint8Array, scan: (text: string) => SecretFind[]): SecretFind[] {
  const decoder = decoderFor(bytes);
  if (bytes.length <= WINDOW_BYTES) return scan(decoder.decode(bytes));

  const finds: SecretFind[] = [];
  let text = "";
  let origin = { offset: 0, line: 1, column: 1 };
  const place = (line: number, column: number): { line: number; column: number } => (
    { line: origin.line + line - 1, column: line === 1 ? origin.column + column - 1 : column }
  );
  for (let at = 0; at < bytes.length; at += WINDOW_BYTES) {
    const more = at + WINDOW_BYTES < bytes.length;
    text += decoder.decode(bytes.subarray(at, at + WINDOW_BYTES), { stream: more });
    const from = at === 0 ? 0 : WINDOW_OVERLAP;
    const to = more ? text.length - WINDOW_OVERLAP : text.length;
    for (const { rule, line, column, start, end } of scan(text)) {
      if (start < from || start >= to) continue;
      finds.push({ rule, ...place(line, column), start: origin.offset + start, end: origin.offset + end });
    }
    if (!more) break;
    const cut = to - WINDOW_OVERLAP;
    const line = lineFinder(text)(cut);
    origin = { offset: origin.offset + cut, ...place(line.number, cut - line.start + 1) };
    text = text.slice(cut);
  }
  return finds;
}
