import type { Detector } from "./_detector.ts";

interface Keyword {
  /** Made on first use: a short text starts few of the keywords. */
  pattern?: RegExp;
  text: string;
  detector: Detector;
}

const HASHED_LENGTH = 3;
const HASH_MASK = 0x7fff;

/** Keeps five bits of each of the last three characters, which makes the two cases of an ASCII letter equal. */
function rollHash(hash: number, code: number): number {
  return ((hash << 5) | (code & 0b11111)) & HASH_MASK;
}

function hashOfStart(keyword: string): number {
  let hash = 0;
  for (let at = 0; at < HASHED_LENGTH; at++) hash = rollHash(hash, keyword.charCodeAt(at));
  return hash;
}

/** Picks the detectors whose keywords a text holds, in any letter case, in one pass however many there are. */
export function keywordFilter(detectors: Detector[]): (text: string) => Detector[] {
  const byStart = new Map<number, Keyword[]>();
  /** The keys of `byStart`, as a table that is faster to test at every character. */
  const startsKeyword = new Uint8Array(HASH_MASK + 1);
  /** Too short for the hash, or in letters whose case it does not fold. These few are searched one by one. */
  const unhashed: { pattern: RegExp; detector: Detector }[] = [];
  for (const detector of detectors) {
    for (const keyword of detector.keywords) {
      if (/^[ -~]{3}/.test(keyword)) {
        const hash = hashOfStart(keyword);
        startsKeyword[hash] = 1;
        byStart.getOrInsert(hash, []).push({ text: keyword, detector });
      } else {
        unhashed.push({ pattern: new RegExp(RegExp.escape(keyword), "i"), detector });
      }
    }
  }

  return (text) => {
    const matched = new Set(unhashed.filter(({ pattern }) => pattern.test(text)).map(({ detector }) => detector));
    let hash = 0;
    for (let at = 0; at < text.length; at++) {
      hash = rollHash(hash, text.charCodeAt(at));
      if (startsKeyword[hash] === 0) continue;
      for (const keyword of byStart.get(hash)!) {
        keyword.pattern ??= new RegExp(RegExp.escape(keyword.text), "iy");
        const { pattern, detector } = keyword;
        pattern.lastIndex = at + 1 - HASHED_LENGTH;
        if (!matched.has(detector) && pattern.test(text)) matched.add(detector);
      }
    }
    return detectors.filter((detector) => detector.keywords.length === 0 || matched.has(detector));
  };
}
