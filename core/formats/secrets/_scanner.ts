// Runs detectors over a text and over what it decodes to, and reports each secret once.
import { type Line, lineFinder } from "../rules/lines.ts";
import { decodeParts } from "./_decode.ts";
import type { Detector, Span } from "./_detector.ts";
import { keywordFilter } from "./_keywords.ts";
import { isMedia } from "./_media.ts";
import { WindowedScan } from "./_windows.ts";

/** Where a secret is. `line` and `column` count from 1; `start` and `end` are offsets into the text. */
export interface SecretFind {
  rule: string;
  line: number;
  column: number;
  start: number;
  end: number;
}

export interface ScanOptions {
  /** Whether `cabecao:allow-secret` and the record of accepted finds count. They do only in the user's own text. */
  honourAllow: boolean;
}

/** A find with its value, which must never be shown or stored. */
export interface FoundValue extends SecretFind {
  path?: string;
  value: string;
  /** The text around it on its line, with every find redacted. */
  excerpt(): string;
}

export interface FileScanOptions extends ScanOptions {
  path?: string;
  onFind?(found: FoundValue): void;
}

export interface Scanner {
  /** The finds, in order of position. */
  scan(text: string, options: ScanOptions): SecretFind[];
  /** The same for any file, text or not. Offsets are into its decoded text. */
  scanBytes(bytes: Uint8Array, options: FileScanOptions): SecretFind[];
  /** The same for a file that is written to it in pieces. */
  open(options: FileScanOptions): Pick<WindowedScan, "write" | "end">;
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
const EXCERPT_MARGIN = 60;

type DetectorsFor = (text: string) => Detector[];

function candidatesIn(written: string, layer: number, detectorsFor: DetectorsFor): Candidate[] {
  // Text pasted from a page has no-break spaces. The swap keeps every offset.
  const text = written.replaceAll("\u00a0", " ");
  const plain = detectorsFor(text).flatMap(({ id, generic, find }) => {
    const rank = generic ? layer + GENERIC_RANK : layer;
    return find(text).map((span) => ({ ...span, rule: id, rank }));
  });
  const decoded = layer < MAX_DECODING_LAYERS ? decodeParts(text) : undefined;
  if (!decoded) return plain;
  const encoded = candidatesIn(decoded.text, layer + 1, detectorsFor);
  return plain.concat(encoded.map((found) => ({ ...found, ...decoded.source(found) })));
}

/** A loose rule knows no issuer's prefix, so random bytes match it sooner or later. */
function isLoose({ generic, keywords }: Detector): boolean {
  return generic || keywords.length === 0;
}

/** Replaces each find with `[redacted:<rule>]`. Line breaks inside one stay, so line numbers still hold. */
export function redact(text: string, finds: SecretFind[]): string {
  let redacted = "";
  let done = 0;
  for (const { start, end, rule } of finds.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) redacted += `${text.slice(done, start)}[redacted:${rule}]`;
    redacted += text.slice(Math.max(start, done), end).replace(/[^\r\n]+/g, "");
    done = Math.max(done, end);
  }
  return redacted + text.slice(done);
}

/** `finds` are all those in the text, so that none shows beside this one. */
function excerptOf(text: string, find: SecretFind, finds: SecretFind[]): string {
  const line = lineFinder(text)(find.start);
  const from = Math.max(line.start, find.start - EXCERPT_MARGIN);
  const to = Math.min(line.end, find.end + EXCERPT_MARGIN);
  const shown = finds.filter(({ start, end }) => start < to && end > from)
    .map((near) => ({ ...near, start: Math.max(0, near.start - from), end: near.end - from }));
  return redact(text.slice(from, to), shown).replace(/[\p{C}\ufffd]+/gu, " ").trim();
}

/** `isAccepted` says whether the user has declared a value to be no secret. */
export function createScanner(detectors: Detector[], isAccepted: (value: string) => boolean = () => false): Scanner {
  const allDetectors: DetectorsFor = keywordFilter(detectors);
  const exactDetectors: DetectorsFor = (text) => allDetectors(text).filter((detector) => !isLoose(detector));

  function scan(text: string, { honourAllow }: ScanOptions, detectorsFor = allDetectors): SecretFind[] {
    const candidates = candidatesIn(text, 0, detectorsFor).sort((a, b) => a.start - b.start);
    if (!candidates.length) return [];
    const lineAt = lineFinder(text);
    const kept = honourAllow && text.includes(ALLOW_MARK) ? withoutAllowed(candidates, text) : candidates;
    const finds = groupOverlaps(kept).flatMap(bestInGroup).map(({ rule, start, end }) => {
      const line = lineAt(start);
      return { rule, line: line.number, column: Math.max(1, start - line.start + 1), start, end };
    });
    return honourAllow ? finds.filter(({ start, end }) => !isAccepted(text.slice(start, end))) : finds;
  }

  function open(options: FileScanOptions): WindowedScan {
    const { path, onFind } = options;
    function scanFor(start: Uint8Array): (text: string) => SecretFind[] {
      const detectorsFor = isMedia(start, path) ? exactDetectors : allDetectors;
      return (text) => scan(text, options, detectorsFor);
    }
    return new WindowedScan(scanFor, (find, text, inText) => {
      const excerpt = (): string => excerptOf(text, inText, scan(text, { honourAllow: false }));
      onFind?.({ ...find, path, value: text.slice(inText.start, inText.end), excerpt });
    });
  }

  return {
    scan: (text, options) => scan(text, options),
    open,
    scanBytes(bytes, options) {
      const file = open(options);
      file.write(bytes);
      return file.end();
    },
  };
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
