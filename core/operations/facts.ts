import * as z from "zod";
import { day } from "../formats/notes/fields.ts";
import { type Day, validityOn, wikilinkTarget } from "../formats/notes/mod.ts";
import type { Fact } from "../formats/notes/types.ts";
import type { FactRow, NoteIndex, NoteRow } from "../store/index/mod.ts";
import { clipField, clippedSummary } from "../store/search/clipped_summary.ts";
import { VALIDITY_ORDER } from "../store/search/graph.ts";
import { didYouMean, likelyName } from "../store/search/unknown_names.ts";
import { operation } from "./runner/define.ts";
import { offsetField, page, pageLimitField, renderPaging } from "./shared/listing.ts";
import { renderValidity } from "./shared/render.ts";

/** How far a chain of supersession is followed each way. */
const MAX_CHAIN_STEPS = 8;

/** The note's chain of supersession, oldest first, and the notes that it directly replaced. */
function supersessionOf(index: NoteIndex, row: NoteRow): { chain: string[]; supersedes: string[] } {
  const chain = [row.path];
  let newer = row.supersededBy;
  for (let step = 0; step < MAX_CHAIN_STEPS && newer && !chain.includes(newer); step++) {
    chain.push(newer);
    newer = index.note(newer)?.supersededBy;
  }
  const supersedes = index.supersededBy(row.path);
  let older = supersedes.at(0);
  for (let step = 0; step < MAX_CHAIN_STEPS && older && !chain.includes(older); step++) {
    chain.unshift(older);
    older = index.supersededBy(older).at(0);
  }
  return { chain, supersedes: supersedes.slice(0, MAX_CHAIN_STEPS) };
}

function startOf({ row }: FactRow): string {
  return row.validFrom ?? row.created ?? "";
}

/** By validity on that day, and then the latest start first. */
function compareFacts(a: FactRow, b: FactRow, on: Day): number {
  const byValidity = VALIDITY_ORDER.indexOf(validityOn(a.row, on)) - VALIDITY_ORDER.indexOf(validityOn(b.row, on));
  if (byValidity !== 0) return byValidity;
  if (startOf(a) === startOf(b)) return 0;
  return startOf(a) < startOf(b) ? 1 : -1;
}

/** The id of a fact that is no fact's subject stands for that fact, with its other versions. */
function factsMatching(index: NoteIndex, wanted: Partial<Fact>): FactRow[] {
  const found = index.facts(wanted);
  const named = found.length === 0 && wanted.subject ? index.byId(wanted.subject) : undefined;
  if (!named) return found;
  const { chain } = supersessionOf(index, named);
  return index.facts({ ...wanted, subject: undefined }).filter(({ row }) => chain.includes(row.path));
}

/** For an empty answer: which part no fact has, and what was likely meant. */
function noticeFor(index: NoteIndex, wanted: Partial<Fact>): string | undefined {
  // The words of a low-trust fact are outside text, so they are not offered.
  const trusted = index.facts({}).filter(({ row }) => row.trust !== "low");
  const sentences = (["subject", "predicate", "object"] as const).flatMap((part) => {
    const typed = wanted[part];
    if (typed === undefined || factsMatching(index, { [part]: typed }).length > 0) return [];
    const likely = likelyName(typed, trusted.map(({ fact }) => wikilinkTarget(fact[part]) ?? fact[part]));
    return `No fact has the ${part} "${clipField(typed)}".${didYouMean(likely)}`;
  });
  return sentences.join(" ") || undefined;
}

function renderPeriod(from: string | null, until: string | null): string {
  return [from && `from ${from}`, until && `until ${until}`].filter(Boolean).join(" ");
}

export default operation({
  name: "facts",
  summary: "List facts with their periods: current first, expired last.",
  effect: "read",
  input: z.object({
    subject: z.string().optional().describe("A name, wikilink or id"),
    predicate: z.string().optional(),
    object: z.string().optional(),
    as_of: day.optional(),
    limit: pageLimitField,
    offset: offsetField,
  }),
  positional: ["subject", "predicate"],
  examples: ["cabecao facts shop", "cabecao facts shop hosted_on --as-of 2024-06-01", "cabecao facts --object Lisbon"],
  async run({ as_of, limit, offset = 0, ...wanted }, { brain, caller }) {
    const index = await brain.index();
    const on = as_of ?? brain.today();
    const all = factsMatching(index, wanted).sort((a, b) => compareFacts(a, b, on));
    const shown = all.slice(offset, offset + limit).map(({ row, fact }) => ({
      ...clippedSummary(row, on),
      subject: clipField(fact.subject),
      predicate: clipField(fact.predicate),
      object: clipField(fact.object),
      valid_from: row.validFrom ?? null,
      valid_until: row.validUntil ?? null,
      superseded_by: row.supersededBy ?? null,
      ...supersessionOf(index, row),
    }));
    const [facts, paging] = page(shown, offset, all.length, caller.kind === "user");
    return { facts, ...paging, notice: all.length === 0 ? noticeFor(index, wanted) : undefined };
  },
  render(result, style): string {
    const lines = result.facts.map(({ subject, predicate, object, valid_from, valid_until, validity, path }) => {
      const statement = `${subject} ${style.bold(predicate)} ${object}`;
      const caution = validity === "current" ? "" : renderValidity(validity, style);
      return [statement, renderPeriod(valid_from, valid_until), caution, style.dim(path)].filter(Boolean).join("  ");
    });
    return [...lines, ...renderPaging(result, style)].join("\n") || (result.notice ?? "No fact matches.");
  },
});
