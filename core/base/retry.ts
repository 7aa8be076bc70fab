import { sleep } from "./files.ts";

/** Thrown by a step that changed nothing and may well succeed when it is run again, as after losing a race. */
export class RetryableError extends Error {
  constructor(message?: string, readonly waitMs: number = 0) {
    super(message);
  }
}

export interface RetryOptions {
  attempts: number;
  /** Makes what is thrown when the last attempt has failed too. */
  giveUp(last: RetryableError): Error;
}

/** Runs `step` until it throws no `RetryableError`. Attempts count from 1. */
export async function retry<Result>(
  step: (attempt: number) => Promise<Result>,
  { attempts, giveUp }: RetryOptions,
): Promise<Result> {
  for (let attempt = 1;; attempt++) {
    try {
      return await step(attempt);
    } catch (error) {
      if (!(error instanceof RetryableError)) throw error;
      if (attempt === attempts) throw giveUp(error);
      if (error.waitMs > 0) await sleep(error.waitMs);
    }
  }
}
