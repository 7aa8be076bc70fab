/** Sixteen hex digits from two FNV-style hashes. Lint baselines and short references hold them, so the result must never change. */
export function hashOf(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ text.charCodeAt(index), 0x5bd1e995);
  }
  return toHex(high) + toHex(low);
}

function toHex(int32: number): string {
  return (int32 >>> 0).toString(16).padStart(8, "0");
}
