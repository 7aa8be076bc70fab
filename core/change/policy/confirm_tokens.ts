// Confirmation tokens. Each is signed for one action, and works once, for a few minutes.
import { encode, readBytes, writeDurably } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { withLedger } from "./ledger.ts";

export const TOKEN_LIFE_MS = 5 * 60_000;
/** A spent token is remembered for this long after it expires, in case the clock is set back. */
const SPENT_RETENTION_MS = 24 * 60 * 60_000;
const KEY_BYTES = 32;
const NONCE_BYTES = 8;
const SIGNATURE_BYTES = 20;
const EXPIRY_DIGITS = 12;
const TOKEN_PATTERN = /^cbc_ct_([0-9a-f]{12})([0-9a-f]{16})[0-9a-f]{40}$/;

/** `cbc_ct_`, then in hex: the expiry, a nonce, and an HMAC over both and the action. */
export interface Token {
  text: string;
  expires: number;
  nonce: string;
}

function invalidToken(why: string): Problem {
  return new Problem(
    "invalid_argument",
    `The confirm_token ${why}.`,
    "Call again without it, and show the user the new summary.",
  );
}

/** Needs `asWriter`, which keeps two processes from each making a key. */
async function signingKey(brain: Brain): Promise<CryptoKey> {
  const path = `${brain.stateDir}/confirm.key`;
  if (readBytes(path)?.length !== KEY_BYTES) {
    await writeDurably(path, crypto.getRandomValues(new Uint8Array(KEY_BYTES)), 0o600);
  }
  const secret = Deno.readFileSync(path);
  return await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
}

async function sign(brain: Brain, text: string): Promise<string> {
  const signature = await crypto.subtle.sign("HMAC", await signingKey(brain), encode(text));
  return new Uint8Array(signature, 0, SIGNATURE_BYTES).toHex();
}

async function tokenFor(brain: Brain, action: string, expires: number, nonce: string): Promise<Token> {
  const unsigned = `cbc_ct_${expires.toString(16).padStart(EXPIRY_DIGITS, "0")}${nonce}`;
  const signature = await sign(brain, unsigned + action);
  return { text: unsigned + signature, expires, nonce };
}

export function issueToken(brain: Brain, action: string): Promise<Token> {
  const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES)).toHex();
  return tokenFor(brain, action, brain.now().getTime() + TOKEN_LIFE_MS, nonce);
}

/** The checks that need no plan: shape, expiry and earlier use. */
export function readToken(brain: Brain, text: string): Token {
  const [, expiry, nonce] = text.match(TOKEN_PATTERN) ?? [];
  if (!nonce) throw invalidToken("is not one that cabecao gave out");
  const expires = parseInt(expiry, 16);
  if (expires <= brain.now().getTime()) throw invalidToken("has expired");
  const spent = withLedger(brain, (ledger) => ledger.prepare("SELECT 1 FROM spent_tokens WHERE nonce = ?").get(nonce));
  if (spent) throw invalidToken("has been used");
  return { text, expires, nonce };
}

export async function verifyToken(brain: Brain, token: Token, action: string): Promise<void> {
  const { text } = await tokenFor(brain, action, token.expires, token.nonce);
  // Compared in constant time, so that timing says nothing about the signature.
  let difference = 0;
  for (let at = 0; at < text.length; at++) difference |= text.charCodeAt(at) ^ token.text.charCodeAt(at);
  if (difference !== 0) throw invalidToken("is for another action, content or session, or the note has changed since");
}

export function spendToken(brain: Brain, { nonce, expires }: Token): void {
  withLedger(brain, (ledger) => {
    ledger.prepare("DELETE FROM spent_tokens WHERE expires < ?").run(brain.now().getTime() - SPENT_RETENTION_MS);
    ledger.prepare("INSERT OR IGNORE INTO spent_tokens VALUES (?, ?)").run(nonce, expires);
    ledger.prepare("DELETE FROM requests WHERE nonce = ?").run(nonce);
  });
}
