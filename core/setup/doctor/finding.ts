import { toProblem } from "../../base/problem.ts";

export interface Finding {
  /** What was looked at. Scripts may rely on these names. */
  name: string;
  status: "ok" | "skipped" | "warning" | "error";
  message: string;
  /** Present on every warning and error. */
  fix?: string;
}

export type Verdict = Omit<Finding, "name">;

export const ok = (message: string): Verdict => ({ status: "ok", message });
export const skipped = (message: string): Verdict => ({ status: "skipped", message });
export const warning = (message: string, fix: string): Verdict => ({ status: "warning", message, fix });
export const error = (message: string, fix: string): Verdict => ({ status: "error", message, fix });

/** A check that throws is a finding too, and the others still run. */
export async function check(
  name: string,
  run: () => Promise<Verdict | Verdict[]> | Verdict | Verdict[],
): Promise<Finding[]> {
  try {
    const result = await run();
    const verdicts = Array.isArray(result) ? result : [result];
    return verdicts.map((verdict) => ({ name, ...verdict }));
  } catch (thrown) {
    const { message, nextStep } = toProblem(thrown);
    return [{ name, ...error(message, fixFrom(nextStep, "Run `git status` and `git fsck` in the brain.")) }];
  }
}

/** Many problems advise running the doctor, which is no help in the doctor's own report. */
export function fixFrom(nextStep: string | undefined, fallback: string): string {
  return nextStep === undefined || nextStep.includes("cabecao doctor") ? fallback : nextStep;
}
