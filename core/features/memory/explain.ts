// For `recall --explain`: what a recall left out, and why.
import type { Day } from "../../base/dates.ts";
import { conflictOf, validityOn } from "../../formats/notes/mod.ts";
import { isInFolder, RULES } from "../../formats/paths/layout.ts";
import { countsAsRule } from "../../formats/paths/supersession.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { clippedSummary } from "../../store/search/clipped_summary.ts";
import { mayBeRecalled } from "./eligibility.ts";
import type { LeftOut } from "./recalled.ts";
import { memoriesForTask } from "./relevance.ts";
import { isInScope, isProjectScope, type Workplace } from "./scope.ts";
import type { Selection } from "./selection.ts";

const MAX_BARRED = 15;
const MAX_PASSED_OVER = 25;

interface Asked {
  task: string;
  workplace: Workplace;
  day: Day;
}

/** Why no budget would have brought it, if so. */
function barOn(row: NoteRow, { workplace, day }: Asked): string | undefined {
  if (row.archived) return "forgotten";
  const validity = validityOn(row, day);
  if (validity === "not_yet_valid") return `not valid until ${row.validFrom}`;
  if (validity === "expired") return row.supersededBy ? `superseded by ${row.supersededBy}` : "expired";
  if (workplace.scope && isProjectScope(row.scope) && !isInScope(row, workplace)) return `belongs to ${row.scope}`;
  if (conflictOf(row.path)) return "a conflict copy";
  if (isInFolder(row.path, RULES)) return countsAsRule(row) ? undefined : "a rule that the user has not confirmed";
  return mayBeRecalled(row) ? undefined : "of low trust, or shaped by outside text";
}

export function explainLeftOut(index: NoteIndex, selection: Selection, asked: Asked): LeftOut[] {
  const { task, workplace: { scope, otherScopes }, day } = asked;
  const { matches } = memoriesForTask(index, { task, filter: { includeArchived: true }, day, limit: MAX_BARRED });
  const standing = index.readMemories(
    { scope, otherScopes, currentOn: day },
    (reader) => reader.latest(["rule", "preference"], 200),
  );
  const chosen = new Set(selection.chosen.map(({ row }) => row.path));
  const rows = new Map([...matches.map(({ row }) => row), ...standing].map((row) => [row.path, row]));
  const barred = [...rows.values()].flatMap((row) => {
    const why = barOn(row, asked);
    return why && !chosen.has(row.path) ? [{ row, why }] : [];
  });
  const listed = [...barred.slice(0, MAX_BARRED), ...selection.passedOver.values().take(MAX_PASSED_OVER)];
  return listed.map(({ row, why }) => ({ ...clippedSummary(row, day), why }));
}
