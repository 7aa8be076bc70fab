// A throwaway home folder, and the installed program running in it as it would for an agent.
import { decode, removeAll } from "../../base/files.ts";
import { Git } from "../../base/git/git.ts";
import type { HostFacts } from "../../base/host.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import { HAS_PROCESS_GROUPS, outputOf, type ProgramOutput, startProgram, treeKiller } from "../../base/program.ts";
import { programAt } from "../../features/ask/program.ts";

type Table = Record<string, unknown>;

const TIME_LIMIT_MS = 60_000;
const MAX_QUOTED_LENGTH = 300;
/** The crash is staged with a branch's lock file, which only this format has. */
const GIT_CONFIG = "[user]\nname = Self-test\nemail = self-test@localhost.invalid\n[init]\ndefaultRefFormat = files\n";

export function expect(isSo: unknown, otherwise: string): asserts isSo {
  if (!isSo) throw new Error(otherwise);
}

export class Trial implements Disposable {
  readonly home: string;
  readonly root: string;
  readonly git: Git;
  readonly #env: Record<string, string>;

  constructor(private readonly host: HostFacts) {
    this.home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-self-test-" })).replaceAll("\\", "/");
    this.root = `${this.home}/brain`;
    const homeFolders = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"].map((name) => [name, this.home]);
    const { env } = programAt(host.executable, host.env, ["TMPDIR", "TMP", "COMSPEC"]);
    this.#env = { ...env, ...Object.fromEntries(homeFolders), AI_AGENT: "self-test", NO_COLOR: "1" };
    this.git = new Git(this.root, { git: host.git, env: this.#env });
    Deno.writeTextFileSync(`${this.home}/.gitconfig`, GIT_CONFIG);
  }

  start(args: string[], input?: string): Deno.ChildProcess {
    const options = { env: this.#env, cwd: this.home, input, detached: HAS_PROCESS_GROUPS };
    return startProgram(this.host.executable, args, options);
  }

  run(args: string[], input?: string): Promise<ProgramOutput> {
    return outputOf(this.start(args, input), TIME_LIMIT_MS);
  }

  /** The `data` of a command that must succeed. */
  async data(args: string[], input?: string): Promise<Table> {
    const { code, stdout, stderr } = await this.run(["--json", ...args], input);
    const reply = parseJson(decode(stdout));
    if (code === 0 && isMapping(reply) && isMapping(reply.data)) return reply.data;
    const said = isMapping(reply) && isMapping(reply.error) ? String(reply.error.message) : stderr.trim();
    throw new Error(`\`${args[0]}\` exited with ${code}: ${said || decode(stdout).slice(0, MAX_QUOTED_LENGTH)}`);
  }

  /** Sends messages to `cabecao mcp`, and gives the answer to the last. */
  async askServer(messages: Table[]): Promise<Table> {
    const lines = messages.map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
    const { code, stdout, stderr } = await this.run(["mcp"], lines.join(""));
    const answers = decode(stdout).split("\n").map(parseJson).filter(isMapping);
    const answer = answers.find(({ id }) => id === messages.at(-1)?.id);
    expect(answer, `The server exited with ${code}, and had not answered. ${stderr}`);
    return answer;
  }

  /** Ends a command and its git as a power cut would, as soon as `isReady`. False if it ended by itself first. */
  async crash(args: string[], isReady: () => Promise<boolean>): Promise<boolean> {
    const child = this.start(args);
    const killTree = treeKiller(child);
    let hasEnded = false;
    const ended = outputOf(child, TIME_LIMIT_MS).finally(() => hasEnded = true);
    while (!hasEnded) {
      if (!await isReady()) continue;
      killTree();
      await ended;
      return true;
    }
    return false;
  }

  [Symbol.dispose](): void {
    removeAll(this.home);
  }
}
