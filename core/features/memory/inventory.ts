// All that agents can be told, for `cabecao memories`, with what should make the user look twice.
import { addDays, type Day } from "../../base/dates.ts";
import { conflictOf, type Fact, foldName } from "../../formats/notes/mod.ts";
import { isInFolder, RULES } from "../../formats/paths/layout.ts";
import { countsAsPinned, countsAsRule } from "../../formats/paths/supersession.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { dateOf, type MemoryRow, type NoteIndex } from "../../store/index/mod.ts";
import { mayBeRecalled } from "./eligibility.ts";
import { isListedAsSeveral } from "./predicates.ts";
import type { Workplace } from "./scope.ts";
import { readUses, type Use } from "./uses.ts";

/** As for the lint rule `unconfirmed_memory`. */
export const STALE_DAYS = 180;
/** Two memories may clash when this much of their words, weighed by rarity, is the same. 1 is all. */
const MIN_LIKENESS = 0.3;
/** A word that more memories hold tells too little to compare them all by it. */
const MAX_HOLDERS = 100;
const MAX_CLASHES = 3;

export interface Memory {
  row: MemoryRow;
  /** When it was last written or confirmed. */
  date: Day;
  isStale: boolean;
  /** Memories that come in the same recalls, and say something else of the same thing. */
  clashes: MemoryRow[];
  /** Absent when it was never recalled on this machine. */
  use?: Use;
}

function isTold(row: MemoryRow): boolean {
  if (isInFolder(row.path, RULES)) return countsAsRule(row) && !conflictOf(row.path);
  return mayBeRecalled(row) || (countsAsPinned(row) && row.approvedBy === "user");
}

/** Handoffs and episodes tell of their own day, so they neither age nor clash. */
function isLasting({ kind }: MemoryRow): boolean {
  return kind !== "handoff" && kind !== "episode";
}

function areToldTogether(one: MemoryRow, other: MemoryRow): boolean {
  const scopes = [one.scope ?? "global", other.scope ?? "global"];
  return scopes[0] === scopes[1] || scopes.includes("global");
}

/** For each memory, the others that are much like it, the most alike first. */
function alikeAmong(rows: MemoryRow[]): Map<MemoryRow, MemoryRow[]> {
  const holders = new Map<string, MemoryRow[]>();
  for (const row of rows) {
    for (const term of row.terms) holders.getOrInsert(term, []).push(row);
  }
  const weightOf = (term: string): number => Math.log(2 + rows.length / (holders.get(term)?.length ?? 1)) ** 2;
  const sizes = new Map(rows.map((row) => [row, Math.sqrt(row.terms.reduce((sum, term) => sum + weightOf(term), 0))]));

  function alikeTo(row: MemoryRow): MemoryRow[] {
    const likeness = new Map<MemoryRow, number>();
    for (const term of row.terms) {
      const others = holders.get(term) ?? [];
      if (others.length > MAX_HOLDERS) continue;
      const share = weightOf(term) / (sizes.get(row) ?? 1);
      for (const other of others) likeness.set(other, (likeness.get(other) ?? 0) + share / (sizes.get(other) ?? 1));
    }
    const close = [...likeness].filter(([other, value]) => other !== row && value >= MIN_LIKENESS);
    return close.sort((a, b) => b[1] - a[1]).map(([other]) => other);
  }
  return new Map(rows.map((row) => [row, alikeTo(row)]));
}

function clashesAmong(rows: MemoryRow[], index: NoteIndex): Map<MemoryRow, MemoryRow[]> {
  const facts = new Map(index.facts({}).map(({ row, fact }) => [row.path, fact]));
  const keyOf = (fact?: Fact): string | undefined => fact && foldName(`${fact.subject}\n${fact.predicate}`);
  const byKey = Map.groupBy(rows, ({ path }) => keyOf(facts.get(path)));
  const clashes = new Map<MemoryRow, MemoryRow[]>();
  for (const [row, alike] of alikeAmong(rows)) {
    const fact = facts.get(row.path);
    // Two facts clash by what they state, however like or unlike their words are.
    const sameQuestion = fact && !isListedAsSeveral(fact.predicate) ? byKey.get(keyOf(fact)) ?? [] : [];
    const otherAnswers = sameQuestion.filter(({ path }) => facts.get(path)?.object !== fact?.object);
    const reworded = alike.filter(({ path, textHash }) => textHash !== row.textHash && !(fact && facts.has(path)));
    const found = [...otherAnswers, ...reworded].filter((other) => areToldTogether(row, other));
    clashes.set(row, found.slice(0, MAX_CLASHES));
  }
  return clashes;
}

/** A project's scope brings the global memories too, as it does in a recall. Newest first. */
export async function listMemories(brain: Brain, { scope, otherScopes }: Partial<Workplace>): Promise<Memory[]> {
  // Agents are told nothing that is hidden.
  const index = await brain.seenBy("agent").index();
  const today = brain.today();
  const filter = { scope, otherScopes, currentOn: today };
  const rows = index.readMemories(filter, (reader) => reader.numbered([...reader.numbers().values()])).filter(isTold);
  const clashes = clashesAmong(rows.filter(isLasting), index);
  const useOf = readUses(brain);
  const memories = rows.map((row) => {
    const date = dateOf(row);
    const isStale = isLasting(row) && !countsAsPinned(row) && date <= addDays(today, -STALE_DAYS);
    return { row, date, isStale, clashes: clashes.get(row) ?? [], use: useOf(row) };
  });
  return memories.sort((a, b) => b.date.localeCompare(a.date) || b.row.modifiedMs - a.row.modifiedMs);
}
