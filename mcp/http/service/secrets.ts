import { digest, encode } from "../../../core/base/files.ts";

export function randomSecret(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

/** What is kept in place of a code or a token. */
export function fingerprint(secret: string): Promise<string> {
  return digest(encode(secret));
}

/** Takes the same time wherever the two differ, and whatever their lengths. */
export async function sameSecret(one: string, other: string): Promise<boolean> {
  const [oneHash, otherHash] = await Promise.all([fingerprint(one), fingerprint(other)]);
  let difference = 0;
  for (let at = 0; at < oneHash.length; at++) difference |= oneHash.charCodeAt(at) ^ otherHash.charCodeAt(at);
  return difference === 0;
}
