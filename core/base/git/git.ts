import { decode, parentOf, readText } from "../files.ts";
import type { HostFacts } from "../host.ts";
import { diskFull, Problem } from "../problem.ts";
import { outputOf, type ProgramOptions, type ProgramOutput, startProgram } from "../program.ts";

export type GitOptions = Partial<ProgramOptions> & { timeoutMs?: number };

/** Variables that would point git at another repository. */
const REPOSITORY_VARIABLE =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|\w+_PATHSPECS|TRACE\w*)$)/;
const TIME_LIMIT_MS = 300_000;
const MAX_ERROR_LINES = 4;
const MAX_ERROR_LENGTH = 600;
const SETTINGS = [
  "core.quotePath=false",
  "core.fsync=objects,reference",
  // On macOS git otherwise leaves a commit in the drive's cache, where a power cut loses it.
  "core.fsyncMethod=fsync",
  // Git for Windows otherwise fails on a path of over 260 characters, which a note reaches sooner in the journal.
  "core.longPaths=true",
  "core.filesRefLockTimeout=2000",
].flatMap((setting) => ["-c", setting]);

/** Runs the user's own git in one folder: never through a shell, never with a prompt, always with a time limit. */
export class Git {
  #env?: Record<string, string>;

  constructor(readonly root: string, private readonly host: Pick<HostFacts, "git" | "env">) {}

  spawn(args: string[], { env, cwd = this.root, input, detached }: GitOptions = {}): Deno.ChildProcess {
    if (!this.host.git) throw new Problem("git_failed", "git was not found on PATH.", "Install git, then try again.");
    this.#env ??= {
      ...Object.fromEntries(Object.entries(this.host.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))),
      GIT_TERMINAL_PROMPT: "0",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_LITERAL_PATHSPECS: "1",
      // A brain whose .git is gone must not reach a repository further up.
      GIT_CEILING_DIRECTORIES: parentOf(this.root),
      LC_ALL: "C",
    };
    return startProgram(this.host.git, [...SETTINGS, ...args], { cwd, detached, input, env: { ...this.#env, ...env } });
  }

  /** Gives the outcome, whatever the exit code. */
  attempt(args: string[], options: GitOptions = {}): Promise<ProgramOutput> {
    return outputOf(this.spawn(args, options), options.timeoutMs ?? TIME_LIMIT_MS);
  }

  async bytes(args: string[], options?: GitOptions): Promise<Uint8Array> {
    const output = await this.attempt(args, options);
    if (output.code !== 0) throw gitProblem(args, output.stderr);
    return output.stdout;
  }

  /** Standard output without its last line break. */
  async text(args: string[], options?: GitOptions): Promise<string> {
    const stdout = await this.bytes(args, options);
    return decode(stdout).replace(/\n$/, "");
  }

  /** For questions that git answers with "no" by failing. */
  async maybe(args: string[], options?: GitOptions): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args, options);
    return code === 0 ? decode(stdout).replace(/\n$/, "") : undefined;
  }

  /** The records of a command run with `-z`. */
  async records(args: string[], options?: GitOptions): Promise<string[]> {
    const stdout = await this.bytes(args, options);
    return decode(stdout).split("\0").slice(0, -1);
  }

  /** Undefined on a branch with no commit. The branch's own file usually says, which saves starting a process. */
  async head(): Promise<string | undefined> {
    const branch = readText(`${this.root}/.git/HEAD`)?.match(/^ref: (refs\/heads\/\S+)/)?.[1];
    const looseRef = branch && readText(`${this.root}/.git/${branch}`);
    const commit = looseRef?.match(/^([0-9a-f]{40,64})\n/)?.[1];
    return commit ?? await this.maybe(["rev-parse", "--quiet", "--verify", "HEAD^{commit}"]);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return await this.maybe(["merge-base", "--is-ancestor", ancestor, commit]) !== undefined;
  }
}

/** Takes the user name, password or token out of every URL in the text. A password may hold a bare slash. */
export function withoutCredentials(text: string): string {
  return text.replace(/(:\/\/)(?:[^\s/:]*:\S{0,1000}|[^\s/]*)@/g, "$1");
}

export function gitProblem(args: string[], stderr: string): Problem {
  if (/No space left|Disk quota exceeded|out of diskspace/i.test(stderr)) return diskFull();
  const subcommand = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  const firstLines = withoutCredentials(stderr).trim().split("\n").slice(0, MAX_ERROR_LINES);
  const reason = firstLines.join(" ").slice(0, MAX_ERROR_LENGTH);
  return new Problem("git_failed", `git ${subcommand} failed: ${reason}`, "Run `cabecao doctor` to find the cause.");
}
