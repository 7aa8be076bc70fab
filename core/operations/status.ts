import * as z from "zod";
import { formatDate } from "../base/dates.ts";
import { plural } from "../base/style.ts";
import { isPaused, modeOf } from "../change/policy/modes.ts";
import { repositoryProblem } from "../change/write/writer.ts";
import { type SyncState, syncState } from "../features/sync/state.ts";
import { operation } from "./runner/define.ts";

const MAX_LISTED = 25;

function renderSync({ remote, ahead, behind, uncommitted }: SyncState): string {
  const waiting = [
    uncommitted > 0 && plural(uncommitted, "uncommitted file"),
    ahead && `${plural(ahead, "commit")} to push`,
    behind && `${plural(behind, "commit")} to merge`,
  ].filter(Boolean);
  return [remote ?? "no remote", ...waiting].join(", ");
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
    const unready = repositoryProblem(brain.root);
    const problems = [
      ...unready ? [{ path: ".git", kind: "repository", message: `${unready.message} ${unready.nextStep}` }] : [],
      ...index.problems(),
    ];
    const commonest = Object.entries(byType).sort(([, a], [, b]) => b - a).slice(0, MAX_LISTED);
    const truncated = problems.length > MAX_LISTED || conflictCopies.length > MAX_LISTED;
    return {
      brain: brain.root,
      mode: modeOf(brain, caller.client),
      paused: isPaused(brain),
      counts: {
        notes,
        attachments,
        links,
        by_type: Object.fromEntries(commonest),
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
    const row = (label: string, text: string): string => `${style.dim(label.padEnd(9))}${text}`;
    const types = Object.entries(counts.by_type).slice(0, 6).map(([type, count]) => `${count} ${type}`).join(", ");
    return [
      row("Brain", style.bold(brain)),
      row(
        "Notes",
        `${counts.notes.toLocaleString("en")}${types && ` (${types})`}, ${plural(counts.attachments, "other file")}`,
      ),
      row("Links", `${counts.links.toLocaleString("en")}, ${broken_links.toLocaleString("en")} broken`),
      row("Sync", renderSync(sync)),
      ...sync.last
        ? [
          row(
            "Last",
            `${formatDate(new Date(sync.last.time), "YYYY-MM-DD HH:mm")}  ${
              sync.last.status === "ok" ? sync.last.message : style.yellow(sync.last.message)
            }`,
          ),
        ]
        : [],
      row("Agents", paused ? style.yellow("paused") : `${mode} mode`),
      ...conflicts.map((path) => row("Conflict", style.yellow(path))),
      ...problems.map(({ path, message }) => row("Problem", `${style.yellow(path)}: ${message}`)),
      ...next_step ? [style.dim(next_step)] : [],
    ].join("\n");
  },
});
