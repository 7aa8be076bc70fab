import { Problem } from "../../../core/base/problem.ts";
import type { Service } from "../../door.ts";
import { write } from "../../output.ts";
import type { Launch } from "../launch.ts";
import { openTerminal } from "../machine.ts";

const STOP_KEYS = [3, 4];
const ERASE_KEYS = [8, 127];

/** Hands `take` one byte at a time until it has an answer, so that keys typed ahead wait for the next question. */
async function listen(launch: Launch, prompt: string, raw: boolean, take: (byte: number) => boolean): Promise<boolean> {
  using terminal = launch.identity.kind === "user" ? openTerminal() : undefined;
  if (!terminal) throw new Problem("human_only", "Only the user can answer this.", "Run it at a terminal.");
  if (raw) terminal.setRaw(true);
  try {
    // Only now, or what is typed as soon as it shows would be echoed.
    write(Deno.stderr, prompt);
    const byte = new Uint8Array(1);
    while (await terminal.read(byte) && !STOP_KEYS.includes(byte[0])) if (take(byte[0])) return true;
    return false;
  } finally {
    if (raw) terminal.setRaw(false);
  }
}

export default {
  async line(launch: Launch, prompt: string, hidden: boolean): Promise<string | undefined> {
    const typed: number[] = [];
    const answered = await listen(launch, prompt, hidden, (byte) => {
      if (byte === 10 || (hidden && byte === 13)) return true;
      if (!ERASE_KEYS.includes(byte)) typed.push(byte);
      else while (((typed.pop() ?? 0) & 0xc0) === 0x80);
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
      inEscape = byte === 27 || (inEscape && /[[o\d;]/.test(key));
      return !escaped && keys.includes(key);
    });
    return answered ? key : undefined;
  },
} satisfies Service<"terminal">;
