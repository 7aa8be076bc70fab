// The one way to run another program: never through a shell, with a chosen environment, and with a time limit.
import { decode, encode } from "./files.ts";
import { warn } from "./warn.ts";

export interface ProgramOptions {
  /** Its whole environment. */
  env: Record<string, string>;
  input?: string | Uint8Array;
  cwd?: string;
  /** In a session of its own: it has no terminal to ask at, and a signal to our process group passes it by. */
  detached?: boolean;
  /** Throws away what it writes to stderr. */
  quiet?: boolean;
}

export interface ProgramOutput {
  code: number;
  stdout: Uint8Array;
  stderr: string;
  timedOut: boolean;
}

export const HAS_PROCESS_GROUPS: boolean = Deno.build.os !== "windows";

/** The sandbox refuses to start a program while one of these is set. */
const LOADER_VARIABLE = /^(LD|DYLD)_/;
/** The size of the blocks in which the runtime collects a program's output. */
const OUTPUT_BLOCK_BYTES = 64 * 1024;
/** What writing throws once the program has closed its input, or has ended and the runtime has closed the pipe. */
const CLOSED_PIPE_ERRORS = [Deno.errors.BrokenPipe, Deno.errors.BadResource, Deno.errors.Interrupted, TypeError];
const TIMED_OUT: ProgramOutput = {
  code: -1,
  stdout: new Uint8Array(),
  stderr: "it did not finish in time",
  timedOut: true,
};

export function startProgram(path: string, args: string[], options: ProgramOptions): Deno.ChildProcess {
  const { env, input, cwd, detached, quiet } = options;
  const child = new Deno.Command(path, {
    args,
    cwd,
    detached,
    clearEnv: true,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !LOADER_VARIABLE.test(name))),
    stdin: input === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: quiet ? "null" : "piped",
  }).spawn();
  // Not awaited: the program may need its output read before it takes more input.
  if (input !== undefined) writeInput(child, typeof input === "string" ? encode(input) : input);
  return child;
}

/** Never rejects. */
async function writeInput(child: Deno.ChildProcess, input: Uint8Array): Promise<void> {
  const writer = child.stdin.getWriter();
  try {
    await writer.write(input);
    await writer.close();
  } catch (error) {
    // A program may stop reading. If that is a failure, its exit code says so.
    if (CLOSED_PIPE_ERRORS.some((kind) => error instanceof kind)) return;
    warn("A program did not get all of its input", error);
  }
}

/** Sends a signal to a child, a process id or, when negative, a group. One that has ended already is no failure. */
export function sendSignal(target: Deno.ChildProcess | number, signal: Deno.Signal): void {
  try {
    if (typeof target === "number") Deno.kill(target, signal);
    else target.kill(signal);
  } catch (error) {
    // In this order: a process id that is gone, a child that is gone, and on macOS a group of zombies.
    const ended = [Deno.errors.NotFound, TypeError, Deno.errors.PermissionDenied];
    if (!ended.some((kind) => error instanceof kind)) throw error;
  }
}

/**
 * Gives a function that kills a program and all that it started. Where there are process groups, the program must have
 * been started `detached`.
 */
export function treeKiller(child: Deno.ChildProcess): () => void {
  if (HAS_PROCESS_GROUPS) return () => sendSignal(-child.pid, "SIGKILL");
  let hasEnded = false;
  child.status.then(() => hasEnded = true);
  // By its whole path, since a client may start us without the PATHEXT that finding it takes.
  const taskkill = `${Deno.env.get("SYSTEMROOT") ?? "C:/Windows"}/System32/taskkill.exe`;
  return () => {
    // Windows soon gives an ended program's id to another.
    if (!hasEnded) new Deno.Command(taskkill, { args: ["/pid", String(child.pid), "/t", "/f"] }).outputSync();
  };
}

/** A stream's bytes, or none when there are more than `maxBytes`. */
export async function readAtMost(stream: ReadableStream<Uint8Array> | null, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream ?? []) {
    size += chunk.length;
    if (size > maxBytes) return new Uint8Array();
    chunks.push(chunk.slice());
  }
  return await new Blob(chunks).bytes();
}

/** A short output sits in a whole block that the garbage collector does not count, so a server would pile them up. */
function compact(output: Uint8Array<ArrayBuffer>): Uint8Array {
  if (output.length >= OUTPUT_BLOCK_BYTES) return output;
  const copy = output.slice();
  output.buffer.transfer(0);
  return copy;
}

async function collect(child: Deno.ChildProcess, maxBytes: number | undefined): Promise<ProgramOutput> {
  if (maxBytes === undefined) {
    const { code, stdout, stderr } = await child.output();
    return { code, stdout: compact(stdout), stderr: decode(compact(stderr)), timedOut: false };
  }
  const [{ code }, stdout] = await Promise.all([child.status, readAtMost(child.stdout, maxBytes)]);
  return { code, stdout, stderr: "", timedOut: false };
}

/** Gives the outcome, whatever the exit code. `maxBytes` is for a quiet program whose output may have no end. */
export function outputOf(child: Deno.ChildProcess, timeoutMs: number, maxBytes?: number): Promise<ProgramOutput> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      // A child of the program's may keep the pipes open, so the answer does not wait for them.
      resolve(TIMED_OUT);
      sendSignal(child, "SIGTERM");
    }, timeoutMs);
    collect(child, maxBytes).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
