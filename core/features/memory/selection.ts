// Spends a recall's budget, a note at a time.
import type { Day } from "../../base/dates.ts";
import { clipToTokens, estimateTokens } from "../../base/token_budget.ts";
import type { Format } from "../../change/caller.ts";
import { statementsOf } from "../../formats/notes/statements.ts";
import { isInFolder, RULES } from "../../formats/paths/layout.ts";
import type { MemoryRow } from "../../store/index/mod.ts";
import { markNewer } from "./clashes.ts";
import { recalledLine, type RecalledNote, recalledNote } from "./recalled.ts";
import type { Candidate } from "./relevance.ts";

/** A note is cut to fit only when this much of it would be left. */
const MIN_USEFUL_TOKENS = 20;
/** The least that any note costs. */
const MIN_NOTE_TOKENS: Record<Format, number> = { lines: 12, json: 50 };
/** What a one-sentence memory costs. */
const SHORT_NOTE_TOKENS: Record<Format, number> = { lines: 30, json: 70 };

export interface Chosen extends Candidate {
  note: RecalledNote;
}

export interface Allowance {
  /** For all of the candidates together. */
  tokens: number;
  /** A longer note is cut. A shorter one comes whole or not at all, since half a sentence may say the opposite. */
  tokensEach: number;
  /** Lets the budget be overdrawn. */
  mustCome?: boolean;
}

/** A handoff and the episode that was saved with it have the same items, under other headings. */
function repeatKeyOf({ kind, body, textHash, title }: MemoryRow): string {
  if (body === "") return title;
  if (kind !== "handoff" && kind !== "episode") return textHash;
  return statementsOf(body).filter((statement) => !statement.startsWith("#")).sort().join("\n");
}

export class Selection {
  readonly chosen: Chosen[] = [];
  /** The candidates that were not taken, each with the reason, by path. */
  readonly passedOver: Map<string, Candidate> = new Map();
  used = 0;
  readonly #byRepeatKey = new Map<string, MemoryRow>();
  readonly #settled = new Set<number>();

  constructor(readonly budget: number, private readonly format: Format, private readonly day: Day) {}

  get left(): number {
    return Math.max(0, this.budget - this.used);
  }

  /** About how many short notes the rest of the budget holds. */
  get room(): number {
    return Math.floor(this.left / SHORT_NOTE_TOKENS[this.format]);
  }

  /** Whether this memory has been chosen, or passed over as a repeat. */
  hasSettled(n: number): boolean {
    return this.#settled.has(n);
  }

  /** Takes what fits of the candidates, in their order. One that is too long does not stop those after it. */
  take(candidates: Candidate[], { tokens, tokensEach, mustCome }: Allowance): void {
    const limit = this.used + (mustCome ? tokens : Math.min(tokens, this.left));
    for (const candidate of candidates) {
      const { row } = candidate;
      if (this.#settled.has(row.n)) continue;
      const key = repeatKeyOf(row);
      const original = this.#byRepeatKey.get(key);
      if (original) {
        this.#settled.add(row.n);
        this.passedOver.set(row.path, { row, why: `repeats ${original.path}` });
        continue;
      }
      const fitted = this.#fitted(row, tokensEach, limit - this.used);
      if (!fitted) {
        this.passedOver.getOrInsert(row.path, { row, why: `no room; ${candidate.why}` });
        continue;
      }
      this.used += fitted.cost;
      this.chosen.push({ ...candidate, note: fitted.note });
      this.#settled.add(row.n);
      this.#byRepeatKey.set(key, row);
      this.passedOver.delete(row.path);
    }
  }

  /** Marks the newer of each two that clash. The marks take room, which the notes chosen last give up. */
  markClashes(): void {
    const unmarked = this.#costOfChosen();
    markNewer(this.chosen);
    this.used += this.#costOfChosen() - unmarked;
    for (const { row, note, why } of this.chosen.toReversed()) {
      if (this.used <= this.budget || note.pinned || isInFolder(row.path, RULES)) return;
      this.chosen.pop();
      this.used -= this.#costOf(note);
      this.#settled.delete(row.n);
      this.passedOver.set(row.path, { row, why: `no room; ${why}` });
    }
  }

  /** Counts something that the reply holds besides the chosen notes. */
  charge(note: RecalledNote): void {
    this.used += this.#costOf(note);
  }

  #fitted(row: MemoryRow, tokensEach: number, room: number): { note: RecalledNote; cost: number } | undefined {
    if (room < MIN_NOTE_TOKENS[this.format]) return undefined;
    const whole = recalledNote(row, this.day);
    const cost = this.#costOf(whole);
    if (cost <= tokensEach) return cost <= room ? { note: whole, cost } : undefined;

    const allowed = Math.min(tokensEach, room);
    const textTokens = allowed - this.#costOf(recalledNote(row, this.day, "")) - 1;
    if (textTokens < MIN_USEFUL_TOKENS) return undefined;
    let note = recalledNote(row, this.day, clipToTokens(row.body, textTokens));
    // A line break costs more in a line than it does in JSON, by which the text was clipped.
    const excess = this.#costOf(note) - allowed;
    if (excess > 0) {
      const shorter = textTokens * textTokens / (textTokens + excess + 1);
      note = recalledNote(row, this.day, clipToTokens(row.body, shorter));
    }
    return { note, cost: this.#costOf(note) };
  }

  #costOfChosen(): number {
    return this.chosen.reduce((sum, { note }) => sum + this.#costOf(note), 0);
  }

  #costOf(note: RecalledNote): number {
    return estimateTokens(this.format === "lines" ? `${recalledLine(note)}\n` : note);
  }
}
