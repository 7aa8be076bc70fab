// All that the command line prints goes through here, so that no note can send escape sequences to the terminal.
import { encode, writeAll } from "../core/base/files.ts";
import { MalformedCall, type Problem } from "../core/base/problem.ts";
import type { Style } from "../core/base/style.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, needsConfirmation: 3, userOnly: 4, noAnswer: 5 } as const;

/** Colours are written with this prefix until they are printed, so an escape in a note is never taken for ours. */
const COLOUR_PREFIX = `\x00${crypto.getRandomValues(new Uint8Array(4)).toHex()}`;
/** Control characters other than tab and newline, and those that change the direction of text. */
const CONTROL_CHARACTER = "[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u202a-\\u202e\\u2066-\\u2069]";
const UNPRINTABLE = new RegExp(`${COLOUR_PREFIX}(\\d+)m|\\r\\n|${CONTROL_CHARACTER}`, "g");
/** Unicode has a visible symbol for each ASCII control character, in order from here. */
const CONTROL_PICTURES = 0x2400;

export function styleFor(colour: boolean): Style {
  /** Takes the ANSI codes that start and end the effect. */
  function paint(on: number, off: number): (text: string) => string {
    return (text) => colour && text ? `${COLOUR_PREFIX}${on}m${text}${COLOUR_PREFIX}${off}m` : text;
  }
  return {
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    cyan: paint(36, 39),
    columns: terminalColumns(),
  };
}

/** Undefined when the output is no terminal, or one that does not know its size. */
function terminalColumns(): number | undefined {
  return Deno.stdout.isTerminal() ? Deno.consoleSize().columns || undefined : undefined;
}

/** Text for a terminal: our colours become escapes, and any other control character becomes visible. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (match: string, colourCode?: string) => {
    if (colourCode) return `\x1b[${colourCode}m`;
    if (match === "\r\n") return "\n";
    const isAscii = match < " ";
    return isAscii ? String.fromCharCode(CONTROL_PICTURES + match.charCodeAt(0)) : "\ufffd";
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

/** `JSON.stringify` leaves DEL and the C1 control characters as they are, and some terminals act on them. */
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
