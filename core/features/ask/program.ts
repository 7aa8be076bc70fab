// Running another program: an agent as the provider, or a keychain. Only the launcher may.
import { encode, removeAll } from "../../base/files.ts";

/** An executable and its whole environment, both as they were when the user confirmed them. */
export interface Program {
  path: string;
  env: Record<string, string>;
}

export interface Finished {
  ok: boolean;
  stdout: string;
  timedOut?: boolean;
}

const WINDOWS = Deno.build.os === "windows";
const MOST_BYTES = 1024 * 1024;
const BASIC_VARIABLES = /^(PATH|HOME|USER|LOGNAME|LANG|USERPROFILE|SYSTEMROOT|APPDATA|LOCALAPPDATA|TEMP)$/i;
const INTERRUPTS: [Deno.Signal, number][] = WINDOWS ? [["SIGINT", 130]] : [["SIGINT", 130], ["SIGTERM", 143], [
  "SIGHUP",
  129,
]];

export function programAt(path: string, env: Record<string, string>, kept: string[] = []): Program {
  const entries = Object.entries(env).filter(([name]) => BASIC_VARIABLES.test(name) || kept.includes(name));
  return { path, env: Object.fromEntries(entries) };
}

/** A stream's text, or none when it is longer than any real reply. */
export async function boundedText(stream: ReadableStream<Uint8Array> | null): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream ?? []) {
    if ((size += chunk.length) > MOST_BYTES) return "";
    chunks.push(chunk);
  }
  return await new Blob(chunks as BlobPart[]).text();
}

function killGroup(pid: number): void {
  try {
    if (WINDOWS) new Deno.Command("taskkill", { args: ["/pid", String(pid), "/t", "/f"] }).outputSync();
    else Deno.kill(-pid, "SIGKILL");
  } catch {
    // They have all ended already.
  }
}

/** Runs it in an empty folder. Nothing that it started outlives the call, the time limit or an interrupt. */
export async function runProgram(
  { path, env }: Program,
  args: string[],
  input: string,
  timeoutMs: number,
): Promise<Finished> {
  using cleanUp = new DisposableStack();
  try {
    const cwd = cleanUp.adopt(Deno.makeTempDirSync({ prefix: "cabecao-llm-" }), removeAll);
    const pipes = { stdin: "piped", stdout: "piped", stderr: "null" } as const;
    const child = new Deno.Command(path, { args, cwd, env, clearEnv: true, detached: !WINDOWS, ...pipes }).spawn();
    cleanUp.adopt(child.pid, killGroup);
    for (const [signal, code] of INTERRUPTS) {
      const leave = (): void => {
        cleanUp.dispose();
        Deno.exit(code);
      };
      Deno.addSignalListener(signal, leave);
      cleanUp.defer(() => Deno.removeSignalListener(signal, leave));
    }
    ReadableStream.from([encode(input)]).pipeTo(child.stdin).catch(() => {});
    const late = new Promise<Finished>((resolve) =>
      cleanUp.adopt(setTimeout(() => resolve({ ok: false, stdout: "", timedOut: true }), timeoutMs), clearTimeout)
    );
    const done = Promise.all([boundedText(child.stdout), child.status]);
    return await Promise.race([late, done.then(([stdout, { success }]) => ({ ok: success, stdout }))]);
  } catch {
    // The runtime's message would name the program, which an agent must not learn.
    return { ok: false, stdout: "" };
  }
}
