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
  look: () => Promise<Verdict | Verdict[]> | Verdict | Verdict[],
): Promise<Finding[]> {
  const verdicts = await Promise.try(look).catch((thrown) => {
    const { message, nextStep } = toProblem(thrown);
    return error(
      message,
      nextStep.includes("cabecao doctor") ? "Run `git status` and `git fsck` in the brain." : nextStep,
    );
  });
  return [verdicts].flat().map((verdict) => ({ name, ...verdict }));
}
