import * as z from "zod";
import { searchNotes } from "../features/search/mod.ts";
import { day, scope, types } from "../formats/notes/fields.ts";
import { operation } from "./runner/define.ts";
import { limitField, tagFilter } from "./shared/listing.ts";
import { hitLines, renderHits } from "./shared/render_hits.ts";
import { formatField } from "./shared/format.ts";

export default operation({
  name: "search",
  summary: "Find notes by words or a question.",
  guidance: 'Forgives accents, endings and typos. "Quotes" need the exact phrase. ' +
    "Reads dates (last week) and Obsidian's tag: path: file: task-todo: [key:value], with which -word and OR count.",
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
    literal: z.boolean().optional().describe("Read no operators"),
    format: formatField,
  }),
  positional: ["query"],
  examples: [
    "cabecao search how do we deploy",
    `cabecao search '"connection pool"' --types gotcha --scope project:shop`,
    "cabecao search 'tag:recipe lentils -soup'",
    "cabecao search what did I do last week",
    "cabecao search office address --as-of 2024-01-01",
  ],
  run: ({ format: _format, ...input }, context) => searchNotes(input, context),
  render: renderHits,
  lines: hitLines,
});
