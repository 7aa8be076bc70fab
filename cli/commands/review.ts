import { formatDate } from "../../core/base/dates.ts";
import { toProblem } from "../../core/base/problem.ts";
import { paintDiff, plural, type Style } from "../../core/base/style.ts";
import { acceptChange, undoChange } from "../../core/change/review/decide.ts";
import { type PendingChange, pendingChanges } from "../../core/change/review/pending.ts";
import { actorOf } from "../../core/store/history/history.ts";
import { diffOf } from "../../core/store/history/summary.ts";
import type { Cli, Command } from "../command.ts";

const PREVIEW_LINES = 40;
/** From this weight up, a change's risks are shown in red and its diff is never cut. */
const HIGH_RISK_WEIGHT = 60;
const RULE_WIDTH = 68;

type Decision = "accept" | "accept the rest" | "undo" | "skip" | "quit";

function renderHeading({ entry, risks, weight }: PendingChange, place: string, style: Style): string {
  const when = formatDate(new Date(entry.time * 1000), "YYYY-MM-DD HH:mm");
  const more = entry.lines.length > 1 ? style.dim(` and ${entry.lines.length - 1} more`) : "";
  const paintRisk = weight >= HIGH_RISK_WEIGHT ? style.red : style.yellow;
  return [
    style.dim(`── ${place} ${"─".repeat(Math.max(3, RULE_WIDTH - place.length))}`),
    style.bold(entry.lines[0]) + more,
    `${style.cyan(actorOf(entry))} ${style.dim(`on ${entry.machine}, ${when}`)}`,
    ...risks.map((risk) => paintRisk(`! It ${risk}.`)),
    "",
  ].join("\n");
}

/** Shows one change and asks what to do with it. `routineLeft` is how many could be accepted at once. */
async function askAbout(pending: PendingChange, place: string, routineLeft: number, cli: Cli): Promise<Decision> {
  const { brain, style, terminal } = cli;
  const history = await brain.history();
  const diff = await diffOf(brain.git, history.changesOf(pending.entry));
  const lines = diff.trimEnd().split("\n");
  const shownCount = pending.weight >= HIGH_RISK_WEIGHT ? lines.length : PREVIEW_LINES;
  let unseen = lines.slice(shownCount);
  terminal.say(`\n${renderHeading(pending, place, style)}`);
  terminal.say(paintDiff(lines.slice(0, shownCount).join("\n"), style));
  while (true) {
    const more = `more (${plural(unseen.length, "line")})`;
    const rest = `rest: accept all ${routineLeft}`;
    const choices = ["accept", "undo", "skip"];
    if (unseen.length > 0) choices.push(more);
    if (routineLeft > 1) choices.push(rest);
    const choice = await terminal.choose([...choices, "quit"], style);
    if (choice === "accept" || choice === "undo" || choice === "skip") return choice;
    if (choice === rest) return "accept the rest";
    if (choice !== more) return "quit";
    terminal.say(paintDiff(unseen.join("\n"), style));
    unseen = [];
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
    const accepted: string[] = [];
    const undone: string[] = [];
    let decision: Decision | undefined;
    for (const [at, pending] of queue.entries()) {
      const { entry, weight } = pending;
      // Only changes with nothing to warn of can be accepted unseen, and the queue has those last.
      const routineLeft = weight === 0 ? queue.length - at : 0;
      if (decision !== "accept the rest") {
        decision = await askAbout(pending, `${at + 1} of ${queue.length}`, routineLeft, cli);
      }
      if (decision === "quit") break;
      if (decision === "skip") continue;
      try {
        let released: string[];
        if (decision === "undo") {
          released = await undoChange({ brain, caller }, entry);
          undone.push(entry.op!);
          terminal.say(style.green("Undone."));
        } else {
          released = await acceptChange({ brain, caller }, entry);
          accepted.push(entry.op!);
        }
        for (const path of released) terminal.say(style.green(`${path} now counts.`));
      } catch (error) {
        const { message, nextStep } = toProblem(error);
        terminal.say(`${style.red(message)} ${nextStep}`);
      }
    }
    const left = queue.length - accepted.length - undone.length;
    const tally = `\nAccepted ${accepted.length}, undid ${undone.length}, left ${left} for next time.`;
    return { data: { accepted, undone, left }, text: queue.length === 0 ? "Nothing to review." : tally };
  },
} satisfies Command;
