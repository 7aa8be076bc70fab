import { formatDate } from "../../core/base/dates.ts";
import { LIMITS } from "../../core/base/limits.ts";
import { clipToTokens, takeWithin } from "../../core/base/tokens.ts";
import { lowTrustIn, recordInfluences } from "../../core/change/policy/influence.ts";
import { DATA_NOTICE } from "../../core/operations/runner/perform.ts";
import { requireNote } from "../../core/store/brain/find_note.ts";
import { blame } from "../../core/store/history/blame.ts";
import type { Command } from "../command.ts";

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
    const offset = args.number("offset") ?? 0;
    const rest = (await blame(brain.git, await brain.history(), path, text)).slice(offset);
    // An agent's reply is bounded, as a tool's is.
    const lines = caller.kind === "user"
      ? rest
      : takeWithin(rest.map((line) => ({ ...line, text: clipToTokens(line.text, 1_000) })), LIMITS.replyTokens);
    const next_offset = lines.length < rest.length ? offset + lines.length : undefined;
    const truncated = next_offset !== undefined || lines.some((line, at) => line.text !== rest[at].text);
    const data = { path, origin, trust, edited_by: editedBy, lines, truncated, next_offset, data_notice: DATA_NOTICE };
    recordInfluences(brain, caller, undefined, lowTrustIn(data));

    const width = lines.reduce((widest, { actor }) => Math.max(widest, actor.length), 0);
    const rows = lines.map(({ line, text, actor, commit, time }, at) => {
      const who = (actor === "user" ? style.green : style.cyan)(actor.padEnd(width));
      const when = time ? `${formatDate(new Date(time), "YYYY-MM-DD")} ${commit?.slice(0, 7)}` : "not committed";
      // The date stands once for a run of lines from one commit, so that the runs show.
      const repeated = at > 0 && lines[at - 1].commit === commit;
      const number = String(line).padStart(String(offset + lines.length).length);
      return `${who} ${style.dim(`${(repeated ? "" : when).padEnd(18)} ${number} │`)} ${text}`;
    });
    return { data, text: [...rows, ...next_offset ? [style.dim(`More with --offset ${next_offset}`)] : []].join("\n") };
  },
} satisfies Command;
