// Finds the agents' changes that wait for `cabecao review`, and ranks them by risk.
import { readBytes } from "../../base/files.ts";
import { withLineEnding } from "../../base/text.ts";
import { droppedCharacters } from "../../formats/merge/dropped_text.ts";
import { decodeNote, type Link, type Note, parseNote } from "../../formats/notes/mod.ts";
import { ARCHIVE, isInFolder, isMemory, RULES, steersAgents } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { byAgent, type Entry, type History } from "../../store/history/history.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { withLedger } from "../policy/ledger.ts";
import { isControlFile, isInstructionFile } from "../policy/places.ts";
import { type ChangedFile, propertyChanges, Versions } from "./files.ts";

export interface PendingChange {
  entry: Entry;
  /** The note that it is about comes first. */
  files: ChangedFile[];
  /** Where that note is now. */
  path: string;
  /** A new note as it reads now, if that is no longer as the agent wrote it. */
  now?: Note;
  /** Why it deserves a look, the gravest first. Empty for a routine change. */
  risks: Risk[];
  /** It only adds or confirms memories, and has no risk. */
  isPlainMemory: boolean;
}

/** The gravest first. `text` reads on from "It". */
const RISKS = {
  autopilot: { label: "autopilot", text: "ran on autopilot, with nobody asked" },
  rule: { label: "rule", text: "changes a rule" },
  instructions: { label: "instructions", text: "changes instructions or settings" },
  influenced: { label: "outside content", text: "was written after reading outside content" },
  heldBack: { label: "held back", text: "is held back from recall until you accept it" },
  removal: { label: "removes a note", text: "removes or archives a note" },
  lostText: { label: "lost text", text: "takes text out of a note" },
  usersNote: { label: "your note", text: "edits a note of yours" },
  retiresUsersNote: { label: "your note", text: "supersedes a note of yours" },
  pinned: { label: "pinned", text: "changes a pinned note" },
  token: { label: "agent's word", text: "was confirmed on the agent's word, by token" },
};
type RiskKind = keyof typeof RISKS;
export type Risk = typeof RISKS[RiskKind];

/** An edit loses text when it drops this many characters, or leaves less than half of a shorter note. */
const LOST_CHARACTERS = 100;

/** More are listed as these are decided. */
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

function losesText({ before, after }: ChangedFile): boolean {
  if (!before || !after) return false;
  return after.body.length < before.body.length / 2 || droppedCharacters(before.body, after.body) >= LOST_CHARACTERS;
}

/** The notes that a change newly supersedes. */
function retiredBy({ path, before, after }: ChangedFile, index: NoteIndex): (NoteRow | undefined)[] {
  const linksOf = (note?: Note): Link[] => note?.links.filter(({ property }) => property === "supersedes") ?? [];
  const added = linksOf(after).filter(({ target }) => !linksOf(before).some((old) => old.target === target));
  return added.map((link) => index.note(index.resolve(link, path) ?? ""));
}

function risksOf(brain: Brain, index: NoteIndex, file: ChangedFile, pathNow: string): RiskKind[] {
  const { path, from = path, before, after } = file;
  const paths = [path, from];
  const row = after && index.note(pathNow);
  const kinds: RiskKind[] = [];
  if (paths.some((each) => isInFolder(each, RULES))) kinds.push("rule");
  if (paths.some((each) => isInstructionFile(each) || isControlFile(each, brain.config))) kinds.push("instructions");
  if (after && (after.influencedBy.length > 0 || row?.influenced)) kinds.push("influenced");
  if (row && awaitsAcceptance(row) && row.approvedBy !== "policy") kinds.push("heldBack");
  if (!after || isInFolder(path, ARCHIVE)) kinds.push("removal");
  if (losesText(file)) kinds.push("lostText");
  if (before?.origin === "human") kinds.push("usersNote");
  if (retiredBy(file, index).some((retired) => retired?.origin === "human")) kinds.push("retiresUsersNote");
  if (before?.pinned || after?.pinned) kinds.push("pinned");
  return kinds;
}

function addsOrConfirmsMemory(file: ChangedFile, index: NoteIndex): boolean {
  const { from, before, after } = file;
  if (!after || from || !isMemory(after)) return false;
  if (before) return before.body === after.body && propertyChanges(file).length === 0;
  return retiredBy(file, index).length === 0;
}

/** Of several files, the one that is new or moved is meant, or else the one that the commit names. */
function mainFirst(files: ChangedFile[], { lines }: Entry): ChangedFile[] {
  const isNamed = ({ path }: ChangedFile): boolean => lines[0]?.includes(path);
  const main = files.find(({ before, from }) => !before || from) ?? files.find(isNamed);
  return main ? [main, ...files.filter((file) => file !== main)] : files;
}

function changedSince(brain: Brain, index: NoteIndex, { before, after }: ChangedFile, path: string): Note | undefined {
  if (before || !after || !index.note(path)) return undefined;
  const bytes = readBytes(`${brain.root}/${path}`);
  const text = bytes && decodeNote(bytes);
  if (text === undefined || text === after.text) return undefined;
  const now = parseNote(path, text);
  return withLineEnding(now.body, "\n") === withLineEnding(after.body, "\n") ? undefined : now;
}

function assess(brain: Brain, index: NoteIndex, history: History, entry: Entry, changed: ChangedFile[]): PendingChange {
  const files = mainFirst(changed, entry);
  const paths = files.map(({ path }) => history.pathNow(path, entry));
  const kinds = new Set<string>(files.flatMap((file, at) => risksOf(brain, index, file, paths[at])));
  if (entry.approved === "policy") kinds.add("autopilot");
  if (entry.approved === "token") kinds.add("token");
  const risks = Object.entries(RISKS).filter(([kind]) => kinds.has(kind)).map(([, risk]) => risk);
  const isPlainMemory = risks.length === 0 && files.length > 0 &&
    files.every((file) => addsOrConfirmsMemory(file, index));
  const now = files.length > 0 ? changedSince(brain, index, files[0], paths[0]) : undefined;
  return { entry, files, path: paths[0] ?? "", now, risks, isPlainMemory };
}

/** Lower for a graver risk. */
function rankOf({ risks }: PendingChange): number {
  const all = Object.values(RISKS);
  return risks.length > 0 ? all.indexOf(risks[0]) : all.length;
}

/** Agents' changes that the user has neither accepted nor undone: riskiest first, then newest. */
export async function pendingChanges(
  brain: Brain,
  versions: Versions = new Versions(brain),
): Promise<{ changes: PendingChange[]; waiting: number }> {
  const [history, index] = await Promise.all([brain.history(), brain.index()]);
  const reviewed = reviewedOps(brain);
  const waiting = history.entries({ operations: true, byAgents: true })
    .filter((entry) => needsReview(history, entry, reviewed))
    .toArray();
  const logged = waiting.slice(0, MAX_PENDING).map((entry) => ({ entry, changes: history.changesOf(entry) }));
  await versions.load(logged.flatMap(({ changes }) => changes));
  const changes = logged.map(({ entry, changes }) => {
    return assess(brain, index, history, entry, changes.map((change) => versions.of(change)));
  });
  return { changes: changes.sort((a, b) => rankOf(a) - rankOf(b)), waiting: waiting.length };
}
