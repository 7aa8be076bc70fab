import * as z from "zod";
import { meaningOf } from "../features/embeddings/mod.ts";
import type { NoteIndex, NoteSummary } from "../store/index/mod.ts";
import { LIMITS } from "../base/limits.ts";
import type { Day } from "../formats/notes/mod.ts";
import { type Hit, search, type SearchResult } from "../store/search/mod.ts";
import { estimateTokens, takeWithin } from "../base/tokens.ts";
import { operation } from "./runner/define.ts";
import { day, scope, types } from "../formats/notes/fields.ts";
import { brief, checkedFolder, limitField, tagFilter } from "./shared/listing.ts";
import { indented, renderMarks } from "./shared/render.ts";

const HITS_WITH_RELATED = 3;
const MOST_RELATED = 5;
/** For the fields around the hits. */
const FRAME_TOKENS = 120;

export interface ShownHit extends NoteSummary {
  score: number;
  heading_path: string[];
  snippet: string;
  superseded_by?: string;
}

export function showHit({ row, score, headingPath, snippet }: Hit, on: Day): ShownHit {
  return {
    ...brief(row, on),
    score: Number(score.toPrecision(4)),
    heading_path: headingPath,
    snippet,
    superseded_by: row.supersededBy,
  };
}

/** Current notes that the best hits link to or are linked from. */
function relatedTo(
  hits: Hit[],
  index: NoteIndex,
  scope: string | undefined,
  on: Day,
): (NoteSummary & { via: string })[] {
  const shown = new Set(hits.map(({ row }) => row.path));
  const via = new Map<string, string>();
  for (const { row } of hits.slice(0, HITS_WITH_RELATED)) {
    for (const path of index.someNeighbours(row.path, 2 * MOST_RELATED)) {
      if (!shown.has(path)) via.getOrInsert(path, row.path);
    }
    if (via.size >= 2 * MOST_RELATED) break;
  }
  if (via.size === 0) return [];
  const rows = index.notesAt([...via.keys()], { scope, currentOn: on });
  return [...via].filter(([path]) => rows.has(path)).slice(0, MOST_RELATED)
    .map(([path, via]) => ({ ...brief(rows.get(path)!, on), via }));
}

function noticeOf({ corrections, phrasesIgnored, notice }: SearchResult): string | undefined {
  return [
    ...notice ? [notice] : [],
    ...corrections.map(({ from, to }) => `Corrected "${from}" to "${to}".`),
    ...phrasesIgnored ? ["No note has the quoted words in that order, so they were matched one by one."] : [],
  ].join(" ") || undefined;
}

/** Hits that do not all fit keep their places and lose their snippets, last first; only then are any dropped. */
function fitted(hits: ShownHit[], budget: number): ShownHit[] {
  let over = estimateTokens(hits) + hits.length - budget;
  if (over <= 0) return hits;
  const lean = [...hits];
  for (let at = hits.length - 1; at >= 10 && over > 0; at--) {
    lean[at] = { ...hits[at], snippet: "" };
    over -= estimateTokens(hits[at]) - estimateTokens(lean[at]);
  }
  return takeWithin(lean, budget);
}

export default operation({
  name: "search",
  summary: "Find notes by words or a question.",
  guidance: 'Forgives accents, endings and typos. "Quotes" need the exact phrase.',
  effect: "read",
  input: z.object({
    query: z.string().refine((text) => text.trim() !== "", "must not be empty"),
    scope: scope.optional(),
    types: types.optional(),
    tags: tagFilter.optional(),
    folder: z.string().optional(),
    limit: limitField(10, 100),
    as_of: day.optional(),
    budget_tokens: z.int().min(1).optional(),
  }),
  positional: ["query"],
  examples: [
    "cabecao search how do we deploy",
    `cabecao search '"connection pool"' --types gotcha --scope project:shop`,
    "cabecao search office address --as-of 2024-01-01",
  ],
  async run({ as_of, budget_tokens, folder, ...request }, { brain, caller }) {
    const on = as_of ?? brain.today();
    const within = checkedFolder(brain, folder);
    const index = await brain.index();
    const wanted = { ...request, folder: within, day: on };
    const meaning = await meaningOf(brain);
    const found = meaning ? await meaning.search(index, wanted, caller.channel === "mcp") : search(index, wanted);
    const [usual, most] = caller.kind === "user"
      ? [Infinity, Infinity]
      : [LIMITS.replyTokens, LIMITS.largestReplyTokens];
    const budget = Math.min(budget_tokens ?? usual, most) - FRAME_TOKENS;
    const all = found.hits.map((hit) => showHit(hit, on));
    const hits = fitted(all, budget);
    const truncated = hits !== all;
    return {
      hits,
      related: truncated
        ? []
        : takeWithin(relatedTo(found.hits, index, request.scope, on), budget - estimateTokens(hits)),
      corrections: found.corrections,
      notice: noticeOf(found),
      truncated,
      next_step: truncated ? "Raise budget_tokens, or narrow the search, for the rest." : undefined,
    };
  },
  render: ({ hits, related, notice, truncated }, style) =>
    [
      ...notice ? [style.yellow(notice)] : [],
      ...hits.map((hit) =>
        [
          `${style.bold([hit.title, ...hit.heading_path.filter((text) => text !== hit.title)].join(" › "))}  ${
            style.cyan(hit.path)
          }  ${renderMarks(hit, style)}`,
          ...hit.snippet ? [indented(hit.snippet)] : [],
        ].join("\n")
      ),
      ...hits.length === 0 && !truncated ? ["No note matches. Try other words, or fewer filters."] : [],
      ...related.length > 0 ? [style.dim(`Related: ${related.map(({ path }) => path).join(", ")}`)] : [],
      ...truncated ? [style.dim("Cut to fit. Raise --budget-tokens for the rest.")] : [],
    ].join("\n\n"),
});
