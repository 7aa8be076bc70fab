import { Problem } from "../../core/base/problem.ts";
import read from "../../core/operations/read.ts";
import writePage from "../../core/operations/write_page.ts";
import { dailyNote } from "../../core/store/brain/daily_note.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { operationCommand, runOperation } from "../operation_command.ts";
import { readAllText } from "../operation_input.ts";

const WRITE_OPTIONS = ["dry-run", "confirm", "session", "yes"];

async function run(args: Args, cli: Cli): Promise<Outcome> {
  const path = `daily:${args.text("date") ?? "today"}`;
  if (!dailyNote(cli.brain, path)) {
    throw new Problem("usage", "--date names no day.", "Give yesterday, tomorrow or a date such as 2026-01-31.");
  }
  const text = args.text("text");
  if (text === undefined) return await runOperation(read, { path }, cli);
  const input = {
    path,
    content: text === "-" ? await readAllText(Deno.stdin.readable, "The input") : text,
    mode: "append",
    dry_run: args.flag("dry-run"),
    confirm_token: args.text("confirm"),
    session_handle: args.text("session"),
  };
  return await runOperation(writePage, input, cli, args.flag("yes"));
}

export default {
  name: "daily",
  summary: "Read the day's note, or add to it.",
  details: "Its folder, name and template come from Obsidian's settings. Other commands call it daily:today.",
  group: "Write",
  profile: "write",
  arguments: [{ name: "text", description: "What to add, or - for stdin", variadic: true }],
  options: [
    { name: "date", value: "day", description: "yesterday, tomorrow or a date (default: today)" },
    ...(operationCommand(writePage).options ?? []).filter(({ name }) => WRITE_OPTIONS.includes(name)),
  ],
  examples: ["cabecao daily", "cabecao daily Called the plumber", "cabecao daily --date yesterday"],
  run,
} satisfies Command;
