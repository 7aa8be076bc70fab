import * as z from "zod";
import { Problem } from "../base/problem.ts";
import { day } from "../formats/notes/fields.ts";
import { foldName, RELATIONS } from "../formats/notes/mod.ts";
import { findPaths } from "../store/brain/find_note.ts";
import { brief, clipped } from "../store/search/brief.ts";
import { neighborsOf } from "../store/search/graph.ts";
import { operation } from "./runner/define.ts";
import { limitField, offsetField, page, renderPaging } from "./shared/listing.ts";

const KIND_NAMES: Record<string, string> = {
  link: "wikilink",
  unlinked_mention: "mention",
  superseded_by: "supersedes",
};

export default operation({
  name: "graph",
  summary: "Show the notes connected to one.",
  effect: "read",
  input: z.object({
    node: z.string().describe("A path, name or id"),
    depth: z.int().min(1).max(2).default(1).describe("1 or 2"),
    relation_types: z.array(z.string()).optional().describe("Relations, or wikilink, fact, supersession, mention"),
    as_of: day.optional(),
    limit: limitField(50, 100_000),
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
      only: relation_types.flatMap((name) => foldName(name).split(",")).map((name) => name.trim())
        .map((name) => Object.hasOwn(KIND_NAMES, name) ? KIND_NAMES[name] : name),
      day: on,
    });
    const shown = all.slice(offset, offset + limit).map(({ row, kind, relation, direction, validity, fact, via }) => ({
      ...brief(row, on),
      kind,
      relation: clipped(relation),
      direction,
      validity,
      depth: via ? 2 : 1,
      via,
      fact: fact && { path: fact.path, trust: fact.trust },
    }));
    const [neighbors, paging] = page(shown, offset, all.length, caller.kind === "user");
    return { node: brief(row, on), neighbors, ...paging, candidates: others.slice(0, 10) };
  },
  render: (result, style) =>
    [
      `${style.bold(result.node.title)}  ${style.dim(result.node.path)}`,
      ...result.neighbors.map(({ direction, relation, path, via, validity }) =>
        `  ${direction === "out" ? "→" : "←"} ${relation.padEnd(11)} ${style.cyan(path)}` +
        (via ? style.dim(` via ${via}`) : "") +
        (validity === "current" ? "" : ` ${style.yellow(validity.replaceAll("_", " "))}`)
      ),
      ...result.total === 0 ? ["  Nothing is connected to it."] : [],
      ...renderPaging(result, style),
      ...result.candidates.length > 0 ? [style.dim(`Also by that name: ${result.candidates.join(", ")}`)] : [],
    ].join("\n"),
});
