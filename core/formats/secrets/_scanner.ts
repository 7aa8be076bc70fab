// Runs detectors over a text and over what it decodes to, and reports each secret once.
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
const MAX_DECODING_LAYERS = 3;
/** Added to a generic rule's rank, which puts it behind an exact rule at any layer. */
const GENERIC_RANK = MAX_DECODING_LAYERS + 1;
/** Windows shells write UTF-16, in which a key would otherwise pass unseen. */
const ENCODING_BY_BOM: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };
const WINDOW_BYTES = 16 * 1024 * 1024;
const WINDOW_OVERLAP = 16 * 1024;

export function createScanner(detectors: Detector[]): Scanner {
  const detectorsFor = keywordFilter(detectors);

  function candidatesIn(written: string, layer: number): Candidate[] {
    // Text pasted from a page has no-break spaces. The swap keeps every offset.
    const text = written.replaceAll("\u00a0", " ");
    const plain = detectorsFor(text).flatMap(({ id, generic, find }) => {
      const rank = generic ? layer + GENERIC_RANK : layer;
      return find(text).map((span) => ({ ...span, rule: id, rank }));
    });
    const decoded = layer < MAX_DECODING_LAYERS ? decodeParts(text) : undefined;
    if (!decoded) return plain;
    const encoded = candidatesIn(decoded.text, layer + 1).map((found) => ({ ...found, ...decoded.source(found) }));
    return plain.concat(encoded);
  }

  function scan(text: string, { honourAllow }: ScanOptions): SecretFind[] {
    const candidates = candidatesIn(text, 0).sort((a, b) => a.start - b.start);
    if (!candidates.length) return [];
    const lineAt = lineFinder(text);
    const kept = honourAllow && text.includes(ALLOW_MARK) ? withoutAllowed(candidates, text) : candidates;
    return groupOverlaps(kept).flatMap(bestInGroup).map(({ rule, start, end }) => {
      const line = lineAt(start);
      return { rule, line: line.number, column: Math.max(1, start - line.start + 1), start, end };
    });
  }

  return { scan, scanBytes: (bytes, options) => scanInWindows(bytes, (text) => scan(text, options)) };
}

function withoutAllowed(candidates: Candidate[], text: string): Candidate[] {
  const lineAt = lineFinder(text);
  let lastLine: Line | undefined;
  let allowed = false;
  return candidates.filter(({ start }) => {
    const line = lineAt(start);
    if (line !== lastLine) {
      lastLine = line;
      allowed = text.slice(line.start, line.end).includes(ALLOW_MARK) ||
        ALLOW_LINE.test(text.slice(line.aboveStart, line.start));
    }
    return !allowed;
  });
}

/** Candidates that overlap, directly or through others, and where the last of them ends. */
interface OverlapGroup {
  candidates: Candidate[];
  end: number;
}

/** Takes candidates in order of position. */
function groupOverlaps(candidates: Candidate[]): OverlapGroup[] {
  const groups: OverlapGroup[] = [];
  for (const candidate of candidates) {
    const group = groups.at(-1);
    if (group && candidate.start < group.end) {
      group.candidates.push(candidate);
      group.end = Math.max(group.end, candidate.end);
    } else {
      groups.push({ candidates: [candidate], end: candidate.end });
    }
  }
  return groups;
}

/** Those of the lowest rank: one for each exact rule and position, or else the first generic one. */
function bestInGroup({ candidates, end }: OverlapGroup): Candidate[] {
  const bestRank = candidates.reduce((lowest, { rank }) => Math.min(lowest, rank), Infinity);
  const distinct = new Map<string, Candidate>();
  for (const candidate of candidates) {
    if (candidate.rank !== bestRank) continue;
    const key = bestRank < GENERIC_RANK ? `${candidate.start} ${candidate.rule}` : "generic";
    distinct.getOrInsert(key, candidate);
  }
  const best = [...distinct.values()];
  // The last one covers the rest of the group too, so that redacting leaves no tail of a wider match.
  best[best.length - 1].end = end;
  return best;
}

export function decoderFor(bytes: Uint8Array): TextDecoder {
  return new TextDecoder(ENCODING_BY_BOM[bytes.subarray(0, 2).toHex()]);
}

/** A large attachment does not fit in one string. Windows overlap, so a secret on a border is seen whole. */
function scanInWindows(bytes: Uint8Array, scan: (text: string) => SecretFind[]): SecretFind[] {
  const decoder = decoderFor(bytes);
  if (bytes.length <= WINDOW_BYTES) return scan(decoder.decode(bytes));

  const finds: SecretFind[] = [];
  let text = "";
  /** Where `text` starts in the whole file. */
  let origin = { offset: 0, line: 1, column: 1 };
  function positionInFile(line: number, column: number): { line: number; column: number } {
    return { line: origin.line + line - 1, column: line === 1 ? origin.column + column - 1 : column };
  }
  for (let at = 0; at < bytes.length; at += WINDOW_BYTES) {
    const hasMore = at + WINDOW_BYTES < bytes.length;
    text += decoder.decode(bytes.subarray(at, at + WINDOW_BYTES), { stream: hasMore });
    // A find that starts in the margins is reported by the neighbouring window.
    const from = at === 0 ? 0 : WINDOW_OVERLAP;
    const to = hasMore ? text.length - WINDOW_OVERLAP : text.length;
    for (const { rule, line, column, start, end } of scan(text)) {
      if (start < from || start >= to) continue;
      finds.push({ rule, ...positionInFile(line, column), start: origin.offset + start, end: origin.offset + end });
    }
    if (!hasMore) break;
    const cut = to - WINDOW_OVERLAP;
    const line = lineFinder(text)(cut);
    origin = { offset: origin.offset + cut, ...positionInFile(line.number, cut - line.start + 1) };
    text = text.slice(cut);
  }
  return finds;
}
