import { defaultTarget, draftOf, type ExportFormat } from "../../../core/features/export/target.ts";
import type { Launch } from "../launch.ts";

/** The one file that an export writes, and its draft. */
export default function exportFile({ command, paths, brain, host }: Launch): string[] {
  const target = paths.out[0] ?? defaultTarget(command.split(" ")[1] as ExportFormat, brain!, host.cwd);
  return [target, draftOf(target)];
}
