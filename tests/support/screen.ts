// The executable in a pseudo-terminal whose output goes through a real terminal emulator, xterm.js.
import xterm from "@xterm/headless";
import assert from "node:assert/strict";
import { BIN, type Machine } from "./machine.ts";

const WAIT_MS = 30_000;
/** Longer than the gap that tells keys from a paste. */
const KEY_GAP_MS = 60;

const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

export class Screen {
  readonly terminal = new xterm.Terminal({ cols: 80, rows: 24, allowProposedApi: true });
  /** All that the program has written. */
  output = "";
  keysPressed = 0;
  readonly #child: Deno.ChildProcess;
  readonly #keyboard: WritableStreamDefaultWriter<Uint8Array>;
  readonly #ended: Promise<void>;
  #onOutput?: () => void;

  /** The shell notes the terminal's settings before and after, and the program's process id. */
  constructor(private readonly machine: Machine, args: string[], env: Record<string, string> = {}) {
    const command = `sh -c 'echo $$ >pid; exec "$@"' sh ${[BIN, ...args].map(quote).join(" ")}`;
    const line =
      `stty cols 80 rows 24; tty >tty; stty -g >before; echo Earlier; ${command}; echo "exit $?"; stty -g >after`;
    this.#child = machine.spawn(["-qec", line, "/dev/null"], { program: "script", env: { TERM: "xterm", ...env } });
    this.#keyboard = this.#child.stdin.getWriter();
    this.#ended = this.#read();
  }

  async #read(): Promise<void> {
    for await (const text of this.#child.stdout.pipeThrough(new TextDecoderStream())) {
      this.output += text;
      await new Promise<void>((resolve) => this.terminal.write(text, resolve));
      this.#onOutput?.();
    }
    await Promise.all([this.#child.status, this.#child.stderr.cancel()]);
  }

  get text(): string {
    const { buffer: { active }, rows, cols } = this.terminal;
    const lines = Array.from(
      { length: rows },
      (_, at) => active.getLine(active.baseY + at)?.translateToString(true, 0, cols),
    );
    return lines.join("\n").trimEnd();
  }

  /** Waits until the screen matches. */
  async shows(pattern: RegExp): Promise<string> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, WAIT_MS);
    this.#onOutput = () => pattern.test(this.text) && resolve();
    this.#onOutput();
    await promise;
    clearTimeout(timer);
    assert.match(this.text, pattern, `${pattern} is not in:\n${this.text}`);
    return this.text;
  }

  /** Sends text at once, as a paste would, and waits for the screen to change and then to match. */
  async send(text: string, pattern: RegExp): Promise<string> {
    await new Promise((resolve) => setTimeout(resolve, KEY_GAP_MS));
    const changed = new Promise<void>((resolve) => this.#onOutput = resolve);
    await this.#keyboard.write(new TextEncoder().encode(text));
    await Promise.race([changed, this.#ended]);
    return await this.shows(pattern);
  }

  press(key: string, pattern = /\[q\]uit$/): Promise<string> {
    this.keysPressed++;
    return this.send(key, pattern);
  }

  async resize(columns: number, rows: number): Promise<void> {
    this.terminal.resize(columns, rows);
    await this.machine.run(["-F", this.#noted("tty"), "cols", `${columns}`, "rows", `${rows}`], { program: "stty" });
  }

  kill(signal: Deno.Signal): void {
    const pid = Number(this.#noted("pid"));
    assert.ok(pid > 1);
    Deno.kill(pid, signal);
  }

  /** Waits for the end, checks that the terminal is as it was, and gives what is on it. */
  async ended(): Promise<string> {
    await this.shows(/^exit \d+$/m);
    await this.#ended;
    assert.equal(this.#noted("after"), this.#noted("before"));
    const { buffer, modes } = this.terminal;
    assert.deepEqual([buffer.active.type, modes.bracketedPasteMode, modes.wraparoundMode], ["normal", false, true]);
    assert.ok(this.output.lastIndexOf("\x1b[?25h") >= this.output.lastIndexOf("\x1b[?25l"), "The cursor is hidden.");
    assert.match(this.text, /^Earlier\n/);
    return this.text;
  }

  #noted(name: string): string {
    return Deno.readTextFileSync(`${this.machine.home}/${name}`).trim();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // The end of input reaches the program as Ctrl-D.
    await Promise.allSettled([this.#keyboard.close()]);
    await this.#ended;
    this.terminal.dispose();
  }
}
