// The whole terminal, lent to a worker and then given back as it was.
import { openSync } from "node:fs";
import process from "node:process";
import { ReadStream } from "node:tty";
import type { ScreenEvent, ScreenSize } from "../../door.ts";
import { write } from "../../output.ts";
import { KeyReader } from "./key_reader.ts";

/** The alternate screen, no cursor, no wrapping, and bracketed paste. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
const LEAVE = "\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
const USUAL_SIZE = { columns: 80, rows: 24 };
/** Windows has no signal for a new size, so every system is asked. */
const SIZE_CHECK_MS = 150;
const EXIT_CODES: [Deno.Signal, number][] = Deno.build.os === "windows"
  ? [["SIGINT", 130], ["SIGBREAK", 149]]
  : [["SIGINT", 130], ["SIGTERM", 143], ["SIGHUP", 129]];

export class FullScreen {
  /** Unlike `Deno.stdin`, this stream can stop reading, so that an editor gets every key. */
  readonly #input = Deno.stdin.isTerminal() ? process.stdin : new ReadStream(openSync("/dev/tty", "r"));
  /** Stdout may carry `--json`, so it is the second choice. */
  readonly #output = Deno.stderr.isTerminal() || !Deno.stdout.isTerminal() ? Deno.stderr : Deno.stdout;
  readonly #keys = new KeyReader((event) => this.#push(event));
  readonly #events: ScreenEvent[] = [];
  #wake?: () => void;
  #sizeTimer?: ReturnType<typeof setInterval>;
  #size = this.size();

  /** A dumb terminal gets each frame below the last. */
  constructor(private readonly isDumb: boolean) {
    this.#input.setEncoding("utf8");
    this.#input.on("data", (text: string) => this.#keys.feed(text));
    // Either means that the terminal is gone.
    for (const ending of ["end", "error"]) this.#input.on(ending, () => this.#push({ kind: "key", key: "interrupt" }));
    addEventListener("unload", () => this.leave());
    for (const [signal, code] of EXIT_CODES) {
      Deno.addSignalListener(signal, () => {
        // While an editor has the terminal, Ctrl-C is the editor's.
        if (this.#sizeTimer !== undefined || signal !== "SIGINT") Deno.exit(code);
      });
    }
  }

  size(): ScreenSize {
    if (!this.#output.isTerminal()) return USUAL_SIZE;
    const { columns, rows } = Deno.consoleSize();
    return columns > 0 && rows > 0 ? { columns, rows } : USUAL_SIZE;
  }

  enter(): void {
    this.#input.setRawMode(true);
    this.#input.resume();
    if (!this.isDumb) write(this.#output, ENTER);
    this.#sizeTimer = setInterval(() => this.#checkSize(), SIZE_CHECK_MS);
  }

  leave(): void {
    if (this.#sizeTimer === undefined) return;
    clearInterval(this.#sizeTimer);
    this.#sizeTimer = undefined;
    this.#keys.stop();
    this.#events.length = 0;
    this.#input.pause();
    // A terminal that was closed is no longer one, and has nothing to restore.
    if (!this.#output.isTerminal() && !Deno.stdin.isTerminal() && this.#input.destroyed) return;
    this.#input.setRawMode(false);
    if (!this.isDumb) write(this.#output, LEAVE);
  }

  draw(lines: string[]): void {
    if (this.isDumb) write(this.#output, `${lines.filter(Boolean).join("\r\n")}\r\n`);
    else write(this.#output, `\x1b[H${lines.map((line) => `\x1b[2K${line}`).join("\r\n")}`);
  }

  async next(): Promise<ScreenEvent> {
    while (true) {
      const event = this.#events.shift();
      if (event) return event;
      await new Promise<void>((resolve) => this.#wake = resolve);
    }
  }

  #push(event: ScreenEvent): void {
    this.#events.push(event);
    this.#wake?.();
  }

  #checkSize(): void {
    const size = this.size();
    if (size.columns === this.#size.columns && size.rows === this.#size.rows) return;
    this.#size = size;
    this.#push({ kind: "resize" });
  }
}
