// The finds that the user has declared to be no secrets, each recorded by a fingerprint of its value.
import { readText, statOf } from "../../base/files.ts";

/** Committed, so that it holds on every machine. No write reaches a name that starts with a dot. */
export const ACCEPTED_FILE = ".cabecao-allow";

const HEADER = "# Finds that `cabecao scan --allow` accepted as no secrets. Delete a line to take one back.\n";
/** A salt, and the hash of a value with it. Anything else on the line is for the reader. */
const ENTRY = /^\ufeff?([0-9a-f]{16}):([0-9a-f]{32})\b/gim;
const SALT_BYTES = 8;
const HASH_BYTES = 16;
/** Makes each guess at a value cost some milliseconds. */
const HASH_ROUNDS = 20_000;
/** Each costs a hash for every find. Machines share one, unless they began the record apart. */
const MAX_SALTS = 16;

function hashOf(value: string, salt: string): string {
  // Loaded only now, since most scans find nothing. Web Crypto has no call that answers at once.
  const { pbkdf2Sync } = process.getBuiltinModule("node:crypto");
  // Git may store a value of several lines with other line endings than the disk has.
  return pbkdf2Sync(value.replaceAll("\r", ""), salt, HASH_ROUNDS, HASH_BYTES, "sha256").toString("hex");
}

function entriesIn(record: string): { salt: string; hash: string }[] {
  return [...record.toLowerCase().matchAll(ENTRY)].map(([, salt, hash]) => ({ salt, hash }));
}

/** Empty when there is none. A symbolic link is not followed. */
export function readAccepted(root: string): string {
  const path = `${root}/${ACCEPTED_FILE}`;
  return statOf(path)?.isFile ? readText(path) ?? "" : "";
}

/** Makes the test of whether the record has a value. */
export function acceptedBy(record: string): (value: string) => boolean {
  const entries = entriesIn(record);
  const hashes = new Set(entries.map(({ hash }) => hash));
  const salts = [...new Set(entries.map(({ salt }) => salt))].slice(0, MAX_SALTS);
  const answers = new Map<string, boolean>();
  return (value) => answers.getOrInsertComputed(value, () => salts.some((salt) => hashes.has(hashOf(value, salt))));
}

/** The record with one more value. It names the rule and not the file, whose name may be private. */
export function withAccepted(record: string, value: string, rule: string): string {
  const salt = entriesIn(record)[0]?.salt ?? crypto.getRandomValues(new Uint8Array(SALT_BYTES)).toHex();
  const earlier = record === "" ? HEADER : `${record.trimEnd()}\n`;
  return `${earlier}${salt}:${hashOf(value, salt)} ${rule}\n`;
}
