// Commander imports six `node:` modules, which would add a third to every start. As we use it (no external
// subcommands, our own output and exit), it needs only this much of them. The bundle links it here instead.

export class EventEmitter {
  readonly #listeners = new Map<string, ((...args: unknown[]) => void)[]>();

  on(event: string, listener: (...args: unknown[]) => void): this {
    this.#listeners.getOrInsert(event, []).push(listener);
    return this;
  }

  emit(event: string, ...args: unknown[]): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(...args);
  }

  listenerCount(event: string): number {
    return this.#listeners.get(event)?.length ?? 0;
  }
}

/** Help has no colours to strip. */
export function stripVTControlCharacters(text: string): string {
  return text;
}

const stream = {
  get isTTY(): boolean {
    return Deno.stdout.isTerminal();
  },
  get columns(): number {
    return Deno.consoleSize().columns || 80;
  },
};

export default { env: {}, stdout: stream, stderr: stream };
