// Finds the agents' changes that wait for `cabecao review`, and ranks them by risk.
import { couldBeKind, isInFolder, RULES, steersAgents } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { byAgent, type Entry, type History, type LoggedChange } from "../../store/history/history.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { withLedger } from "../policy/ledger.ts";
import { isControlFile, isInstructionFile } from "../policy/places.ts";

export interface PendingChange {
  entry: Entry;
  /** Why it deserves a look, the gravest first. Empty for a routine change. */
  risks: string[];
  /** That of the gravest risk, from 0 to 100. */
  weight: number;
}

interface Risk {
  /** Reads on from "It". */
  text: string;
  weight: number;
}

/** More wait for the next review. */
const MAX_PENDING = 2_000;

export function reviewedOps(brain: Brain): Set<string> {
  const rows = withLedger(brain, (ledger) => ledger.prepare("SELECT op FROM reviewed").all());
  return new Set(rows.map(({ op }) => String(op)));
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
  if (row.approvedBy === "policy") return true;
  const isAccepted = row.approvedBy === "user" && row.trust !== "low";
  return steersAgents(row) && row.influenced && !isAccepted;
}

function risksOf(brain: Brain, index: NoteIndex, history: History, entry: Entry, change: LoggedChange): Risk[] {
  const paths = [change.path, change.from ?? change.path];
  const row = change.after ? index.note(history.pathNow(change.path, entry)) : undefined;
  const risks: Risk[] = [];
  function add(weight: number, text: string): void {
    risks.push({ text, weight });
  }

  if (entry.approved === "policy") add(100, "ran on autopilot, with nobody asked");
  if (row && awaitsAcceptance(row) && row.approvedBy !== "policy") {
    add(90, "is held back from recall until you accept it");
  }
  if (paths.some((path) => isInFolder(path, RULES))) add(80, "changes a rule");
  if (paths.some((path) => isInstructionFile(path) || isControlFile(path, brain.config))) {
    add(80, "changes instructions or settings");
  }
  if (row?.influenced) add(60, "was written after reading outside content");
  if (!change.after || row?.archived) add(50, "removes or archives a note");
  if (entry.approved === "token") add(45, "was confirmed on the agent's word, by token");
  if (change.before && row?.origin === "human") add(40, "edits a note of yours");
  if (row && couldBeKind(row, ["preference", "procedure", "gotcha"])) add(20, "will steer later sessions");
  return risks;
}

function assess(brain: Brain, index: NoteIndex, history: History, entry: Entry): PendingChange {
  const risks = history.changesOf(entry).flatMap((change) => risksOf(brain, index, history, entry, change));
  risks.sort((a, b) => b.weight - a.weight);
  const texts = new Set(risks.map(({ text }) => text));
  return { entry, risks: [...texts], weight: risks[0]?.weight ?? 0 };
}

/** Agents' changes that the user has neither accepted nor undone: riskiest first, then newest. */
export async function pendingChanges(brain: Brain): Promise<PendingChange[]> {
  const [history, index] = await Promise.all([brain.history(), brain.index()]);
  const reviewed = reviewedOps(brain);
  const entries = history.entries({ operations: true, byAgents: true })
    .filter((entry) => needsReview(history, entry, reviewed))
    .take(MAX_PENDING)
    .toArray();
  return entries.map((entry) => assess(brain, index, history, entry)).sort((a, b) => b.weight - a.weight);
}
