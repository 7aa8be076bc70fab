import { encode } from "../../core/base/files.ts";
import { Problem, toProblem } from "../../core/base/problem.ts";
import { paintDiff, plural } from "../../core/base/style.ts";
import { newSession } from "../../core/change/caller.ts";
import { conflictCopies, type ConflictTexts, readConflict, resolveConflict } from "../../core/features/sync/resolve.ts";
import { type Choice, type Difference, joinTexts } from "../../core/formats/merge/by_hand.ts";
import { unifiedDiff } from "../../core/formats/merge/diff.ts";
import { decodeNote } from "../../core/formats/notes/mod.ts";
import type { Cli, Command } from "../command.ts";

const MAX_DIFF_LINES = 60;
const MAX_LISTED_CONFLICTS = 50;
/** The two lines that name the files. */
const DIFF_HEADER_LINES = 2;

/** The user left in the middle of a merge. */
class MergeAbandonedError extends Error {}

async function pickOne(cli: Cli, { property, context, note, copy }: Difference): Promise<Choice> {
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
  const pick = await terminal.choose<Choice>(property ? ["note", "copy"] : ["note", "copy", "both"], style);
  if (!pick) throw new MergeAbandonedError();
  return pick;
}

function legendFor(note: Uint8Array | undefined, diff: string[]): string {
  if (!note) return "The note is gone: choosing it removes the copy too.";
  return diff.length === 0 ? "They are the same." : "- note, + copy";
}

function showDiff({ path, note, copied }: ConflictTexts, { style, terminal }: Cli): void {
  const diff = unifiedDiff([{ path, before: note, after: copied }]).trimEnd().split("\n").slice(DIFF_HEADER_LINES);
  const shown = diff.slice(0, MAX_DIFF_LINES);
  terminal.say(`${style.dim(legendFor(note, diff))}\n${paintDiff(shown.join("\n"), style)}`);
  if (diff.length > shown.length) terminal.say(style.dim(`and ${plural(diff.length - shown.length, "more line")}`));
}

/** Undefined for a file that is missing or is not text. */
function textOf(bytes: Uint8Array | undefined): string | undefined {
  return bytes && !bytes.includes(0) ? decodeNote(bytes) : undefined;
}

/** Gives what the file should hold, or the wish to skip it or to stop. */
async function decide(cli: Cli, texts: ConflictTexts): Promise<Uint8Array | undefined | "skip" | "quit"> {
  const { path, note, copied } = texts;
  showDiff(texts, cli);
  const noteText = textOf(note);
  const copyText = textOf(copied);
  const canMerge = noteText !== undefined && copyText !== undefined;
  const merges = canMerge ? ["both", "merge one by one"] as const : [];
  const choice = await cli.terminal.choose(["note", "copy", ...merges, "skip", "quit"], cli.style) ?? "quit";
  if (choice === "skip" || choice === "quit") return choice;
  if (choice === "note") return note;
  if (choice === "copy") return copied;
  const pick = (difference: Difference): Choice | Promise<Choice> =>
    choice === "both" ? "both" : pickOne(cli, difference);
  return encode(await joinTexts(path, noteText!, copyText!, pick));
}

function userOnlyProblem(conflicts: object[]): Problem {
  const waiting = plural(conflicts.length, "conflict copy waits", "conflict copies wait");
  return new Problem(
    "human_only",
    `Only the user can choose between texts, and ${waiting}.`,
    "Ask the user to run `cabecao resolve` at a terminal.",
    { conflicts: conflicts.slice(0, MAX_LISTED_CONFLICTS) },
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
    if (conflicts.length > 0 && caller.kind !== "user") throw userOnlyProblem(conflicts);
    const session = newSession();
    const resolved: { path: string; copy: string; op: string }[] = [];
    for (const [at, conflict] of conflicts.entries()) {
      const place = `${at + 1} of ${conflicts.length}`;
      terminal.say(`\n${style.dim(place)}  ${style.bold(conflict.path)}\n${style.dim(conflict.copy)}`);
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
        resolved.push({ ...conflict, op: await resolveConflict(brain, texts, chosen, session) });
        terminal.say(style.green("Resolved."));
      } catch (error) {
        if (error instanceof MergeAbandonedError) break;
        const { message, nextStep } = toProblem(error);
        terminal.say(`${style.red(message)} ${nextStep}`);
      }
    }
    const left = conflicts.filter(({ copy }) => !resolved.some((one) => one.copy === copy));
    const next = resolved.length > 0 ? " `cabecao sync` sends that on." : "";
    const tally = `\nResolved ${resolved.length}, left ${left.length}.${next}`;
    return {
      data: { resolved, conflicts: left },
      text: conflicts.length === 0 ? "There are no conflict copies." : tally,
    };
  },
} satisfies Command;
