import { formatDate } from "../../core/base/dates.ts";
import { toProblem } from "../../core/base/problem.ts";
import { paintDiff, plural, type Style } from "../../core/base/style.ts";
import { acceptChange, undoChange } from "../../core/change/review/decide.ts";
import { type PendingChange, pendingChanges } from "../../core/change/review/pending.ts";
import { actorOf } from "../../core/store/history/history.ts";
import { diffOf } from "../../core/store/history/summary.ts";
import type { Cli, Command } from "../command.ts";

const FIRST_LINES = 40;
const GRAVE = 60;

function heading({ entry, risks, weight }: PendingChange, place: string, style: Style): string {
  const when = formatDate(new Date(entry.time * 1000), "YYYY-MM-DD HH:mm");
  const more = entry.lines.length > 1 ? style.dim(` and ${entry.lines.length - 1} more`) : "";
  return [
    style.dim(`── ${place} ${"─".repeat(Math.max(3, 68 - place.length))}`),
    style.bold(entry.lines[0]) + more,
    `${style.cyan(actorOf(entry))} ${style.dim(`on ${entry.machine}, ${when}`)}`,
    ...risks.map((risk) => (weight >= GRAVE ? style.red : style.yellow)(`! It ${risk}.`)),
    "",
  ].join("\n");
}

/** Shows one change and gives the key that decides it. A grave one is always shown whole. */
async function present(pending: PendingChange, place: string, routineLeft: number, cli: Cli): Promise<string> {
  const { brain, style, terminal } = cli;
  const diff = (await diffOf(brain.git, (await brain.history()).changesOf(pending.entry))).trimEnd().split("\n");
  terminal.say(`\n${heading(pending, place, style)}`);
  terminal.say(paintDiff(diff.splice(0, pending.weight >= GRAVE ? Infinity : FIRST_LINES).join("\n"), style));
  for (;;) {
    const choices = [
      ["a", "ccept"],
      ["u", "ndo"],
      ["s", "kip"],
      ...diff.length > 0 ? [["m", `ore (${plural(diff.length, "line")})`]] : [],
      ...routineLeft > 1 ? [["r", `est: accept all ${routineLeft}`]] : [],
      ["q", "uit"],
    ];
    const menu = choices.map(([key, rest]) => `[${style.bold(key)}]${rest}`).join("  ");
    const key = await terminal.choose(`\n${menu} ?`, choices.map(([key]) => key).join("")) ?? "q";
    if (key !== "m") return key;
    terminal.say(paintDiff(diff.splice(0).join("\n"), style));
  }
}

export default {
  name: "review",
  summary: "Go through what agents changed, riskiest first: accept, undo or skip each.",
  details: "A skipped change comes back next time. For scripts, there is `history`.",
  group: "Oversee",
  profile: "write",
  userOnly: true,
  examples: ["cabecao review"],
  async run(_args, cli) {
    const { brain, caller, style, terminal } = cli;
    const queue = await pendingChanges(brain);
    const decided = { accepted: [] as string[], undone: [] as string[] };
    let acceptRest = false;
    for (const [at, pending] of queue.entries()) {
      const { entry, weight } = pending;
      const place = `${at + 1} of ${queue.length}`;
      // Only changes with nothing to warn of can be accepted unseen.
      let key: string = acceptRest ? "a" : await present(pending, place, weight === 0 ? queue.length - at : 0, cli);
      if (key === "q") break;
      if (key === "r") [key, acceptRest] = ["a", true];
      if (key === "s") continue;
      try {
        const released = await (key === "a" ? acceptChange : undoChange)({ brain, caller }, entry);
        decided[key === "a" ? "accepted" : "undone"].push(entry.op!);
        if (key === "u") terminal.say(style.green("Undone."));
        for (const path of released) terminal.say(style.green(`${path} now counts.`));
      } catch (error) {
        const { message, nextStep } = toProblem(error);
        terminal.say(`${style.red(message)} ${nextStep}`);
      }
    }
    const left = queue.length - decided.accepted.length - decided.undone.length;
    const tally = `\nAccepted ${decided.accepted.length}, undid ${decided.undone.length}, left ${left} for next time.`;
    return { data: { ...decided, left }, text: queue.length === 0 ? "Nothing to review." : tally };
  },
} satisfies Command;
