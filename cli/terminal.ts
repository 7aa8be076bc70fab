import type { Style } from "../core/base/style.ts";
import type { LauncherServices, WorkerHost } from "./door.ts";
import { printable, printLine, write } from "./output.ts";
import type { Progress } from "./progress.ts";

/** Questions for the user. Answers come from the controlling terminal, never from stdin. */
export class Terminal {
  constructor(private readonly host: WorkerHost, private readonly progress: Progress) {}

  say(text: string): void {
    this.progress.hold();
    printLine(Deno.stderr, text || " ");
    this.progress.restart();
  }

  /** Keeps the line of progress away while `work` has the whole screen. */
  async lend(work: () => Promise<void>): Promise<void> {
    this.progress.hold();
    await work();
  }

  async #prompt(
    question: string,
    listen: (keyboard: LauncherServices["terminal"], prompt: string) => Promise<string | undefined>,
  ): Promise<string | undefined> {
    this.progress.hold();
    const answer = await listen(this.host.launcher.terminal, printable(`${question} `));
    this.progress.restart();
    return answer;
  }

  /** A line of text, or undefined when the user ends the input. A hidden answer is not echoed. */
  ask(question: string, { hidden = false }: { hidden?: boolean } = {}): Promise<string | undefined> {
    return this.#prompt(question, (keyboard, prompt) => keyboard.line(prompt, hidden));
  }

  async confirm(question: string): Promise<boolean> {
    const answer = await this.ask(`${question} [y/N]`) ?? "";
    return /^y(es)?$/i.test(answer.trim());
  }

  /** Each choice is picked by its first letter, with no Enter. Undefined on Ctrl-C, Ctrl-D or a closed terminal. */
  async choose<Choice extends string>(choices: Choice[], style: Style): Promise<Choice | undefined> {
    const menu = choices.map((choice) => `[${style.bold(choice[0])}]${choice.slice(1)}`).join("  ");
    const keys = choices.map((choice) => choice[0]).join("");
    const key = await this.#prompt(`\n${menu} ?`, (keyboard, prompt) => keyboard.key(prompt, keys));
    write(Deno.stderr, `${key ?? ""}\n`);
    return choices.find((choice) => choice[0] === key);
  }
}
