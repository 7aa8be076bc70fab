import type { NoteSummary } from "../index/types.ts";
import type { Style } from "../style.ts";

/** Who wrote a note and whether it still holds, in a few words. */
export function renderMarks({ type, origin, trust, edited_by, validity }: NoteSummary, style: Style): string {
  const marks = [type, origin, edited_by && `edited by ${edited_by}`].filter(Boolean).join(" · ");
  const cautions = [trust === "low" && "low trust", validity !== "current" && validity.replaceAll("_", " ")];
  return [style.dim(marks), ...cautions.flatMap((caution) => caution ? style.yellow(caution) : [])].join(" ");
}
