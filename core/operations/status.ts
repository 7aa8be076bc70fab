import * as z from "zod";
import { formatDate } from "../base/dates.ts";
import { plural, type Style } from "../base/style.ts";
import { isPaused, modeOf } from "../change/policy/modes.ts";
import { repositoryProblem } from "../change/write/writer.ts";
import { type SyncState, syncState } from "../features/sync/state.ts";
import { operation } from "./runner/define.ts";

const MAX_LISTED = 25;
const MAX_PRINTED_TYPES = 6;
const LABEL_WIDTH = 9;

function renderSync({ remote, ahead, behind, uncommitted }: SyncState): string {
  const parts = [remote ?? "no remote"];
  if (uncommitted > 0) parts.push(plural(uncommitted, "uncommitted file"));
  if (ahead) parts.push(`${plural(ahead, "commit")} to push`);
  if (behind) parts.push(`${plural(behind, "commit")} to merge`);
  return parts.join(", ");
}

function renderLastSync({ time, status, message }: NonNullable<SyncState["last"]>, style: Style): string {
  const when = formatDate(new Date(time), "YYYY-MM-DD HH:mm");
  return `${when}  ${status === "ok" ? message : style.yellow(message)}`;
}

function renderNoteCount(notes: number, byType: Record<string, number>): string {
  const total = notes.toLocaleString("en");
  const types = Object.entries(byType).slice(0, MAX_PRINTED_TYPES).map(([type, count]) => `${count} ${type}`);
  return types.length > 0 ? `${total} (${types.join(", ")})` : total;
}

/** What stops commits, if anything, in the shape of a note's problem. */
function repositoryProblems(root: string): { path: string; kind: string; message: string }[] {
  const problem = repositoryProblem(root);
  return problem ? [{ path: ".git", kind: "repository", message: `${problem.message} ${problem.nextStep}` }] : [];
}

export default operation({
  name: "status",
  summary: "Show counts, broken links, sync state, conflicts and problems.",
  effect: "read",
  profile: "history",
  input: z.object({}),
  examples: ["cabecao status", "cabecao status --json"],
  async run(_input, { brain, caller }) {
    const [index, sync] = await Promise.all([brain.index(), syncState(brain)]);
    const { notes, attachments, links, brokenLinks, byType, conflictCopies } = index.counts();
    const problems = [...repositoryProblems(brain.root), ...index.problems()];
    const commonestTypes = Object.entries(byType).sort(([, a], [, b]) => b - a).slice(0, MAX_LISTED);
    const truncated = problems.length > MAX_LISTED || conflictCopies.length > MAX_LISTED;
    return {
      brain: brain.root,
      mode: modeOf(brain, caller.client),
      paused: isPaused(brain),
      counts: {
        notes,
        attachments,
        links,
        by_type: Object.fromEntries(commonestTypes),
        conflicts: conflictCopies.length,
        problems: problems.length,
      },
      broken_links: brokenLinks,
      sync,
      conflicts: conflictCopies.slice(0, MAX_LISTED),
      problems: problems.slice(0, MAX_LISTED),
      truncated,
      next_step: truncated ? "`lint` lists them all." : undefined,
    };
  },
  render({ brain, mode, paused, counts, broken_links, sync, conflicts, problems, next_step }, style): string {
    const lines: string[] = [];
    function addRow(label: string, text: string): void {
      lines.push(style.dim(label.padEnd(LABEL_WIDTH)) + text);
    }
    addRow("Brain", style.bold(brain));
    addRow("Notes", `${renderNoteCount(counts.notes, counts.by_type)}, ${plural(counts.attachments, "other file")}`);
    addRow("Links", `${counts.links.toLocaleString("en")}, ${broken_links.toLocaleString("en")} broken`);
    addRow("Sync", renderSync(sync));
    if (sync.last) addRow("Last", renderLastSync(sync.last, style));
    addRow("Agents", paused ? style.yellow("paused") : `${mode} mode`);
    for (const path of conflicts) addRow("Conflict", style.yellow(path));
    for (const { path, message } of problems) addRow("Problem", `${style.yellow(path)}: ${message}`);
    if (next_step) lines.push(style.dim(next_step));
    return lines.join("\n");
  },
});
