import { printable, write } from "./output.ts";

const QUIET_MS = 1000;
const REDRAW_MS = 100;
const HEARTBEAT_MS = 250;
const IDLE_LINE = "Working…";
const ERASE_TO_END_OF_LINE = "\x1b[K";

/** One line on stderr that appears only at a terminal, and only once the work has taken a second. */
export class Progress implements Disposable {
  readonly #timer?: ReturnType<typeof setInterval>;
  #line = IDLE_LINE;
  #started = performance.now();
  #nextDraw = this.#started + QUIET_MS;
  #visible = false;

  constructor(private readonly enabled: boolean) {
    // Work that reports nothing, such as a wait for git, still shows that it is alive.
    if (enabled) this.#timer = setInterval(() => this.#draw(), HEARTBEAT_MS);
  }

  show(label: string, done?: number, total?: number): void {
    const counts = [done, total].filter((count) => count !== undefined).join(" of ");
    const isFinished = done !== undefined && done === total;
    this.#line = isFinished ? IDLE_LINE : `${label}… ${counts}`.trim();
    this.#draw();
  }

  #draw(): void {
    const now = performance.now();
    if (!this.enabled || now < this.#nextDraw) return;
    this.#nextDraw = now + REDRAW_MS;
    const seconds = Math.round((now - this.#started) / 1000);
    write(Deno.stderr, `\r${printable(this.#line)} (${seconds} s)${ERASE_TO_END_OF_LINE}`);
    this.#visible = true;
  }

  /** Takes the line away until `restart`, so that other text has the screen. */
  hold(): void {
    if (this.#visible) write(Deno.stderr, `\r${ERASE_TO_END_OF_LINE}`);
    this.#visible = false;
    this.#nextDraw = Infinity;
  }

  restart(): void {
    this.#started = performance.now();
    this.#nextDraw = this.#started + QUIET_MS;
  }

  [Symbol.dispose](): void {
    this.hold();
    // The first use of any timer function takes over 10 ms.
    if (this.enabled) clearInterval(this.#timer);
  }
}
