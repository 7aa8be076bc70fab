/** Runs a file operation, giving undefined when the file or one of its folders is not there. */
export function unlessMissing<Value>(attempt: () => Value): Value | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

export function statOf(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.lstatSync(path));
}

export function readBytes(path: string): Uint8Array | undefined {
  return unlessMissing(() => Deno.readFileSync(path));
}

/** For settings: a BOM is dropped. Notes go through `decodeNote`, which keeps it. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && decode(bytes);
}

export function namesIn(folder: string): string[] {
  return unlessMissing(() => [...Deno.readDirSync(folder)].map(({ name }) => name)) ?? [];
}

export function removeAll(path: string): void {
  unlessMissing(() => Deno.removeSync(path, { recursive: true }));
}

/** The folder of a path, or "" when it names none. */
export function parentOf(path: string): string {
  const slash = path.lastIndexOf("/");
  const backslash = Deno.build.os === "windows" ? path.lastIndexOf("\\") : -1;
  return path.slice(0, Math.max(0, slash, backslash));
}

export function encode(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}

/** A BOM is dropped, and bytes that are not UTF-8 become U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function writeAll(file: Pick<Deno.FsFile, "writeSync">, bytes: Uint8Array): void {
  let written = 0;
  while (written < bytes.length) written += file.writeSync(bytes.subarray(written));
}

/** Returns once the bytes are on the disk. */
export async function writeDurably(path: string, bytes: Uint8Array, mode?: number): Promise<void> {
  using file = Deno.openSync(path, { write: true, create: true, truncate: true, mode });
  writeAll(file, bytes);
  await file.syncData();
}

/** Makes the renames inside a folder survive a power cut. Windows has no such call, and journals them itself. */
export async function syncFolder(path: string): Promise<void> {
  if (Deno.build.os === "windows") return;
  using folder = unlessMissing(() => Deno.openSync(path));
  if (folder) await folder.sync();
}

export function sameBytes(one: Uint8Array | undefined, other: Uint8Array | undefined): boolean {
  if (!one || !other) return one === other;
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) {
    if (one[at] !== other[at]) return false;
  }
  return true;
}

export async function digest(bytes: Uint8Array, algorithm: "SHA-1" | "SHA-256" = "SHA-256"): Promise<string> {
  // The cast rules out a SharedArrayBuffer, which nothing here hashes.
  const hash = await crypto.subtle.digest(algorithm, bytes as Uint8Array<ArrayBuffer>);
  return new Uint8Array(hash).toHex();
}

/** The hash that `read` returns, and that an overwrite must send back to show that it saw the current content. */
export async function contentHash(bytes: Uint8Array): Promise<string> {
  const hash = await digest(bytes);
  return hash.slice(0, 32);
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** True when the system or the sandbox refused a file operation, and false for a fault in the program. */
export function isFileSystemError(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return /\(os error \d+\)/.test(error.message) || Object.values(Deno.errors).some((type) => error instanceof type);
}

export function pathOfUrl(url: string | URL): string {
  const { host, pathname } = new URL(url);
  if (host) return decodeURIComponent(`//${host}${pathname}`);
  // A Windows URL has a slash before the drive letter.
  return decodeURIComponent(Deno.build.os === "windows" ? pathname.slice(1) : pathname);
}
