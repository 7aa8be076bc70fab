import { formatDate } from "../../core/base/dates.ts";
import { nameInGit } from "../../core/base/git/spelling.ts";
import { LIMITS } from "../../core/base/limits.ts";
import { Problem } from "../../core/base/problem.ts";
import type { Style } from "../../core/base/style.ts";
import { clipToTokens, takeWithin } from "../../core/base/token_budget.ts";
import { requireNote } from "../../core/store/brain/find_note.ts";
import { blame } from "../../core/store/history/blame.ts";
import type { Command } from "../command.ts";
import { DATA_NOTICE } from "../../core/features/lines/mod.ts";

type BlamedLine = Awaited<ReturnType<typeof blame>>[number];

const MAX_LINE_TOKENS = 1_000;
/** That of a date and a short commit id. */
const COMMIT_WIDTH = 18;

/** An agent's reply is bounded, as a tool's is. */
function boundedForAgent(lines: BlamedLine[]): BlamedLine[] {
  const clipped = lines.map((line) => ({ ...line, text: clipToTokens(line.text, MAX_LINE_TOKENS) }));
  return takeWithin(clipped, LIMITS.replyTokens);
}

function renderLines(lines: BlamedLine[], offset: number, style: Style): string[] {
  const actorWidth = lines.reduce((widest, { actor }) => Math.max(widest, actor.length), 0);
  const numberWidth = String(offset + lines.length).length;
  return lines.map(({ line, text, actor, commit, time }, at) => {
    const paint = actor === "user" ? style.green : style.cyan;
    const when = time ? `${formatDate(new Date(time), "YYYY-MM-DD")} ${commit?.slice(0, 7)}` : "not committed";
    // The date is shown once for a run of lines from one commit, so that the runs stand out.
    const repeated = at > 0 && lines[at - 1].commit === commit;
    const margin = `${(repeated ? "" : when).padEnd(COMMIT_WIDTH)} ${String(line).padStart(numberWidth)} │`;
    return `${paint(actor.padEnd(actorWidth))} ${style.dim(margin)} ${text}`;
  });
}

export default {
  name: "blame",
  summary: "Show who wrote each line of a note.",
  group: "Oversee",
  profile: "history",
  audited: true,
  arguments: [{ name: "note", description: "Its path, name or title", required: true }],
  options: [{ name: "offset", value: "n", description: "How many lines to pass over" }],
  examples: ["cabecao blame wiki/concepts/tea.md"],
  async run(args, { brain, caller, style }) {
    const { path, note: { text, origin, trust, editedBy = null } } = await requireNote(brain, args.text("note")!);
    // An agent reads the settings without their list of what is hidden, but git would show every line.
    if (brain.hiding.hides(path)) throw new Problem("human_only", `Only the user may blame ${path}.`, "Use `read`.");
    const offset = args.number("offset") ?? 0;
    const all = await blame(brain.git, await brain.history(), await nameInGit(brain.git, path), text);
    const rest = all.slice(offset);
    const lines = caller.kind === "user" ? rest : boundedForAgent(rest);
    const next_offset = lines.length < rest.length ? offset + lines.length : undefined;
    const truncated = next_offset !== undefined || lines.some((line, at) => line.text !== rest[at].text);
    const data = { path, origin, trust, edited_by: editedBy, lines, truncated, next_offset, data_notice: DATA_NOTICE };

    const rows = renderLines(lines, offset, style);
    if (lines.some(({ actor }) => actor === "unknown")) {
      rows.push(
        style.dim("This clone is shallow, so it cannot tell who wrote some lines. `git fetch --unshallow` mends that."),
      );
    }
    if (next_offset) rows.push(style.dim(`More with --offset ${next_offset}`));
    return { data, text: rows.join("\n") };
  },
} satisfies Command;
