// The one way to run git against a remote: with the user's own credentials, no prompt, and a time limit.
import { type Git, gitProblem, withoutCredentials } from "../../base/git/git.ts";
import { Problem } from "../../base/problem.ts";
import { type ProgramOutput, sendSignal } from "../../base/program.ts";
import type { Brain } from "../../store/brain/brain.ts";

export interface Remote {
  name: string;
  /** With any credentials in it: show it only through `displayUrl`. */
  url: string;
}

/** Git's settings by name, as `git config` spells them. */
export type GitSettings = Map<string, string>;

export interface RemoteOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** Keeps git in our process group, for work that leaves no lock in the remote and should end when we do. */
  attached?: boolean;
  /** Git's settings, when the caller has read them already. */
  settings?: GitSettings;
  /** How long the remote may take to answer at all. */
  answerMs?: number;
}

const ANSWER_TIMEOUT_MS = 20_000;
export const STALL_TIMEOUT_MS = 60_000;
const TOTAL_TIMEOUT_MS = 15 * 60_000;
const MAX_STDERR_LENGTH = 20_000;
const SSH_OPTIONS = "-o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=15 -o ServerAliveCountMax=4";
const OPENSSH_COMMAND = /^(\S*[\\/])?ssh(\.exe)?(\s|$)/;
const SETTINGS = [
  "protocol.ext.allow=never",
  "credential.interactive=false",
  // These end a stalled transfer even when this process is no longer there to do it.
  "http.lowSpeedLimit=1",
  `http.lowSpeedTime=${STALL_TIMEOUT_MS / 1000}`,
  // Only a download that is kept as a pack reports its progress.
  "fetch.unpackLimit=1",
].flatMap((setting) => ["-c", setting]);
const PROGRESS = /\d%|objects: /;
/** Progress, and advice that git gives whatever went wrong. */
const NOISE =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Resolving|Updating) \w+:|Total \d|Delta compression|Cloning into|done\.$|Please make sure you|and the repository exists)/;
const NEEDS_CREDENTIALS =
  /Authentication failed|could not read (Username|Password)|Permission denied \(|Host key verification|returned error: 40[13]|unable to get password/i;
const UNREACHABLE =
  /Could not resolve|Failed to connect|Couldn't connect|unable to (connect|look up)|Connection (refused|reset|closed)|timed out|unreachable|No route to|does not appear to be a git repository|Empty reply|too slow|returned error: (5\d\d|429)|early EOF|hung up unexpectedly/i;

/** The address without credentials, and without its query, which may hold a token. */
export function displayUrl(url: string): string {
  return url.replace(/(:\/\/).*@/s, "$1").replace(/(:\/\/.*?)\?.*/s, "$1");
}

export async function readGitSettings(git: Git): Promise<GitSettings> {
  const listed = await git.maybe(["config", "-z", "--get-regexp", "^(remote|branch|core|commit)\\."]) ?? "";
  const settings: GitSettings = new Map();
  for (const record of listed.split("\0").slice(0, -1)) {
    // A line break separates the name from the value. A name with no value means true.
    const [name, value = "true"] = record.split(/\n(.*)/s);
    settings.set(name, value);
  }
  return settings;
}

/** Whether a boolean setting is true, in any of the spellings that git accepts. */
export function isSettingTrue(settings: GitSettings, name: string): boolean {
  return /^(true|yes|on|1)$/i.test(settings.get(name) ?? "");
}

/** The remote that the branch follows, else `origin`, else the only one. */
export function chooseRemote(settings: GitSettings, branch: string | undefined): Remote | undefined {
  const names = [...settings.keys()].flatMap((key) => key.match(/^remote\.(.+)\.url$/)?.[1] ?? []);
  const candidates = [settings.get(`branch.${branch}.remote`), "origin"];
  if (names.length === 1) candidates.push(names[0]);
  const name = candidates.find((candidate) => candidate !== undefined && names.includes(candidate));
  if (name === undefined) return undefined;
  return { name, url: settings.get(`remote.${name}.url`)! };
}

function noPromptEnvironment({ host: { env } }: Brain, settings: GitSettings): Record<string, string> {
  const variables: Record<string, string> = {
    GIT_ASKPASS: "",
    SSH_ASKPASS_REQUIRE: "never",
    GCM_INTERACTIVE: "never",
    GIT_LFS_FORCE_PROGRESS: "1",
  };
  const defaultSsh = env.GIT_SSH ? "" : "ssh";
  const ssh = env.GIT_SSH_COMMAND ?? settings.get("core.sshcommand") ?? defaultSsh;
  // Any other program may not know these options. It has no terminal to ask at either.
  if (OPENSSH_COMMAND.test(ssh)) variables.GIT_SSH_COMMAND = `${ssh} ${SSH_OPTIONS}`;
  return variables;
}

/** Drops progress lines, credentials, and the query of any address, which may hold a token. */
function cleanStderr(stderr: string): string {
  const lines = stderr.slice(-MAX_STDERR_LENGTH)
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line && !NOISE.test(line));
  return withoutCredentials(lines.join("\n")).replace(/(:\/\/[^\s?']*)\?[^\s']*/g, "$1");
}

/** Waits for git to end. Undefined when it stays silent for too long: each report of progress gives it more time. */
async function outputUnlessStalled(child: Deno.ChildProcess, answerMs: number): Promise<ProgramOutput | undefined> {
  const timeout = Promise.withResolvers<void>();
  const deadline = Date.now() + TOTAL_TIMEOUT_MS;
  let timer = setTimeout(timeout.resolve, answerMs);
  let isWaiting = true;

  async function collect(stream: ReadableStream<Uint8Array>): Promise<Blob> {
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    for await (const chunk of stream) {
      if (!isWaiting) break;
      chunks.push(chunk.slice());
      if (!PROGRESS.test(new TextDecoder().decode(chunk))) continue;
      clearTimeout(timer);
      timer = setTimeout(timeout.resolve, Math.min(STALL_TIMEOUT_MS, deadline - Date.now()));
    }
    return new Blob(chunks);
  }

  const finished = Promise.all([child.status, collect(child.stdout), collect(child.stderr)]);
  const outcome = await Promise.race([finished, timeout.promise]).finally(() => clearTimeout(timer));
  isWaiting = false;
  if (!outcome) return undefined;
  const [{ code }, stdout, stderr] = outcome;
  return { code, stdout: await stdout.bytes(), stderr: cleanStderr(await stderr.text()), timedOut: false };
}

/**
 * Returns the outcome, whatever the exit code. The limit is on silence, so pass `--progress` to a fetch, a push or a
 * clone. Never call it with the writer's lock held.
 */
export async function runRemote(brain: Brain, args: string[], options: RemoteOptions = {}): Promise<ProgramOutput> {
  const settings = options.settings ?? await readGitSettings(brain.git);
  const env = { ...noPromptEnvironment(brain, settings), ...options.env };
  // Detached, so that killing us cannot leave a lock in a remote that is a folder.
  const child = brain.git.spawn([...SETTINGS, ...args], {
    env,
    cwd: options.cwd,
    detached: !options.attached && Deno.build.os !== "windows",
  });
  const output = await outputUnlessStalled(child, options.answerMs ?? ANSWER_TIMEOUT_MS);
  if (output) return output;
  sendSignal(child, "SIGTERM");
  return { code: -1, stdout: new Uint8Array(), stderr: "the remote did not answer in time", timedOut: true };
}

/** Why a run failed. The code is `unavailable` when the remote is out of reach, and trying later may be enough. */
export function remoteProblem(args: string[], { stderr, timedOut }: ProgramOutput): Problem {
  const failure = gitProblem(args, stderr);
  if (failure.code === "io_failed") return failure;
  if (NEEDS_CREDENTIALS.test(stderr)) {
    return new Problem(
      "git_failed",
      `The remote wants a password, a passphrase or a host confirmation, and cabecao never asks. ${failure.message}`,
      "Set up a git credential helper or an SSH agent, until `git fetch` works without asking for anything.",
    );
  }
  if (timedOut || UNREACHABLE.test(stderr)) {
    return new Problem(
      "unavailable",
      `The remote is out of reach. ${failure.message}`,
      "Check the connection and the remote's address, then try again.",
    );
  }
  return failure;
}

/** Standard output of a run that must succeed. */
export async function remoteOutput(brain: Brain, args: string[], options?: RemoteOptions): Promise<string> {
  const output = await runRemote(brain, args, options);
  if (output.code !== 0) throw remoteProblem(args, output);
  return new TextDecoder().decode(output.stdout);
}
