import { disk, isHeld } from "./disk.ts";
import { statOf } from "./files.ts";

/**
 * Once the first of `logs` has `maxBytes`, moves each to the next name, and drops the last. A log that another program
 * holds open is left to grow until it is free.
 */
export function rotateIfFull(logs: string[], maxBytes: number): void {
  const isFull = (): boolean => (statOf(logs[0])?.size ?? 0) >= maxBytes;
  if (!isFull()) return;
  // Not the log itself: on Windows a lock keeps other writers out, and FAT cannot rename a file that is open.
  using lock = Deno.openSync(`${logs[0]}.lock`, { write: true, create: true });
  // Another process may be rotating it, or may just have.
  if (!lock.tryLockSync(true) || !isFull()) return;
  // Only as far as the first free name, or each refused attempt would push out one more old log.
  const free = logs.findIndex((log) => !statOf(log));
  try {
    for (let to = free < 0 ? logs.length - 1 : free; to > 0; to--) disk.rename(logs[to - 1], logs[to]);
  } catch (error) {
    if (!isHeld(error)) throw error;
  }
}
