// Running another program: an agent as the provider, or a keychain. Only the launcher may.
import { removeAll } from "../../base/files.ts";
import { errorMessage } from "../../base/problem.ts";
import { HAS_PROCESS_GROUPS, outputOf, startProgram, treeKiller } from "../../base/program.ts";
import type { AgentResult, Program } from "../../formats/providers/consent.ts";

const IS_WINDOWS = Deno.build.os === "windows";
/** More than any real reply. */
export const MAX_REPLY_BYTES = 1024 * 1024;
const BASIC_VARIABLES = /^(PATH|HOME|USER|LOGNAME|LANG|USERPROFILE|SYSTEMROOT|APPDATA|LOCALAPPDATA|TEMP)$/i;
const BATCH_FILE = /\.(cmd|bat)$/i;
/** Each with the exit code that a shell reports for it. Windows has only the first. */
const SIGNALS: { signal: Deno.Signal; exitCode: number }[] = [
  { signal: "SIGINT", exitCode: 130 },
  { signal: "SIGTERM", exitCode: 143 },
  { signal: "SIGHUP", exitCode: 129 },
];
const INTERRUPTS = IS_WINDOWS ? SIGNALS.slice(0, 1) : SIGNALS;

/** The program, with only the basic variables of `env` and those named. */
export function programAt(path: string, env: Record<string, string>, extraVariables: string[] = []): Program {
  const entries = Object.entries(env).filter(([name]) => BASIC_VARIABLES.test(name) || extraVariables.includes(name));
  return { path, env: Object.fromEntries(entries) };
}

/** A batch file, which is how npm installs a program on Windows, cannot be given a line break. A prompt can do without. */
export function argumentsFor(path: string, args: string[]): string[] {
  return BATCH_FILE.test(path) ? args.map((arg) => arg.replace(/[\r\n]+/g, " ")) : args;
}

/** The runtime's own message would name the program, which an agent must not learn. */
function causeOf(error: unknown): string {
  const code = errorMessage(error).match(/os error \d+/)?.[0];
  const kind = error instanceof Error ? error.name : "unknown";
  return `It could not be started (${code ? `${kind}, ${code}` : kind}).`;
}

/** Runs it in an empty folder. Nothing that it started outlives the call, the time limit or an interrupt. */
export async function runIsolated(
  { path, env }: Program,
  args: string[],
  input: string,
  timeoutMs: number,
): Promise<AgentResult> {
  using cleanUp = new DisposableStack();
  try {
    const cwd = cleanUp.adopt(Deno.makeTempDirSync({ prefix: "cabecao-llm-" }), removeAll);
    const child = startProgram(path, argumentsFor(path, args), {
      cwd,
      env,
      input,
      detached: HAS_PROCESS_GROUPS,
      quiet: true,
    });
    cleanUp.defer(treeKiller(child));
    for (const { signal, exitCode } of INTERRUPTS) {
      const exit = (): void => {
        cleanUp.dispose();
        Deno.exit(exitCode);
      };
      Deno.addSignalListener(signal, exit);
      cleanUp.defer(() => Deno.removeSignalListener(signal, exit));
    }
    const { code, stdout, timedOut } = await outputOf(child, timeoutMs, MAX_REPLY_BYTES);
    return { ok: code === 0, stdout: new TextDecoder().decode(stdout), ...timedOut && { timedOut } };
  } catch (error) {
    return { ok: false, stdout: "", cause: causeOf(error) };
  }
}
