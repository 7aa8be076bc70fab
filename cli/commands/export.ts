import { Problem } from "../../core/base/problem.ts";
import { plural, type Style } from "../../core/base/style.ts";
import { CARDS, type Exported, type ExportFormat, exportGraph } from "../../core/features/export/mod.ts";
import { scope as scopeField } from "../../core/formats/notes/fields.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, OptionSpec, Outcome } from "../command.ts";

const COMMON_OPTIONS: OptionSpec[] = [
  { name: "folder", value: "folder", description: "Only the notes in this folder" },
  { name: "scope", value: "scope", description: "Only this scope; a project also brings global notes" },
  { name: "include-private", description: "Private notes too, those that git ignores, and for the user hidden ones" },
  { name: "force", description: "For the user: replace a file that is not an earlier export" },
];

function renderExport(exported: Exported, style: Style): string {
  const { path, notes, links, omitted, truncated, withheld, texts_withheld = 0 } = exported;
  const remarks = [
    truncated && `${plural(omitted.notes, "note")} and ${plural(omitted.links, "link")} did not fit; ` +
      "see --around, --folder and --limit.",
    withheld.private > 0 &&
    `Left out ${plural(withheld.private, "note")} as private, ignored by git or unreadable; see --include-private.`,
    withheld.secret > 0 && `Left out ${plural(withheld.secret, "note")} with a possible secret in the name.`,
    texts_withheld > 0 &&
    `Left out the text of ${plural(texts_withheld, "note")} that may be private, hold a secret, or instruct agents.`,
  ].filter((remark) => remark !== false);
  return [`Wrote ${style.bold(path)}: ${plural(notes, "note")}, ${plural(links, "link")}.`, ...remarks.map(style.dim)]
    .join("\n");
}

async function run(format: ExportFormat, args: Args, { brain, caller, paths, progress, style }: Cli): Promise<Outcome> {
  const scope = scopeField.optional().safeParse(args.text("scope"));
  if (scope.error) throw new Problem("usage", `--scope ${scope.error.issues[0].message}.`, "Correct the value.");
  const limit = args.number("limit", { min: 1, max: CARDS.max });
  if (limit !== undefined && !Number.isInteger(limit)) {
    throw new Problem("usage", "--limit takes a whole number.", "Correct the value.");
  }
  const data = await exportGraph({ brain, caller }, {
    format,
    out: paths.out[0],
    force: args.flag("force"),
    folder: args.text("folder"),
    scope: scope.data,
    includePrivate: args.flag("include-private"),
    withText: args.flag("with-text"),
    around: args.text("around"),
    limit,
  }, progress);
  return { data, text: renderExport(data, style) };
}

export default [
  {
    name: "export",
    summary: "Draw the graph as a web page or an Obsidian canvas.",
    group: "Read",
    profile: "none",
    examples: ["cabecao export html", "cabecao export canvas"],
    run: () =>
      Promise.reject(new Problem("usage", "Name a format.", "Run `cabecao export html` or `cabecao export canvas`.")),
  },
  {
    name: "export html",
    summary: "Write one offline page with the searchable graph.",
    details: "It holds titles, aliases, paths and links, and only with --with-text the notes' text.",
    group: "Read",
    profile: "export",
    audited: true,
    options: [
      { name: "out", value: "file", description: "Where to write it (default: ./cabecao-graph.html)" },
      { name: "with-text", description: "Put in each note's text, to read in the page" },
      ...COMMON_OPTIONS,
    ],
    examples: ["cabecao export html", "cabecao export html --with-text --folder wiki --out wiki.html"],
    run: (args, cli) => run("html", args, cli),
  },
  {
    name: "export canvas",
    summary: "Write an Obsidian canvas of the most linked notes, or of those around one.",
    group: "Read",
    profile: "export",
    audited: true,
    options: [
      { name: "out", value: "file", description: "Where to write it (default: cabecao-graph.canvas in the brain)" },
      { name: "around", value: "note", description: "Only this note and those within two links of it" },
      { name: "limit", value: "n", description: `How many cards (default: ${CARDS.default}; at most ${CARDS.max})` },
      ...COMMON_OPTIONS,
    ],
    examples: ["cabecao export canvas", "cabecao export canvas --around wiki/concepts/tea.md --limit 30"],
    run: (args, cli) => run("canvas", args, cli),
  },
] satisfies Command[];
