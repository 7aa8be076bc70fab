// Each project, and each branch of it, keeps one handoff.
import type { Day } from "../../base/dates.ts";
import type { MemoryRow, NoteIndex } from "../../store/index/mod.ts";
import { mayBeRecalled } from "./eligibility.ts";
import { isInScope, type Workplace } from "./scope.ts";

const MAX_OPEN_HANDOFFS = 100;

/** The handoffs that have neither expired nor been superseded, latest first. */
export function openHandoffs(index: NoteIndex, { scope, otherScopes }: Workplace, day: Day): MemoryRow[] {
  const filter = { scope, otherScopes, currentOn: day };
  return index.readMemories(filter, (reader) => reader.latest(["handoff"], MAX_OPEN_HANDOFFS));
}

/** The handoff to go on from, and those of the project's other branches. Another branch's is never the one. */
export function handoffsFor(
  index: NoteIndex,
  workplace: Workplace,
  branch: string | undefined,
  day: Day,
): { own?: MemoryRow; others: MemoryRow[] } {
  const open = openHandoffs(index, workplace, day).filter(mayBeRecalled);
  if (open.length === 0) return { others: [] };
  const place = workplace.scope ? workplace : { scope: open[0].scope, otherScopes: [] };
  const inProject = open.filter((row) => isInScope(row, place));
  const global = open.find((row) => !isInScope(row, place));
  const ofBranch = inProject.find((row) => row.branch === branch) ?? inProject.find((row) => !row.branch);
  const own = (branch ? ofBranch : inProject[0]) ?? global;
  const byBranch = Map.groupBy(inProject.filter((row) => row.branch !== own?.branch), (row) => row.branch);
  return { own, others: [...byBranch.values()].map(([latest]) => latest) };
}

/** The first thing that a handoff says, which is what comes next when it has that. */
export function firstItemOf({ body }: MemoryRow): string {
  const line = body.split("\n").find((text) => text.trim() !== "" && !text.startsWith("#"));
  return line?.replace(/^[-*+] /, "").trim() ?? "";
}
