import * as z from "zod";
import { Problem } from "../base/problem.ts";
import { day } from "../formats/notes/fields.ts";
import { foldName, RELATIONS } from "../formats/notes/mod.ts";
import { findPaths } from "../store/brain/find_note.ts";
import { clipField, clippedSummary } from "../store/search/clipped_summary.ts";
import { neighborsOf } from "../store/search/graph.ts";
import { operation } from "./runner/define.ts";
import { offsetField, page, pageLimitField, renderPaging } from "./shared/listing.ts";
import { renderValidity } from "./shared/render.ts";

const MAX_CANDIDATES = 10;
const RELATION_COLUMN_WIDTH = 11;

/** Other names that callers use for the kinds of connection. */
const KIND_ALIASES: Record<string, string> = {
  link: "wikilink",
  unlinked_mention: "mention",
  superseded_by: "supersedes",
};

/** Each item may hold several names, separated by commas. */
function canonicalKinds(items: string[]): string[] {
  const names = items.flatMap((item) => foldName(item).split(",")).map((name) => name.trim());
  return names.map((name) => Object.hasOwn(KIND_ALIASES, name) ? KIND_ALIASES[name] : name);
}

export default operation({
  name: "graph",
  summary: "Show the notes connected to one.",
  effect: "read",
  input: z.object({
    node: z.string().describe("A path, name or id"),
    depth: z.int().min(1).max(2).default(1).describe("1 or 2"),
    relation_types: z.array(z.string()).optional().describe("Relations, or wikilink, fact, supersession, mention"),
    as_of: day.optional(),
    limit: pageLimitField,
    offset: offsetField,
  }),
  positional: ["node"],
  examples: ["cabecao graph tea", "cabecao graph wiki/entities/shop.md --depth 2 --relation-types depends_on"],
  async run({ node, depth, relation_types = [], as_of, limit, offset = 0 }, { brain, caller }) {
    const [path, ...others] = await findPaths(brain, node);
    const index = await brain.index();
    const row = index.note(path);
    if (!row) throw new Problem("not_found", `${path} is not a note, so it is not in the graph.`, "Name a note.");
    const on = as_of ?? brain.today();
    const all = neighborsOf(index, {
      path: row.path,
      body: index.readText((reader) => reader.texts(reader.numberOf(row.path)!).body),
      depth,
      relations: [...RELATIONS, ...brain.config.relations],
      only: canonicalKinds(relation_types),
      day: on,
    });
    const shown = all.slice(offset, offset + limit).map(({ row, kind, relation, direction, validity, fact, via }) => ({
      ...clippedSummary(row, on),
      kind,
      relation: clipField(relation),
      direction,
      validity,
      depth: via ? 2 : 1,
      via,
      fact: fact && { path: fact.path, trust: fact.trust },
    }));
    const [neighbors, paging] = page(shown, offset, all.length, caller.kind === "user");
    return { node: clippedSummary(row, on), neighbors, ...paging, candidates: others.slice(0, MAX_CANDIDATES) };
  },
  render(result, style): string {
    const { node, neighbors, total, candidates } = result;
    const lines = [`${style.bold(node.title)}  ${style.dim(node.path)}`];
    for (const { direction, relation, path, via, validity } of neighbors) {
      const arrow = direction === "out" ? "→" : "←";
      let line = `  ${arrow} ${relation.padEnd(RELATION_COLUMN_WIDTH)} ${style.cyan(path)}`;
      if (via) line += style.dim(` via ${via}`);
      if (validity !== "current") line += ` ${renderValidity(validity, style)}`;
      lines.push(line);
    }
    if (total === 0) lines.push("  Nothing is connected to it.");
    lines.push(...renderPaging(result, style));
    if (candidates.length > 0) lines.push(style.dim(`Also by that name: ${candidates.join(", ")}`));
    return lines.join("\n");
  },
});
