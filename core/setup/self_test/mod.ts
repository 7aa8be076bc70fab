// Proves an installed copy by using it, in a throwaway brain. It starts programs, so only the launcher can run it.
import { parentOf } from "../../base/files.ts";
import { Git } from "../../base/git/git.ts";
import type { HostFacts } from "../../base/host.ts";
import { errorMessage } from "../../base/problem.ts";
import { oneLine } from "../../base/text.ts";
import { VERSION } from "../../base/version.ts";
import { type Step, STEPS } from "./_steps.ts";
import { Trial } from "./_trial.ts";

export interface StepResult {
  name: string;
  status: "ok" | "skipped" | "error";
  ms: number;
  /** Why it failed or was skipped. */
  message?: string;
}

/** Fit to be shown to anyone: it holds no text of the user's, and no path. */
export interface SelfTestReport {
  version: string;
  build: "compiled" | "portable";
  target: string;
  deno: string;
  git: string | null;
  checks: StepResult[];
}

const MAX_MESSAGE_LENGTH = 500;
/** Whatever is left that starts at a root, a drive or a share. */
const ABSOLUTE_PATH = /(?<![\w>.~-])(?:[a-z]:)?\/[^\s'"`]+/gi;

/** Folders go first, and by name, since a path with a space in it cannot be told from the words around it. */
export function withoutPersonalPaths(message: string, host: HostFacts, trialHome: string): string {
  const folders = [
    { folder: trialHome, label: "<test>" },
    { folder: parentOf(host.executable), label: "<program>" },
    { folder: parentOf(host.git ?? ""), label: "<git>" },
    { folder: host.cwd, label: "<folder>" },
    { folder: host.home, label: "<home>" },
  ].filter(({ folder }) => folder.length > 1).sort((one, other) => other.folder.length - one.folder.length);
  const withSlashes = (text: string): string => text.replace(/\\+/g, "/");
  let text = withSlashes(message);
  for (const { folder, label } of folders) {
    text = text.replace(new RegExp(RegExp.escape(withSlashes(folder)), "gi"), label);
  }
  return text.replace(/(<(?:folder|home)>)\/[^\s'"`]*/g, "$1").replace(ABSOLUTE_PATH, "<path>");
}

async function runStep({ name, run }: Step, trial: Trial, host: HostFacts): Promise<StepResult> {
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  try {
    await run(trial);
    return { name, status: "ok", ms: elapsed() };
  } catch (error) {
    const message = oneLine(withoutPersonalPaths(errorMessage(error), host, trial.home), MAX_MESSAGE_LENGTH);
    return { name, status: "error", ms: elapsed(), message };
  }
}

async function gitVersion(host: HostFacts, folder: string): Promise<string | null> {
  const printed = host.git && await new Git(folder, host).maybe(["--version"]);
  return printed?.replace(/^git version /, "").trim() ?? null;
}

export async function selfTest(host: HostFacts): Promise<SelfTestReport> {
  using trial = new Trial(host);
  const checks: StepResult[] = [];
  let failedNeed: string | undefined;
  for (const step of STEPS) {
    if (failedNeed) {
      checks.push({ name: step.name, status: "skipped", ms: 0, message: `It needs ${failedNeed}.` });
      continue;
    }
    const result = await runStep(step, trial, host);
    if (step.isNeeded && result.status === "error") failedNeed = step.name;
    checks.push(result);
  }
  return {
    version: VERSION,
    build: Deno.build.standalone ? "compiled" : "portable",
    target: Deno.build.target,
    deno: Deno.version.deno,
    git: await gitVersion(host, trial.home),
    checks,
  };
}
