import { liesIn, mayPassFor, RULES, steersAgents } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { byAgent, type Entry, type History, type LoggedChange } from "../../store/history/history.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { withLedger } from "../policy/ledger.ts";
import { isControlFile, isInstructionFile } from "../policy/places.ts";

export interface PendingChange {
  entry: Entry;
  /** Why it deserves a look, the gravest first. Empty for a routine change. */
  risks: string[];
  weight: number;
}

/** More wait for the next review. */
const MOST_AT_ONCE = 2_000;

export function reviewedOps(brain: Brain): Set<string> {
  return new Set(
    withLedger(brain, (ledger) => ledger.prepare("SELECT op FROM reviewed").all()).map(({ op }) => String(op)),
  );
}

export function needsReview(history: History, entry: Entry, reviewed: Set<string>): boolean {
  if (!entry.op || entry.merge || !byAgent(entry) || reviewed.has(entry.op) || history.isUndone(entry)) return false;
  // An agent that takes back agents' unreviewed work has changed nothing that the user knew.
  const cancelsOut = (op: string): boolean => {
    const undone = history.find(op);
    // Where autopilot undid what the user had confirmed, the user knew of it.
    if (!undone || (entry.approved === "policy" && undone.approved !== "policy")) return false;
    return byAgent(undone) && undone.reverts.length === 0 && !reviewed.has(op);
  };
  return entry.reverts.length === 0 || !entry.reverts.every(cancelsOut);
}

/** Notes that `recall` holds back until the user accepts them. */
export function awaitsAcceptance(row: Pick<NoteRow, "path" | "type" | "approvedBy" | "influenced" | "trust">): boolean {
  return row.approvedBy === "policy" ||
    (steersAgents(row) && row.influenced && (row.approvedBy !== "user" || row.trust === "low"));
}

function risksOf(
  brain: Brain,
  index: NoteIndex,
  history: History,
  entry: Entry,
  change: LoggedChange,
): [string, number][] {
  const paths = [change.path, change.from ?? change.path];
  const row = change.after ? index.note(history.pathNow(change.path, entry)) : undefined;
  const steers = row && mayPassFor(row, ["preference", "procedure", "gotcha"]);
  const found: [string, number, unknown][] = [
    ["ran on autopilot, with nobody asked", 100, entry.approved === "policy"],
    ["is held back from recall until you accept it", 90, row && awaitsAcceptance(row) && row.approvedBy !== "policy"],
    ["changes a rule", 80, paths.some((path) => liesIn(path, RULES))],
    [
      "changes instructions or settings",
      80,
      paths.some((path) => isInstructionFile(path) || isControlFile(path, brain.config)),
    ],
    ["was written after reading outside content", 60, row?.influenced],
    ["removes or archives a note", 50, !change.after || row?.archived],
    ["was confirmed on the agent's word, by token", 45, entry.approved === "token"],
    ["edits a note of yours", 40, change.before && row?.origin === "human"],
    ["will steer later sessions", 20, steers],
  ];
  return found.filter(([, , applies]) => applies).map(([risk, weight]) => [risk, weight]);
}

/** Agents' changes that the user has neither accepted nor undone: riskiest first, then newest. */
export async function pendingChanges(brain: Brain): Promise<PendingChange[]> {
  const [history, index] = await Promise.all([brain.history(), brain.index()]);
  const reviewed = reviewedOps(brain);
  return history.entries({ operations: true, byAgents: true }).filter((entry) => needsReview(history, entry, reviewed))
    .take(MOST_AT_ONCE).toArray().map((entry) => {
      const risks = [
        ...new Map(history.changesOf(entry).flatMap((change) => risksOf(brain, index, history, entry, change))),
      ]
        .sort(([, a], [, b]) => b - a);
      return { entry, risks: risks.map(([risk]) => risk), weight: risks[0]?.[1] ?? 0 };
    }).sort((a, b) => b.weight - a.weight);
}
