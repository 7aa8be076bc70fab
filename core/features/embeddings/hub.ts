import { digest } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { ModelFile, ModelRule } from "./schema.ts";

const HUB = "https://huggingface.co";
/** Where the hub, and mirrors of it, send a download on to. */
export const HUB_STORAGE: string[] = ["huggingface.co", "*.huggingface.co", "*.hf.co"];
const MOST_REDIRECTS = 5;
const STALL_MS = 60_000;

export interface Download {
  hub: URL;
  onStart(): Promise<void>;
  onRequest(request: { host: string; method: string; status?: number }): void;
  onBytes(count: number): void;
}

export function hubOf(env: Record<string, string>): URL {
  const hub = URL.parse(`${(env.HF_ENDPOINT || HUB).replace(/\/+$/, "")}/`);
  if (hub && /^https?:$/.test(hub.protocol)) return hub;
  throw new Problem("invalid_argument", "HF_ENDPOINT is not a web address.", `Unset it, or write it like ${HUB}.`);
}

/** Follows redirects itself, so that the audit log gets every host. */
async function get(url: URL, signal: AbortSignal, { onRequest }: Download): Promise<Response> {
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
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

function reasonOf(error: Error): string {
  if (error instanceof Deno.errors.NotCapable) return "it leads to a host that this command may not reach";
  const detail = error.cause instanceof Error ? error.cause.message : error.message;
  return detail.replace(/ for url \(\S*\)/, "").slice(0, 300);
}

/** Gives the file only when it is, byte for byte, the one that the rule names. Nothing touches the disk. */
export async function download(rule: ModelRule, file: ModelFile, options: Download): Promise<Uint8Array> {
  const url = new URL(`${rule.repository}/resolve/${rule.revision}/${file.path}`, options.hub);
  const bytes = new Uint8Array(file.bytes);
  const stall = new AbortController();
  const watch = (): ReturnType<typeof setTimeout> =>
    setTimeout(() => stall.abort(new Error("it stopped answering")), STALL_MS);
  let timer = watch();
  try {
    let received = 0;
    for await (const chunk of (await get(url, stall.signal, options)).body ?? []) {
      if (received + chunk.length > bytes.length) throw new Error("it is longer than it should be");
      bytes.set(chunk, received);
      received += chunk.length;
      options.onBytes(chunk.length);
      clearTimeout(timer);
      timer = watch();
    }
    if (received < bytes.length) throw new Error("it was cut short");
    if (await digest(bytes) !== file.sha256) throw new Error("its SHA-256 hash is not the expected one");
    return bytes;
  } catch (error) {
    throw new Problem(
      "unavailable",
      `${file.path} could not be downloaded from ${url.host}: ${reasonOf(error as Error)}. Nothing was installed.`,
      "Try again. Behind a proxy, set HTTPS_PROXY, SSL_CERT_FILE or HF_ENDPOINT; offline, name a model's folder.",
    );
  } finally {
    clearTimeout(timer);
  }
}
