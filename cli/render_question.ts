import { paintDiff, type Style } from "../core/base/style.ts";
import type { Question } from "../core/change/caller.ts";

/** The reasons come last, next to the prompt, where a long diff cannot push them out of sight. */
export function renderQuestion({ summary, reasons }: Question, style: Style): string {
  const [heading, diff = ""] = summary.split(/\n\n(.*)/s);
  const why = reasons.map((reason) => style.yellow(`This ${reason}`));
  return [style.bold(heading), paintDiff(diff, style), "", ...why].join("\n");
}
