import type { Detector } from "./_detector.ts";

interface Keyword {
  pattern: RegExp;
  detector: Detector;
}

const HASHED_LENGTH = 3;

/** Keeps five bits of each of the last three characters, which makes the two cases of an ASCII letter equal. */
function roll(hash: number, code: number): number {
  return (hash << 5 | code & 31) & 0x7fff;
}

/** Picks the detectors whose keywords a text holds, in any letter case, in one pass however many there are. */
export function keywordFilter(detectors: Detector[]): (text: string) => Detector[] {
  const startsKeyword = new Uint8Array(0x8000);
  const byStart = new Map<number, Keyword[]>();
  /** Too short for the hash, or in letters whose case it does not fold. These few are searched one by one. */
  const unhashed: Keyword[] = [];
  for (const detector of detectors) {
    for (const keyword of detector.keywords) {
      const isHashed = /^[ -~]{3}/.test(keyword);
      const entry = { pattern: new RegExp(RegExp.escape(keyword), isHashed ? "iy" : "i"), detector };
      if (!isHashed) {
        unhashed.push(entry);
        continue;
      }
      const hash = [...keyword.slice(0, HASHED_LENGTH)].reduce((sum, letter) => roll(sum, letter.charCodeAt(0)), 0);
      startsKeyword[hash] = 1;
      byStart.set(hash, [...byStart.get(hash) ?? [], entry]);
    }
  }

  return (text) => {
    const woken = new Set(unhashed.filter(({ pattern }) => pattern.test(text)).map(({ detector }) => detector));
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      if (startsKeyword[hash] === 0) continue;
      for (const { pattern, detector } of byStart.get(hash)!) {
        pattern.lastIndex = at + 1 - HASHED_LENGTH;
        if (!woken.has(detector) && pattern.test(text)) woken.add(detector);
      }
    }
    return detectors.filter((detector) => detector.keywords.length === 0 || woken.has(detector));
  };
}
