// The commands with which the user keeps notes from every agent: hide and unhide.
import { Problem } from "../../core/base/problem.ts";
import { plural, type Style } from "../../core/base/style.ts";
import {
  type CountedEntry,
  type Counts,
  describeVisiblePrivate,
  type HiddenReport,
  hide,
  reportHidden,
  unhide,
} from "../../core/features/hide/mod.ts";
import { type HiddenList, isEmptyList } from "../../core/formats/config/hidden_list.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { pathsOf } from "../launcher/os_paths.ts";

function entriesIn(args: Args): HiddenList {
  return { paths: args.list("paths").map(pathsOf().spell), tags: args.list("tag"), private: args.flag("private") };
}

function renderCounts({ notes, other_files }: Counts): string {
  return other_files > 0 ? `${plural(notes, "note")} and ${plural(other_files, "other file")}` : plural(notes, "note");
}

function labelOf({ kind, value }: CountedEntry): string {
  if (value === null) return "(private)";
  return kind === "tag" ? `#${value}` : value;
}

function renderReport(report: HiddenReport, style: Style): string[] {
  const { entries, private_visible } = report;
  const width = Math.max(...entries.map((entry) => labelOf(entry).length));
  const lines = [
    entries.length > 0 ? `Hidden from agents: ${renderCounts(report)}.` : "Nothing is hidden from agents.",
  ];
  for (const entry of entries) {
    const paint = entry.notes + entry.other_files > 0 ? style.dim : style.yellow;
    lines.push(`  ${style.cyan(labelOf(entry).padEnd(width))}  ${paint(renderCounts(entry))}`);
  }
  if (private_visible > 0) {
    lines.push(style.yellow(`${describeVisiblePrivate(private_visible)} To stop that: cabecao hide --private`));
  }
  return lines;
}

async function outcome({ brain, style }: Cli, changed: boolean): Promise<Outcome> {
  const report = await reportHidden(brain);
  const lines = renderReport(report, style);
  if (changed) lines.push(style.dim("`cabecao sync` updates the catalog and the log, and tells your other machines."));
  return { data: { ...report, changed }, text: lines.join("\n") };
}

const hideCommand: Command = {
  name: "hide",
  summary: "Keep notes from every agent, or list what is hidden.",
  details: "You still see them, and they still sync. It cannot stop an agent that has a shell.",
  group: "Oversee",
  profile: "write",
  userOnly: true,
  arguments: [{ name: "paths", description: "Notes, files or folders", variadic: true }],
  options: [
    { name: "tag", value: "tag", repeatable: true, description: "Every note with this tag, or one nested under it" },
    { name: "private", description: "Every private note" },
  ],
  examples: ["cabecao hide journal", "cabecao hide --tag health", "cabecao hide --private", "cabecao hide"],
  async run(args, cli) {
    const entries = entriesIn(args);
    const changed = !isEmptyList(entries) && await hide(cli.brain, entries);
    return await outcome(cli, changed);
  },
};

const unhideCommand: Command = {
  name: "unhide",
  summary: "Let agents see notes again.",
  group: "Oversee",
  profile: "write",
  userOnly: true,
  arguments: [{ name: "paths", description: "Paths that `hide` lists", variadic: true }],
  options: [
    { name: "tag", value: "tag", repeatable: true, description: "A tag that `hide` lists" },
    { name: "private", description: "Private notes" },
  ],
  examples: ["cabecao unhide journal", "cabecao unhide --tag health", "cabecao unhide --private"],
  async run(args, cli) {
    const entries = entriesIn(args);
    if (isEmptyList(entries)) {
      throw new Problem("usage", "unhide needs a path, --tag or --private.", "`cabecao hide` shows the list.");
    }
    return await outcome(cli, await unhide(cli.brain, entries));
  },
};

export default [hideCommand, unhideCommand];
