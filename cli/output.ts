import { encode, writeAll } from "../core/base/files.ts";
import { MalformedCall, type Problem } from "../core/base/problem.ts";
import type { Style } from "../core/base/style.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, needsConfirmation: 3, userOnly: 4, noAnswer: 5 } as const;

const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };
// Colours travel as this mark until they are printed, so that an escape in a note is never taken for one of ours.
const MARK = `\x00${crypto.getRandomValues(new Uint8Array(4)).toHex()}`;
const HARMFUL = new RegExp(
  `${MARK}(\\d+)m|\\r\\n|[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u202a-\\u202e\\u2066-\\u2069]`,
  "g",
);

export function styleFor(colour: boolean): Style {
  const entries = Object.entries(CODES).map(([name, [on, off]]) => [
    name,
    (text: string): string => colour && text ? `${MARK}${on}m${text}${MARK}${off}m` : text,
  ]);
  return Object.fromEntries(entries);
}

/** Text for a terminal: our colours become escapes, and any other control character becomes visible. */
export function printable(text: string): string {
  return text.replace(HARMFUL, (match: string, code?: string) => {
    if (code) return `\x1b[${code}m`;
    return match === "\r\n" ? "\n" : match < " " ? String.fromCharCode(0x2400 + match.charCodeAt(0)) : "\ufffd";
  });
}

export function write(stream: typeof Deno.stdout, text: string): void {
  try {
    writeAll(stream, encode(text));
  } catch (error) {
    // `cabecao list | head` is no failure.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

export function printLine(stream: typeof Deno.stdout, text: string): void {
  if (text) write(stream, printable(text).replace(/\n?$/, "\n"));
}

export function printJson(value: object): void {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  write(Deno.stdout, JSON.stringify(value).replace(/[\x7f-\x9f]/g, escape) + "\n");
}

/** Prints a failure and gives its exit code. */
export function reportProblem(problem: Problem, command: string, json: boolean, style: Style): number {
  if (json) printJson({ ok: false, command, error: problem });
  else {
    printLine(Deno.stderr, `${style.red("Error")} ${style.dim(`(${problem.code})`)}: ${problem.message}`);
    printLine(Deno.stderr, `${style.bold("Next")}: ${problem.nextStep}`);
  }
  if (problem.code === "usage" || problem instanceof MalformedCall) return EXIT.usage;
  return problem.code === "human_only" ? EXIT.userOnly : EXIT.failed;
}
