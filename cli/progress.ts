import { printable, write } from "./output.ts";

const QUIET_MS = 1000;
const REDRAW_MS = 100;

/** One line on stderr that appears only at a terminal, and only once the work has taken a while. */
export class Progress {
  #nextDraw = performance.now() + QUIET_MS;
  #visible = false;

  show(label: string, done?: number, total?: number): void {
    if (performance.now() < this.#nextDraw || !Deno.stderr.isTerminal()) return;
    this.#nextDraw = performance.now() + REDRAW_MS;
    const counts = [done, total].filter((count) => count !== undefined).map((count) => count.toLocaleString("en"));
    write(Deno.stderr, `\r${printable(label)}… ${counts.join(" of ")}\x1b[K`);
    this.#visible = true;
  }

  clear(): void {
    if (this.#visible) write(Deno.stderr, "\r\x1b[K");
    this.#visible = false;
  }
}
