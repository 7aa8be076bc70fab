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
  const [a, b] = await Promise.all([fingerprint(one), fingerprint(other)]);
  return encode(a).reduce((difference, byte, at) => difference | byte ^ b.charCodeAt(at), 0) === 0;
}
