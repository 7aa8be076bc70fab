// The operating system's store for secrets. A key reaches it on stdin, never as an argument.
import { encode } from "../../base/files.ts";
import type { Program } from "../../formats/providers/consent.ts";
import { runIsolated } from "./program.ts";

interface Call {
  args: string[];
  input?: string;
}

interface Backend {
  /** The executable's name on PATH. */
  program: string;
  /** What it prints is kept, and given to `fetch`. */
  store(account: string, key: string): Call;
  fetch(account: string, kept: string): Call;
  clear?(account: string): Call;
}

const SERVICE = "cabecao";
/** Long enough for the user to unlock it. */
const TIMEOUT_MS = 30_000;
export const KEYCHAIN_VARIABLES = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY"];

function powershell(script: string, input: string): Call {
  return { args: ["-NoProfile", "-NonInteractive", "-Command", script], input };
}

const BACKENDS = {
  darwin: {
    program: "security",
    store: (account, key) => ({
      args: ["-i"],
      input: `add-generic-password -U -s ${SERVICE} -a ${account} -X ${encode(key).toHex()}\n`,
    }),
    fetch: (account) => ({ args: ["find-generic-password", "-s", SERVICE, "-a", account, "-w"] }),
    clear: (account) => ({ args: ["delete-generic-password", "-s", SERVICE, "-a", account] }),
  },
  linux: {
    program: "secret-tool",
    store: (account, key) => ({
      args: ["store", "--label=cabecao provider key", "service", SERVICE, "account", account],
      input: key,
    }),
    fetch: (account) => ({ args: ["lookup", "service", SERVICE, "account", account] }),
    clear: (account) => ({ args: ["clear", "service", SERVICE, "account", account] }),
  },
  windows: {
    program: "powershell",
    store: (_account, key) =>
      powershell(
        "ConvertTo-SecureString ([Console]::In.ReadToEnd()) -AsPlainText -Force | ConvertFrom-SecureString",
        key,
      ),
    fetch: (_account, kept) =>
      powershell(
        "[Net.NetworkCredential]::new('', (ConvertTo-SecureString ([Console]::In.ReadToEnd()))).Password",
        kept,
      ),
  },
} satisfies Record<string, Backend>;

export interface Keychain extends Program {
  system: keyof typeof BACKENDS;
}

export function keychainOf(os: string): { system: Keychain["system"]; program: string } {
  const system = os === "darwin" || os === "windows" ? os : "linux";
  return { system, program: BACKENDS[system].program };
}

/** What the program printed, or undefined when it failed. */
async function call(keychain: Keychain, { args, input = "" }: Call): Promise<string | undefined> {
  const { ok, stdout } = await runIsolated(keychain, args, input, TIMEOUT_MS);
  return ok ? stdout.trim() : undefined;
}

export function fetchKey(keychain: Keychain, account: string, kept: string): Promise<string | undefined> {
  return call(keychain, BACKENDS[keychain.system].fetch(account, kept));
}

/** What `fetchKey` will need. Undefined when the key does not come back, as on a machine with no desktop. */
export async function storeKey(keychain: Keychain, account: string, key: string): Promise<string | undefined> {
  const { store, clear }: Backend = BACKENDS[keychain.system];
  const printed = await call(keychain, store(account, key));
  if (printed === undefined) return undefined;
  // A store with nothing to clear keeps nothing itself: it prints the key, encrypted.
  const kept = clear ? "" : printed;
  return await fetchKey(keychain, account, kept) === key ? kept : undefined;
}

export async function clearKey(keychain: Keychain, account: string): Promise<boolean> {
  const { clear }: Backend = BACKENDS[keychain.system];
  return !clear || await call(keychain, clear(account)) !== undefined;
}
