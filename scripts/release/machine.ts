// A temporary home folder in which an executable is driven from outside.
import { dirname } from "node:path";
import { type JsonObject, parseObject } from "./json.ts";

export interface Output {
  code: number;
  stdout: string;
  stderr: string;
}

/** What a command printed with `--json`, and how it ended. */
export interface Reply {
  code: number;
  json: JsonObject;
}

const GIT_CONFIG = "[user]\nname = Ana\nemail = ana@example.invalid\n[init]\ndefaultBranch = main\n";
const TIME_LIMIT_MS = 120_000;

const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

function replyOf(args: string[], { code, stdout, stderr }: Output): Reply {
  // At a terminal the JSON comes after whatever the command showed the user.
  const line = stdout.match(/\{"ok":.*/)?.[0];
  if (!line) throw new Error(`No JSON from \`${args.join(" ")}\`: ${stdout}${stderr}`);
  return { code, json: parseObject(line) };
}

export class Machine implements Disposable {
  readonly home: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-release-" }));
  readonly brain: string = `${this.home}/brain`;

  constructor(readonly executable: string) {
    this.write(".gitconfig", GIT_CONFIG);
    Deno.mkdirSync(this.brain);
  }

  /** The path starts at the home folder. */
  write(path: string, content: string | Uint8Array): void {
    const file = `${this.home}/${path}`;
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.writeFileSync(file, typeof content === "string" ? new TextEncoder().encode(content) : content);
  }

  /** Starts a program in the brain, with nothing of the caller's environment but PATH. */
  spawn(program: string, args: string[], env: Record<string, string> = {}): Deno.ChildProcess {
    const plain = { NO_COLOR: "1", GIT_CONFIG_NOSYSTEM: "1", LANG: "C.UTF-8", TZ: "UTC" };
    return new Deno.Command(program, {
      args,
      cwd: this.brain,
      env: { PATH: Deno.env.get("PATH") ?? "", HOME: this.home, ...plain, ...env },
      clearEnv: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    }).spawn();
  }

  async #finish(child: Deno.ChildProcess, input = ""): Promise<Output> {
    const stdin = child.stdin.getWriter();
    if (input !== "") await stdin.write(new TextEncoder().encode(input));
    await stdin.close();
    const { code, stdout, stderr } = await child.output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  async git(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.#finish(this.spawn("git", args));
    if (code !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}`);
    return stdout.trimEnd();
  }

  /** CI is set, so that the caller is an agent even when this script has a terminal. */
  run(args: string[], input?: string): Promise<Output> {
    return this.#finish(this.spawn(this.executable, args, { CI: "true" }), input);
  }

  async asAgent(args: string[], input?: string): Promise<Reply> {
    return replyOf(args, await this.run(["--json", ...args], input));
  }

  /** Runs in a pseudo-terminal, and presses the next of `keys` each time that `review` shows its menu. */
  async asUser(args: string[], keys = ""): Promise<Reply> {
    const line = [this.executable, "--json", ...args].map(quote).join(" ");
    const words = Deno.build.os === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qec", line, "/dev/null"];
    const child = this.spawn("script", words, { TERM: "xterm" });
    const keyboard = child.stdin.getWriter();
    let screen = "";
    let pressed = 0;
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      screen += text;
      const menus = screen.split("[q]uit").length - 1;
      if (pressed < menus && pressed < keys.length) await keyboard.write(new TextEncoder().encode(keys[pressed++]));
    }
    await keyboard.close();
    const stderr = await new Response(child.stderr).text();
    const { code } = await child.status;
    return replyOf(args, { code, stdout: screen, stderr });
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.home, { recursive: true });
  }
}

export async function* linesOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string, void> {
  let rest = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}
