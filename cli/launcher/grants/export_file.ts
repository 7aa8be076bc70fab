import { defaultTarget, draftOf, type ExportFormat } from "../../../core/features/export/target.ts";
import type { Launch } from "../launch.ts";

/** The one file that an export writes, and its draft. */
export default function exportFile({ command, paths, brain, host }: Launch): string[] {
  const format: ExportFormat = command === "export canvas" ? "canvas" : "html";
  const target = paths.out[0] ?? defaultTarget(format, brain!, host.cwd);
  return [target, draftOf(target)];
}
