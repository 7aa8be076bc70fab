// Replacing and removing files. Windows refuses both while another program has the file open, often for only an instant.
import { encode, isFileSystemError, removeAll, writeDurably } from "./files.ts";
import { errorMessage, Problem, toProblem } from "./problem.ts";
import { retry, RetryableError } from "./retry.ts";

/** The calls that an OS may refuse because of another program. A test puts another OS's behaviour in their place. */
export interface Disk {
  os: string;
  rename(from: string, to: string): void;
  remove(path: string): void;
}

export const disk: Disk = {
  os: Deno.build.os,
  rename: (from, to) => Deno.renameSync(from, to),
  remove: (path) => Deno.removeSync(path),
};

/** Access denied, a sharing violation, a lock violation, and a file that is mapped into memory. */
const HELD_ON_WINDOWS = /\(os error (5|32|33|1224)\)/;
/** EBUSY, which a network or Windows file system gives. */
const HELD_ELSEWHERE = /\(os error 16\)/;
/** The first attempt may have been refused because of our own handle, so the second follows at once. */
const WAITS_MS = [0, 10, 20, 40, 80, 150, 300, 400];

export function isHeld(error: unknown): boolean {
  return (disk.os === "windows" ? HELD_ON_WINDOWS : HELD_ELSEWHERE).test(errorMessage(error));
}

/** The system's own words, without the call and the paths that the runtime adds to them. */
function reasonOf(error: unknown): string {
  return errorMessage(error).replace(/(\(os error \d+\)).*/s, "$1");
}

/** The file is held, locked or read-only. Other files can still be written, as they could not on a full disk. */
export class ReplaceRefused extends Problem {}

function cannotReplace(name: string, error: unknown): Problem {
  if (isHeld(error)) {
    return new ReplaceRefused(
      "io_failed",
      `${name} cannot be replaced, because another program has it open or it is read-only: ${reasonOf(error)}.`,
      "Close that program or make the file writable, then try again.",
    );
  }
  const isRefused = error instanceof Deno.errors.PermissionDenied || /\(os error 30\)/.test(errorMessage(error));
  if (!isRefused) return toProblem(error);
  return new ReplaceRefused(
    "io_failed",
    `${name} cannot be replaced, because it or its folder is locked or read-only: ${reasonOf(error)}.`,
    "Make it writable, then try again.",
  );
}

/** Runs a step that replaces or removes the file `name`, again and again for a second while a program holds it. */
export function onceReleased<Result>(
  name: string,
  step: (attempt: number) => Result | Promise<Result>,
): Promise<Result> {
  async function attemptStep(attempt: number): Promise<Result> {
    try {
      return await step(attempt);
    } catch (error) {
      if (isHeld(error)) throw new RetryableError(errorMessage(error), WAITS_MS[attempt - 1]);
      throw isFileSystemError(error) ? cannotReplace(name, error) : error;
    }
  }
  return retry(attemptStep, { attempts: WAITS_MS.length + 1, giveUp: (last) => cannotReplace(name, last) });
}

export function renameOver(source: string, target: string): Promise<void> {
  return onceReleased(target, () => disk.rename(source, target));
}

/** Readers see the old content or the new, never a part. */
export async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  const temporary = `${path}.${crypto.randomUUID()}.tmp`;
  try {
    await writeDurably(temporary, encode(text), mode);
    await renameOver(temporary, path);
  } finally {
    removeAll(temporary);
  }
}
