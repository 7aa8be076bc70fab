import { encode, readBytes, writeDurably } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { withLedger } from "./ledger.ts";

export const TOKEN_LIFE_MS = 5 * 60_000;
const KEY_BYTES = 32;

/** `cbc_ct_`, then in hex: the expiry, a nonce, and an HMAC over both and the action. */
export interface Token {
  text: string;
  expires: number;
  nonce: string;
}

function refused(why: string): Problem {
  return new Problem(
    "invalid_argument",
    `The confirm_token ${why}.`,
    "Call again without it, and show the user the new summary.",
  );
}

/** Needs `asWriter`, which keeps two processes from each making a key. */
async function sign(brain: Brain, text: string): Promise<string> {
  const path = `${brain.stateDir}/confirm.key`;
  if (readBytes(path)?.length !== KEY_BYTES) {
    await writeDurably(path, crypto.getRandomValues(new Uint8Array(KEY_BYTES)), 0o600);
  }
  const secret = readBytes(path) as BufferSource;
  const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, encode(text)), 0, 20).toHex();
}

async function tokenFor(brain: Brain, action: string, expires: number, nonce: string): Promise<Token> {
  const start = `cbc_ct_${expires.toString(16).padStart(12, "0")}${nonce}`;
  return { text: start + await sign(brain, start + action), expires, nonce };
}

export function issueToken(brain: Brain, action: string): Promise<Token> {
  const nonce = crypto.getRandomValues(new Uint8Array(8)).toHex();
  return tokenFor(brain, action, brain.now().getTime() + TOKEN_LIFE_MS, nonce);
}

/** The checks that need no plan: shape, expiry and earlier use. */
export function readToken(brain: Brain, text: string): Token {
  const [, expiry, nonce] = text.match(/^cbc_ct_([0-9a-f]{12})([0-9a-f]{16})[0-9a-f]{40}$/) ?? [];
  if (!nonce) throw refused("is not one that cabecao gave out");
  const expires = parseInt(expiry, 16);
  if (expires <= brain.now().getTime()) throw refused("has expired");
  if (withLedger(brain, (ledger) => ledger.prepare("SELECT 1 FROM spent_tokens WHERE nonce = ?").get(nonce))) {
    throw refused("has been used");
  }
  return { text, expires, nonce };
}

export async function verifyToken(brain: Brain, token: Token, action: string): Promise<void> {
  const { text } = await tokenFor(brain, action, token.expires, token.nonce);
  let difference = 0;
  for (let at = 0; at < text.length; at++) difference |= text.charCodeAt(at) ^ token.text.charCodeAt(at);
  if (difference !== 0) throw refused("is for another action, content or session, or the note has changed since");
}

export function spendToken(brain: Brain, { nonce, expires }: Token): void {
  withLedger(brain, (ledger) => {
    ledger.prepare("DELETE FROM spent_tokens WHERE expires < ?").run(brain.now().getTime() - 86_400_000);
    ledger.prepare("INSERT OR IGNORE INTO spent_tokens VALUES (?, ?)").run(nonce, expires);
    ledger.prepare("DELETE FROM requests WHERE nonce = ?").run(nonce);
  });
}
