// Keeps the names of hidden files out of what a sync reports and generates.
import type { Brain } from "../../store/brain/brain.ts";
import { ABOUT_HIDDEN_FILE, ASK_THE_USER, hiddenNameTest } from "../../store/brain/hidden_names.ts";
import { operationOfLogLine, renderLogLine } from "./_generated.ts";
import type { SyncResult } from "./report.ts";

/** The result as this brain's reader may see it. The record of the last sync keeps all of it, for the user. */
export async function visibleResult(brain: Brain, result: SyncResult): Promise<SyncResult> {
  const namesNoFile = result.status === "ok" && result.conflicts.length + result.warnings.length === 0;
  if (namesNoFile) return result;
  const namesHiddenFile = await hiddenNameTest(brain);
  const conflicts = result.conflicts.filter(({ path, copy }) => !namesHiddenFile(path) && !namesHiddenFile(copy));
  const warnings = result.warnings.filter((warning) => !namesHiddenFile(warning));
  const visible = { ...result, conflicts, warnings };
  if (result.status === "ok" && conflicts.length === 0) delete visible.next_step;
  if (!namesHiddenFile(JSON.stringify(visible))) return visible;

  // A failure brings details of its own, so only the fields that are known to name nothing are kept.
  const { status, code, remote, committed, pulled, pushed } = result;
  const secrets = result.secrets.filter(({ path }) => !namesHiddenFile(path));
  const explanation = { message: `The sync stopped. ${ABOUT_HIDDEN_FILE}`, next_step: ASK_THE_USER };
  return { status, code, ...explanation, remote, committed, pulled, pushed, conflicts, warnings, secrets };
}

/** The log without the operations on hidden files, those of earlier syncs too. `brain` is an agent's view. */
export async function withoutHiddenOperations(brain: Brain, log: string): Promise<string> {
  if (brain.hiding.isEmpty) return log;
  const namesHiddenFile = await hiddenNameTest(brain);
  const history = await brain.history();
  function visibleLine(line: string): string {
    const op = operationOfLogLine(line);
    if (op === undefined || !(history.touchesHidden(op) || namesHiddenFile(line))) return line;
    const entry = history.find(op);
    if (!entry) return "";
    const saysOnlyWhatIsVisible = line.startsWith(
      renderLogLine({ ...entry, lines: entry.lines.slice(0, 1) }).trimEnd(),
    );
    if (saysOnlyWhatIsVisible) return line;
    const ending = line.slice(line.trimEnd().length);
    return renderLogLine({ ...entry, lines: ["change files"] }).trimEnd() + ending;
  }
  return log.split(/(?<=\n)/).map(visibleLine).join("");
}
