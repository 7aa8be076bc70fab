import * as z from "zod";
import { day } from "../formats/notes/fields.ts";
import { validityOn } from "../formats/notes/mod.ts";
import type { FactRow, NoteIndex, NoteRow } from "../store/index/mod.ts";
import { brief, clipped } from "../store/search/brief.ts";
import { VALIDITY_ORDER } from "../store/search/graph.ts";
import { operation } from "./runner/define.ts";
import { limitField, offsetField, page, renderPaging } from "./shared/listing.ts";

/** How far a chain is followed each way. */
const CHAIN_REACH = 8;

/** The note's line of succession, oldest first, and the notes that it directly replaced. */
function successionOf(index: NoteIndex, row: NoteRow): { chain: string[]; supersedes: string[] } {
  const chain = [row.path];
  for (let next = row.supersededBy; next && !chain.includes(next) && chain.length <= CHAIN_REACH;) {
    chain.push(next);
    next = index.note(next)?.supersededBy;
  }
  const supersedes = index.supersededBy(row.path);
  for (let step = 0, [older] = supersedes; older && !chain.includes(older) && step < CHAIN_REACH; step++) {
    chain.unshift(older);
    [older] = index.supersededBy(older);
  }
  return { chain, supersedes: supersedes.slice(0, CHAIN_REACH) };
}

const startOf = ({ row }: FactRow): string => row.validFrom ?? row.created ?? "";

export default operation({
  name: "facts",
  summary: "List facts with their periods: current first, expired last.",
  effect: "read",
  input: z.object({
    subject: z.string().optional().describe("A name or wikilink"),
    predicate: z.string().optional(),
    object: z.string().optional(),
    as_of: day.optional(),
    limit: limitField(50, 100_000),
    offset: offsetField,
  }),
  positional: ["subject", "predicate"],
  examples: ["cabecao facts shop", "cabecao facts shop hosted_on --as-of 2024-06-01", "cabecao facts --object Lisbon"],
  async run({ as_of, limit, offset = 0, ...wanted }, { brain, caller }) {
    const index = await brain.index();
    const on = as_of ?? brain.today();
    const order = ({ row }: FactRow): number => VALIDITY_ORDER.indexOf(validityOn(row, on));
    const all = index.facts(wanted)
      .sort((a, b) => order(a) - order(b) || Number(startOf(a) < startOf(b)) - Number(startOf(a) > startOf(b)));
    const shown = all.slice(offset, offset + limit).map(({ row, fact }) => ({
      ...brief(row, on),
      subject: clipped(fact.subject),
      predicate: clipped(fact.predicate),
      object: clipped(fact.object),
      valid_from: row.validFrom ?? null,
      valid_until: row.validUntil ?? null,
      superseded_by: row.supersededBy ?? null,
      ...successionOf(index, row),
    }));
    const [facts, paging] = page(shown, offset, all.length, caller.kind === "user");
    return { facts, ...paging };
  },
  render: (result, style) =>
    [
      ...result.facts.map(({ subject, predicate, object, valid_from, valid_until, validity, path }) =>
        [
          `${subject} ${style.bold(predicate)} ${object}`,
          [valid_from && `from ${valid_from}`, valid_until && `until ${valid_until}`].filter(Boolean).join(" "),
          validity !== "current" && style.yellow(validity.replaceAll("_", " ")),
          style.dim(path),
        ].filter(Boolean).join("  ")
      ),
      ...renderPaging(result, style),
    ].join("\n") || "No fact matches.",
});
