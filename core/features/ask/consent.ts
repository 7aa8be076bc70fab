// What the user agreed to at `llm on`, and the keys that go with it. Only the launcher reads the vault.
import { encode, parentOf, readText, removeAll, replaceFile } from "../../base/files.ts";
import type { Consent, Key } from "../../formats/providers/consent.ts";
import { clearKey, fetchKey, type Keychain, storeKey } from "./keychain.ts";
import { CONSENT_FILE, USAGE_FOLDER, VAULT_FILE } from "./layout.ts";

interface StoredKey {
  id: string;
  /** Absent when `kept` is the key itself, encrypted. */
  keychain?: Keychain;
  kept: string;
}

interface Vault {
  secret: string;
  /** New at each save, so that an older `llm.json`, put back, is not signed. */
  serial: string;
  keys: StoredKey[];
}

const NONCE_BYTES = 12;
const random = (bytes: number): Uint8Array<ArrayBuffer> => crypto.getRandomValues(new Uint8Array(bytes));

async function keyedHash(secret: string, ...parts: unknown[]): Promise<Uint8Array<ArrayBuffer>> {
  const key = await crypto.subtle.importKey("raw", encode(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, encode(JSON.stringify(parts))));
}

async function signatureOf(consent: Consent, { secret, serial, keys }: Vault): Promise<string> {
  return (await keyedHash(secret, "consent", consent, serial, keys)).toHex();
}

async function idOf(secret: string, { url }: Consent, key: string): Promise<string> {
  return (await keyedHash(secret, "key", url, key)).toHex().slice(0, 32);
}

async function cipherFor(secret: string, { url }: Consent): Promise<CryptoKey> {
  const material = await keyedHash(secret, "cipher", url);
  return await crypto.subtle.importKey("raw", material, "AES-GCM", false, ["encrypt", "decrypt"]);
}

/** The provider's settings in one settings folder. */
export class ConsentStore {
  constructor(readonly folder: string) {}

  #json<Value>(file: string): Value | undefined {
    try {
      return JSON.parse(readText(`${this.folder}/${file}`) ?? "");
    } catch {
      return undefined;
    }
  }

  async #signed(): Promise<{ consent: Consent; vault: Vault } | undefined> {
    const { signature, ...consent } = this.#json<Consent & { signature: string }>(CONSENT_FILE) ?? {};
    const vault = this.#json<Vault>(VAULT_FILE);
    if (!vault?.secret || signature !== await signatureOf(consent as Consent, vault)) return undefined;
    return { consent: consent as Consent, vault };
  }

  /** The vault goes first: after a crash between the two files, nothing is signed. */
  async #save(consent: Consent, { secret, keys }: Omit<Vault, "serial">): Promise<void> {
    const vault = { secret, serial: random(16).toHex(), keys };
    const signed = { ...consent, signature: await signatureOf(consent, vault) };
    Deno.mkdirSync(`${this.folder}/${USAGE_FOLDER}`, { recursive: true, mode: 0o700 });
    await replaceFile(`${this.folder}/${VAULT_FILE}`, JSON.stringify(vault), 0o600);
    await replaceFile(`${this.folder}/${CONSENT_FILE}`, JSON.stringify(signed, null, 2) + "\n", 0o600);
  }

  /** On or off. Undefined when there is none, or it was edited. */
  async read(): Promise<Consent | undefined> {
    return (await this.#signed())?.consent;
  }

  /** Where each key is kept. */
  async keyPlaces(): Promise<("keychain" | "file")[]> {
    return (await this.#signed())?.vault.keys.map(({ keychain }) => keychain ? "keychain" : "file") ?? [];
  }

  /** The consent with its keys, read as one. A key that is gone, or is not the one confirmed, is counted as `lost`. */
  async open(): Promise<{ consent: Consent; keys: Key[]; lost: number } | undefined> {
    const { consent, vault } = await this.#signed() ?? {};
    if (!consent || !vault) return undefined;
    const decrypt = async (kept: string): Promise<string> => {
      const bytes = Uint8Array.fromBase64(kept);
      const method = { name: "AES-GCM", iv: bytes.slice(0, NONCE_BYTES) };
      const cipher = await cipherFor(vault.secret, consent);
      return new TextDecoder().decode(await crypto.subtle.decrypt(method, cipher, bytes.slice(NONCE_BYTES)));
    };
    const keys: Key[] = [];
    for (const { id, keychain, kept } of vault.keys) {
      const value = await (keychain ? fetchKey(keychain, id, kept) : decrypt(kept));
      if (value && id === await idOf(vault.secret, consent, value)) keys.push({ id, value });
    }
    return { consent, keys, lost: vault.keys.length - keys.length };
  }

  async give(consent: Consent, values: string[], keychain?: Keychain): Promise<void> {
    const secret = random(32).toHex();
    const keys: StoredKey[] = [];
    for (const value of values) {
      const id = await idOf(secret, consent, value);
      const kept = keychain && await storeKey(keychain, id, value);
      if (kept !== undefined) keys.push({ id, keychain, kept });
      else {
        const iv = random(NONCE_BYTES);
        const sealed = await crypto.subtle.encrypt(
          { name: "AES-GCM", iv },
          await cipherFor(secret, consent),
          encode(value),
        );
        keys.push({ id, kept: new Uint8Array([...iv, ...new Uint8Array(sealed)]).toBase64() });
      }
    }
    await this.#clearKeychain(keychain);
    await this.#save(consent, { secret, keys });
  }

  /** Keeps the settings and the keys for the next `llm on`. */
  async turnOff(): Promise<void> {
    const signed = await this.#signed();
    if (signed) return await this.#save({ ...signed.consent, on: false }, signed.vault);
    // An edit that is taken back must not turn it on again.
    const vault = this.#json<Vault>(VAULT_FILE);
    if (vault) await replaceFile(`${this.folder}/${VAULT_FILE}`, JSON.stringify({ ...vault, serial: "" }), 0o600);
  }

  /** Gives how many keys the keychain would not delete. */
  async remove(keychain?: Keychain): Promise<number> {
    removeAll(`${this.folder}/${CONSENT_FILE}`);
    const left = await this.#clearKeychain(keychain);
    removeAll(parentOf(`${this.folder}/${VAULT_FILE}`));
    return left;
  }

  /** With the keychain as found now, since an unsigned vault could name any program. */
  async #clearKeychain(keychain?: Keychain): Promise<number> {
    let left = 0;
    for (const key of [this.#json<Vault>(VAULT_FILE)?.keys ?? []].flat()) {
      if (key?.keychain && !(keychain && await clearKey(keychain, String(key.id)))) left++;
    }
    return left;
  }
}
