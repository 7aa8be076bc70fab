// What the user agreed to at `llm on`, and the keys that go with it. Only the launcher reads the vault.
import { replaceFile } from "../../base/disk.ts";
import { encode, parentOf, readText, removeAll } from "../../base/files.ts";
import type { Consent, Key } from "../../formats/providers/consent.ts";
import { clearKey, fetchKey, type Keychain, storeKey } from "./keychain.ts";
import { CONSENT_FILE, USAGE_FOLDER, VAULT_FILE } from "./layout.ts";

interface StoredKey {
  id: string;
  keychain?: Keychain;
  /** What the keychain needs in order to give the key back. With no keychain, the key itself, encrypted. */
  kept: string;
}

interface Vault {
  secret: string;
  /** New at each save, so that an older `llm.json`, put back, is not signed. */
  serial: string;
  keys: StoredKey[];
}

const NONCE_BYTES = 12;
const SECRET_BYTES = 32;
const SERIAL_BYTES = 16;
const KEY_ID_LENGTH = 32;

function randomBytes(count: number): Uint8Array<ArrayBuffer> {
  return crypto.getRandomValues(new Uint8Array(count));
}

async function keyedHash(secret: string, ...parts: unknown[]): Promise<Uint8Array<ArrayBuffer>> {
  const key = await crypto.subtle.importKey("raw", encode(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, encode(JSON.stringify(parts))));
}

async function signatureOf(consent: Consent, { secret, serial, keys }: Vault): Promise<string> {
  return (await keyedHash(secret, "consent", consent, serial, keys)).toHex();
}

async function keyIdOf(secret: string, { url }: Consent, key: string): Promise<string> {
  return (await keyedHash(secret, "key", url, key)).toHex().slice(0, KEY_ID_LENGTH);
}

async function cipherFor(secret: string, { url }: Consent): Promise<CryptoKey> {
  const material = await keyedHash(secret, "cipher", url);
  return await crypto.subtle.importKey("raw", material, "AES-GCM", false, ["encrypt", "decrypt"]);
}

/** The nonce and then the ciphertext, in base64. */
async function encryptKey(secret: string, consent: Consent, key: string): Promise<string> {
  const iv = randomBytes(NONCE_BYTES);
  const cipher = await cipherFor(secret, consent);
  const ciphertext = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, cipher, encode(key));
  return new Uint8Array([...iv, ...new Uint8Array(ciphertext)]).toBase64();
}

async function decryptKey(secret: string, consent: Consent, encrypted: string): Promise<string> {
  const bytes = Uint8Array.fromBase64(encrypted);
  const iv = bytes.slice(0, NONCE_BYTES);
  const cipher = await cipherFor(secret, consent);
  const key = await crypto.subtle.decrypt({ name: "AES-GCM", iv }, cipher, bytes.slice(NONCE_BYTES));
  return new TextDecoder().decode(key);
}

/** Puts a key in the keychain if there is one that works, and encrypts it otherwise. */
async function protectKey(secret: string, consent: Consent, key: string, keychain?: Keychain): Promise<StoredKey> {
  const id = await keyIdOf(secret, consent, key);
  const kept = keychain && await storeKey(keychain, id, key);
  if (kept !== undefined) return { id, keychain, kept };
  return { id, kept: await encryptKey(secret, consent, key) };
}

/** The provider's settings in one settings folder. */
export class ConsentStore {
  constructor(readonly folder: string) {}

  /** The value has the type given only once its signature is checked. */
  #readJson<Value>(file: string): Value | undefined {
    try {
      return JSON.parse(readText(`${this.folder}/${file}`) ?? "");
    } catch {
      // A file that is missing, damaged or unreadable gives no consent, and `llm status` says so to the user.
      // A warning here could reach an agent, which must learn nothing of the provider.
      return undefined;
    }
  }

  async #readSigned(): Promise<{ consent: Consent; vault: Vault } | undefined> {
    const file = this.#readJson<Consent & { signature: string }>(CONSENT_FILE);
    const vault = this.#readJson<Vault>(VAULT_FILE);
    if (!file || !vault?.secret) return undefined;
    const { signature, ...consent } = file;
    return signature === await signatureOf(consent, vault) ? { consent, vault } : undefined;
  }

  /** The vault goes first: after a crash between the two files, nothing is signed. */
  async #save(consent: Consent, { secret, keys }: Omit<Vault, "serial">): Promise<void> {
    const vault = { secret, serial: randomBytes(SERIAL_BYTES).toHex(), keys };
    const signed = { ...consent, signature: await signatureOf(consent, vault) };
    Deno.mkdirSync(`${this.folder}/${USAGE_FOLDER}`, { recursive: true, mode: 0o700 });
    await replaceFile(`${this.folder}/${VAULT_FILE}`, JSON.stringify(vault), 0o600);
    await replaceFile(`${this.folder}/${CONSENT_FILE}`, JSON.stringify(signed, null, 2) + "\n", 0o600);
  }

  /** On or off. Undefined when there is none, or it was edited. */
  async read(): Promise<Consent | undefined> {
    const signed = await this.#readSigned();
    return signed?.consent;
  }

  /** Where each key is kept. */
  async keyPlaces(): Promise<("keychain" | "file")[]> {
    const signed = await this.#readSigned();
    return signed?.vault.keys.map(({ keychain }) => keychain ? "keychain" : "file") ?? [];
  }

  /** The consent with its keys, read as one. A key that is gone, or is not the one confirmed, is counted as `lost`. */
  async open(): Promise<{ consent: Consent; keys: Key[]; lost: number } | undefined> {
    const signed = await this.#readSigned();
    if (!signed) return undefined;
    const { consent, vault } = signed;
    const keys: Key[] = [];
    for (const { id, keychain, kept } of vault.keys) {
      const value = keychain ? await fetchKey(keychain, id, kept) : await decryptKey(vault.secret, consent, kept);
      if (value && id === await keyIdOf(vault.secret, consent, value)) keys.push({ id, value });
    }
    return { consent, keys, lost: vault.keys.length - keys.length };
  }

  /** Saves a new consent with its keys, in place of any earlier one. */
  async give(consent: Consent, values: string[], keychain?: Keychain): Promise<void> {
    const secret = randomBytes(SECRET_BYTES).toHex();
    const keys: StoredKey[] = [];
    for (const value of values) keys.push(await protectKey(secret, consent, value, keychain));
    await this.#clearKeychain(keychain);
    await this.#save(consent, { secret, keys });
  }

  /** Keeps the settings and the keys for the next `llm on`. */
  async turnOff(): Promise<void> {
    const signed = await this.#readSigned();
    if (signed) return await this.#save({ ...signed.consent, on: false }, signed.vault);
    // An edit that is taken back must not turn it on again.
    const vault = this.#readJson<Vault>(VAULT_FILE);
    if (vault) await replaceFile(`${this.folder}/${VAULT_FILE}`, JSON.stringify({ ...vault, serial: "" }), 0o600);
  }

  /** Gives how many keys the keychain would not delete. */
  async remove(keychain?: Keychain): Promise<number> {
    removeAll(`${this.folder}/${CONSENT_FILE}`);
    const undeleted = await this.#clearKeychain(keychain);
    removeAll(parentOf(`${this.folder}/${VAULT_FILE}`));
    return undeleted;
  }

  /** With the keychain as found now, since an unsigned vault could name any program. */
  async #clearKeychain(keychain?: Keychain): Promise<number> {
    // The vault may have been edited, so nothing about its shape is taken for granted.
    const stored = this.#readJson<Vault>(VAULT_FILE)?.keys;
    const keys = Array.isArray(stored) ? stored : [stored];
    let undeleted = 0;
    for (const key of keys) {
      if (!key?.keychain) continue;
      const cleared = keychain && await clearKey(keychain, String(key.id));
      if (!cleared) undeleted++;
    }
    return undeleted;
  }
}
