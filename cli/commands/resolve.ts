import { encode } from "../../core/base/files.ts";
import { Problem, toProblem } from "../../core/base/problem.ts";
import { paintDiff, plural } from "../../core/base/style.ts";
import { newSession } from "../../core/change/caller.ts";
import { conflictCopies, type ConflictTexts, readConflict, settleConflict } from "../../core/features/sync/resolve.ts";
import { type Difference, joinTexts, type Pick } from "../../core/formats/merge/by_hand.ts";
import { unifiedDiff } from "../../core/formats/merge/diff.ts";
import { decodeNote } from "../../core/formats/notes/mod.ts";
import type { Cli, Command } from "../command.ts";

const SHOWN_LINES = 60;

/** The user left in the middle of a merge. */
class Abandoned extends Error {}

/** Each choice is picked by its first letter. */
async function ask<Choice extends string>({ style, terminal }: Cli, choices: Choice[]): Promise<Choice | undefined> {
  const menu = choices.map((choice) => `[${style.bold(choice[0])}]${choice.slice(1)}`).join("  ");
  const key = await terminal.choose(`\n${menu} ?`, choices.map((choice) => choice[0]).join(""));
  return choices.find((choice) => choice[0] === key);
}

async function pickOne(cli: Cli, { property, context, note, copy }: Difference): Promise<Pick> {
  const { style, terminal } = cli;
  const side = (label: string, lines: string[]): string[] =>
    (lines.length > 0 ? lines : ["(nothing)"]).map((line) => `${label} │ ${line}`);
  terminal.say(
    [
      "",
      ...context.map((line) => style.dim(`     │ ${line}`)),
      ...side("note", note).map(style.red),
      ...side("copy", copy).map(style.green),
    ].join("\n"),
  );
  const pick = await ask<Pick>(cli, property ? ["note", "copy"] : ["note", "copy", "both"]);
  if (!pick) throw new Abandoned();
  return pick;
}

/** Gives what the file should hold, or the wish to skip it or to stop. */
async function decide(
  cli: Cli,
  { path, note, copied }: ConflictTexts,
): Promise<Uint8Array | undefined | "skip" | "quit"> {
  const { style, terminal } = cli;
  const diff = unifiedDiff([{ path, before: note, after: copied }]).trimEnd().split("\n").slice(2);
  const legend = !note
    ? "The note is gone: choosing it removes the copy too."
    : diff.length === 0
    ? "They are the same."
    : "- note, + copy";
  terminal.say(`${style.dim(legend)}\n${paintDiff(diff.slice(0, SHOWN_LINES).join("\n"), style)}`);
  if (diff.length > SHOWN_LINES) terminal.say(style.dim(`and ${plural(diff.length - SHOWN_LINES, "more line")}`));
  const [ours, theirs] = [note, copied].map((bytes) => bytes && !bytes.includes(0) ? decodeNote(bytes) : undefined);
  const joinable = ours !== undefined && theirs !== undefined;
  const choice =
    await ask(cli, ["note", "copy", ...joinable ? ["both", "merge one by one"] as const : [], "skip", "quit"]) ??
      "quit";
  if (choice === "skip" || choice === "quit") return choice;
  if (choice === "note" || choice === "copy") return choice === "note" ? note : copied;
  return encode(
    await joinTexts(path, ours!, theirs!, (difference) => choice === "both" ? "both" : pickOne(cli, difference)),
  );
}

export default {
  name: "resolve",
  summary: "Go through conflict copies: keep the note, take the copy, or merge them.",
  details: "Each decision is a commit that `undo` takes back. For scripts, `status` lists the copies among the notes.",
  group: "Sync",
  profile: "write",
  audited: true,
  examples: ["cabecao resolve"],
  async run(_args, cli) {
    const { brain, caller, style, terminal } = cli;
    const conflicts = await conflictCopies(brain);
    if (conflicts.length > 0 && caller.kind !== "user") {
      const message = `Only the user can choose between texts, and ${
        plural(conflicts.length, "conflict copy waits", "conflict copies wait")
      }.`;
      throw new Problem("human_only", message, "Ask the user to run `cabecao resolve` at a terminal.", {
        conflicts: conflicts.slice(0, 50),
      });
    }
    const session = newSession();
    const resolved: { path: string; copy: string; op: string }[] = [];
    for (const [at, conflict] of conflicts.entries()) {
      terminal.say(
        `\n${style.dim(`${at + 1} of ${conflicts.length}`)}  ${style.bold(conflict.path)}\n${style.dim(conflict.copy)}`,
      );
      const texts = readConflict(brain, conflict);
      try {
        if (!texts) {
          throw new Problem(
            "invalid_path",
            "One of the two is a folder or a link.",
            "Rename or delete the copy yourself.",
          );
        }
        const chosen = await decide(cli, texts);
        if (chosen === "quit") break;
        if (chosen === "skip") continue;
        resolved.push({ ...conflict, op: await settleConflict(brain, texts, chosen, session) });
        terminal.say(style.green("Resolved."));
      } catch (error) {
        if (error instanceof Abandoned) break;
        const { message, nextStep } = toProblem(error);
        terminal.say(`${style.red(message)} ${nextStep}`);
      }
    }
    const left = conflicts.filter(({ copy }) => !resolved.some((one) => one.copy === copy));
    const tally = `\nResolved ${resolved.length}, left ${left.length}.${
      resolved.length > 0 ? " `cabecao sync` sends that on." : ""
    }`;
    return {
      data: { resolved, conflicts: left },
      text: conflicts.length === 0 ? "There are no conflict copies." : tally,
    };
  },
} satisfies Command;
