import { Problem } from "../../core/base/problem.ts";
import type { Project } from "../../core/change/caller.ts";
import type { Memory } from "../../core/features/memory/inventory.ts";
import { findWorkplace, type Workplace } from "../../core/features/memory/scope.ts";
import { scopeOrAuto } from "../../core/formats/notes/fields.ts";
import { browse, printedWidth } from "../browse/browse.ts";
import { printedList } from "../browse/list.ts";
import { marksOf, Memories } from "../browse/memories.ts";
import { draftNotices } from "../browse/note_actions.ts";
import type { Cli, Command } from "../command.ts";

function describe(memory: Memory): object {
  const { row, date, clashes, use } = memory;
  return {
    id: row.id ?? null,
    path: row.path,
    type: row.kind ?? null,
    scope: row.scope ?? "global",
    date,
    origin: row.origin,
    content: row.body,
    marks: marksOf(memory),
    clashes_with: clashes.map(({ path }) => path),
    recalls: use?.count ?? 0,
    last_recalled: use?.last ?? null,
  };
}

/** With no scope named, every project's memories are listed. */
async function workplaceFor(named: string | undefined, { brain, caller, host }: Cli): Promise<Partial<Workplace>> {
  if (named === undefined) return {};
  const scope = scopeOrAuto.safeParse(named);
  if (scope.error) throw new Problem("usage", `--scope ${scope.error.issues[0].message}.`, "Correct the value.");
  const findProject = (): Promise<Project | undefined> => host.launcher.project.find([host.cwd], "any_folder");
  const workplace = await findWorkplace(await brain.index(), { ...caller, findProject }, scope.data);
  return { ...workplace, scope: workplace.scope ?? "global" };
}

export default {
  name: "memories",
  summary: "See all that agents are told, by project and type, and edit, forget or pin it.",
  details: "It marks what is stale, may clash, or was never recalled on this machine. Press ? for the keys.",
  group: "Oversee",
  profile: "review",
  userOnly: true,
  options: [
    { name: "scope", value: "scope", description: "Only this scope; a project also brings global memories" },
    { name: "list", description: "Print the list and exit, as it does into a pipe or with --json" },
  ],
  examples: ["cabecao memories", "cabecao memories --scope project:shop --list"],
  async run(args, cli) {
    const source = new Memories(cli, await workplaceFor(args.text("scope"), cli));
    const listing = await source.load();
    if (args.flag("list") || cli.json || !Deno.stdout.isTerminal() || source.memories.length === 0) {
      const text = printedList(listing.title, listing.sections, printedWidth(), cli.style);
      return { data: { memories: source.memories.map(describe) }, text };
    }
    await cli.terminal.lend(() => browse(source, listing, cli.host.launcher.screen, cli.style));
    return { data: {}, text: draftNotices(source.notes).join("\n") };
  },
} satisfies Command;
