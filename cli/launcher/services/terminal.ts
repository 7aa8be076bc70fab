// Reads the user's answers from the controlling terminal, which a worker cannot open.
import { Problem } from "../../../core/base/problem.ts";
import type { Service } from "../../door.ts";
import { write } from "../../output.ts";
import { openTerminal } from "../keyboard.ts";
import type { Launch } from "../launch.ts";

const KEY = { ctrlC: 3, ctrlD: 4, backspace: 8, newline: 10, return: 13, escape: 27, delete: 127 };
const STOP_KEYS = [KEY.ctrlC, KEY.ctrlD];
const ERASE_KEYS = [KEY.backspace, KEY.delete];
/** What may stand between Escape and the letter that ends its sequence, in lower case. */
const ESCAPE_SEQUENCE_PART = /[[o\d;]/;

function isUtf8Continuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

function eraseLastCharacter(bytes: number[]): void {
  let erased = bytes.pop();
  while (erased !== undefined && isUtf8Continuation(erased)) erased = bytes.pop();
}

/** Hands `take` one byte at a time until it has an answer, so that keys typed ahead wait for the next question. */
async function listen(launch: Launch, prompt: string, raw: boolean, take: (byte: number) => boolean): Promise<boolean> {
  using terminal = launch.identity.kind === "user" ? openTerminal() : undefined;
  if (!terminal) throw new Problem("human_only", "Only the user can answer this.", "Run it at a terminal.");
  if (raw) terminal.setRaw(true);
  try {
    // Only now, or what is typed as soon as it shows would be echoed.
    write(Deno.stderr, prompt);
    const byte = new Uint8Array(1);
    while (await terminal.read(byte)) {
      if (STOP_KEYS.includes(byte[0])) return false;
      if (take(byte[0])) return true;
    }
    return false;
  } finally {
    if (raw) terminal.setRaw(false);
  }
}

export default {
  async line(launch: Launch, prompt: string, hidden: boolean): Promise<string | undefined> {
    const typed: number[] = [];
    const answered = await listen(launch, prompt, hidden, (byte) => {
      // A hidden answer is read in raw mode, where Enter arrives as a carriage return.
      if (byte === KEY.newline || (hidden && byte === KEY.return)) return true;
      if (ERASE_KEYS.includes(byte)) eraseLastCharacter(typed);
      else typed.push(byte);
      return false;
    });
    if (hidden || !answered) write(Deno.stderr, "\n");
    return answered ? new TextDecoder().decode(new Uint8Array(typed)).replace(/\r$/, "") : undefined;
  },

  async key(launch: Launch, prompt: string, keys: string): Promise<string | undefined> {
    let key = "";
    let inEscape = false;
    const answered = await listen(launch, prompt, true, (byte) => {
      key = String.fromCharCode(byte).toLowerCase();
      // The Up arrow ends in "A", which must not count as a choice.
      const escaped = inEscape;
      inEscape = byte === KEY.escape || (inEscape && ESCAPE_SEQUENCE_PART.test(key));
      return !escaped && keys.includes(key);
    });
    return answered ? key : undefined;
  },
} satisfies Service<"terminal">;
