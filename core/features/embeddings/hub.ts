// Downloads a model's files from Hugging Face, or a mirror of it.
import { digest } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { ModelFile, ModelRule } from "./schema.ts";

const HUB = "https://huggingface.co";
/** Where the hub, and mirrors of it, send a download on to. */
export const HUB_STORAGE: string[] = ["huggingface.co", "*.huggingface.co", "*.hf.co"];
const MAX_REDIRECTS = 5;
const STALL_MS = 60_000;
const MAX_REASON_LENGTH = 300;

export interface Download {
  hub: URL;
  onStart(): Promise<void>;
  onRequest(request: { host: string; method: string; status?: number }): void;
  onBytes(count: number): void;
}

export function hubOf(env: Record<string, string>): URL {
  const endpoint = (env.HF_ENDPOINT || HUB).replace(/\/+$/, "");
  const hub = URL.parse(`${endpoint}/`);
  if (hub && /^https?:$/.test(hub.protocol)) return hub;
  throw new Problem("invalid_argument", "HF_ENDPOINT is not a web address.", `Unset it, or write it like ${HUB}.`);
}

/** Follows redirects itself, so that the audit log gets every host. */
async function get(firstUrl: URL, signal: AbortSignal, { onRequest }: Download): Promise<Response> {
  let url = firstUrl;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    let response: Response | undefined;
    try {
      response = await fetch(url, { redirect: "manual", signal });
    } finally {
      onRequest({ host: url.host, method: "GET", status: response?.status });
    }
    if (response.ok) return response;
    await response.body?.cancel();
    const next = response.headers.get("location");
    if (!next) throw new Error(`the answer was ${response.status}`);
    url = new URL(next, url);
  }
  throw new Error("it redirects without end");
}

function reasonOf(error: unknown): string {
  if (error instanceof Deno.errors.NotCapable) return "it leads to a host that this command may not reach";
  if (!(error instanceof Error)) return String(error);
  const detail = error.cause instanceof Error ? error.cause.message : error.message;
  return detail.replace(/ for url \(\S*\)/, "").slice(0, MAX_REASON_LENGTH);
}

/** Fails unless the answer has exactly `size` bytes, or when it pauses for too long. */
async function fetchBytes(url: URL, size: number, options: Download): Promise<Uint8Array> {
  const bytes = new Uint8Array(size);
  const stall = new AbortController();
  const onStall = (): void => stall.abort(new Error("it stopped answering"));
  let timer = setTimeout(onStall, STALL_MS);
  try {
    const response = await get(url, stall.signal, options);
    let received = 0;
    for await (const chunk of response.body ?? []) {
      if (received + chunk.length > size) throw new Error("it is longer than it should be");
      bytes.set(chunk, received);
      received += chunk.length;
      options.onBytes(chunk.length);
      clearTimeout(timer);
      timer = setTimeout(onStall, STALL_MS);
    }
    if (received < size) throw new Error("it was cut short");
    return bytes;
  } finally {
    clearTimeout(timer);
  }
}

/** Gives the file only when it is, byte for byte, the one that the rule names. Nothing touches the disk. */
export async function download(rule: ModelRule, file: ModelFile, options: Download): Promise<Uint8Array> {
  const url = new URL(`${rule.repository}/resolve/${rule.revision}/${file.path}`, options.hub);
  try {
    const bytes = await fetchBytes(url, file.bytes, options);
    if (await digest(bytes) !== file.sha256) throw new Error("its SHA-256 hash is not the expected one");
    return bytes;
  } catch (error) {
    throw new Problem(
      "unavailable",
      `${file.path} could not be downloaded from ${url.host}: ${reasonOf(error)}. Nothing was installed.`,
      "Try again. Behind a proxy, set HTTPS_PROXY, SSL_CERT_FILE or HF_ENDPOINT; offline, name a model's folder.",
    );
  }
}
