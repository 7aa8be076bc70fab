// The few memories that clearly bear on a prompt. Nobody asked for them, so most prompts get none.
import type { MemoryRow, NoteFilter, NoteIndex } from "../../store/index/mod.ts";
import { best, MemoryQuery, splitRecords } from "../../store/memory/ranking.ts";
import { mayMatch } from "./eligibility.ts";

/** In rare words: one word in common is chance, however rare it is. */
const MIN_EVIDENCE = 1.25;
/** A memory must score at least this much of what the best one does. */
const MIN_SHARE_OF_BEST = 0.5;
const MAX_MEMORIES = 6;
/** A person is waiting. Among thousands of memories, the commonest words cost the most and tell the least. */
const MAX_TERM_USES = 1_000;

/** Best first. */
export function memoriesForPrompt(index: NoteIndex, filter: NoteFilter, prompt: string): MemoryRow[] {
  return index.readMemories(filter, (reader) => {
    const query = new MemoryQuery(reader, prompt);
    const scores = splitRecords(reader, query.scoresByRarest(MAX_TERM_USES)).lasting;
    const scoreOf = ({ n }: MemoryRow): number => scores.get(n) ?? 0;
    const rows = reader.numbered(best(scores, 3 * MAX_MEMORIES).map(([n]) => n))
      .filter(mayMatch)
      .sort((a, b) => scoreOf(b) - scoreOf(a));
    if (rows.length === 0 || scoreOf(rows[0]) < MIN_EVIDENCE * query.rareWordScore) return [];
    return rows.filter((row) => scoreOf(row) >= MIN_SHARE_OF_BEST * scoreOf(rows[0])).slice(0, MAX_MEMORIES);
  });
}
