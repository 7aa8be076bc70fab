import type { Host } from "../core/host.ts";
import type terminalService from "./launcher/services/terminal.ts";
import { printable, printLine, write } from "./output.ts";

/** Questions for the user. Answers come from the controlling terminal, never from stdin. */
export class Terminal {
  constructor(private readonly host: Host) {}

  say(text: string): void {
    printLine(Deno.stderr, text || " ");
  }

  /** A line of text, or undefined when the user ends the input. A hidden answer is not echoed. */
  ask(question: string, { hidden = false }: { hidden?: boolean } = {}): Promise<string | undefined> {
    write(Deno.stderr, printable(`${question} `));
    return this.host.service<typeof terminalService>("terminal").line(hidden);
  }

  async confirm(question: string): Promise<boolean> {
    return /^y(es)?$/i.test((await this.ask(`${question} [y/N]`))?.trim() ?? "");
  }

  /** One of `keys`, with no Enter. Undefined on Ctrl-C, Ctrl-D or a closed terminal. */
  async choose(question: string, keys: string): Promise<string | undefined> {
    write(Deno.stderr, printable(`${question} `));
    const key = await this.host.service<typeof terminalService>("terminal").key(keys);
    write(Deno.stderr, `${key ?? ""}\n`);
    return key;
  }
}
