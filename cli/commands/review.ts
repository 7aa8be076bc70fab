import type { PendingChange } from "../../core/change/review/pending.ts";
import { browse, printedWidth } from "../browse/browse.ts";
import { printedList } from "../browse/list.ts";
import { draftNotices } from "../browse/note_actions.ts";
import { Review } from "../browse/review.ts";
import type { Command } from "../command.ts";

function describe({ entry, risks, files, isPlainMemory }: PendingChange): object {
  return {
    op: entry.op,
    time: new Date(entry.time * 1000).toISOString(),
    client: entry.client,
    session: entry.session ?? null,
    summary: entry.lines.join("; "),
    paths: files.map(({ path }) => path),
    risks: risks.map(({ text }) => text),
    plain_memory: isPlainMemory,
  };
}

export default {
  name: "review",
  summary: "See what agents changed, riskiest first, and accept, undo, edit, forget or pin it.",
  details: "Press ? for the keys. What you leave comes back next time. For scripts, there is `history`.",
  group: "Oversee",
  profile: "review",
  userOnly: true,
  options: [{ name: "list", description: "Print the list and exit" }],
  examples: ["cabecao review", "cabecao review --list"],
  async run(args, cli) {
    const review = new Review(cli);
    const listing = await review.load();
    if (args.flag("list")) {
      const text = printedList(listing.title, listing.sections, printedWidth(), cli.style);
      return { data: { waiting: review.waiting, changes: review.pending.map(describe) }, text };
    }
    if (review.waiting === 0) return { data: { accepted: [], undone: [], left: 0 }, text: listing.title };

    await cli.terminal.lend(() => browse(review, listing, cli.host.launcher.screen, cli.style));
    const data = { accepted: [...review.accepted], undone: [...review.undone], left: review.waiting };
    const tally = `Accepted ${data.accepted.length}, undid ${data.undone.length}, left ${data.left} for next time.`;
    return { data, text: [...draftNotices(review.notes), tally].join("\n") };
  },
} satisfies Command;
