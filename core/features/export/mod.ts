/** Draws a brain's graph into one file. */
import { Problem } from "../../base/problem.ts";
import type { Context } from "../../change/context.ts";
import { requireOnePath } from "../../store/brain/find_note.ts";
import { CARDS, drawCanvas, type Drawing } from "./canvas.ts";
import { type Graph, type OnProgress, readGraph, type Selection } from "./graph.ts";
import { drawPage } from "./html.ts";
import { checkTarget, saveExport } from "./save.ts";
import { defaultTarget, type ExportFormat } from "./target.ts";

export { CARDS, type ExportFormat };

export interface ExportRequest extends Selection {
  format: ExportFormat;
  /** An absolute path. */
  out?: string;
  force: boolean;
  /** For a canvas: the note in its middle, and how many cards. */
  around?: string;
  limit?: number;
}

export interface Exported extends Omit<Drawing, "text">, Pick<Graph, "withheld"> {
  path: string;
  bytes: number;
  truncated: boolean;
}

async function indexOfNote({ brain }: Context, { notes }: Graph, reference: string): Promise<number> {
  const path = await requireOnePath(brain, reference);
  const at = notes.findIndex((note) => note.path === path);
  if (at >= 0) return at;
  throw new Problem(
    "invalid_argument",
    `${path} is not among the notes to export.`,
    "Check --folder and --scope. A private note needs --include-private.",
  );
}

async function draw(context: Context, graph: Graph, request: ExportRequest, onProgress: OnProgress): Promise<Drawing> {
  const { brain } = context;
  const { format, around, limit = CARDS.default } = request;
  if (format === "canvas") {
    const centre = around ? await indexOfNote(context, graph, around) : undefined;
    return drawCanvas(graph, brain.today(), limit, centre);
  }
  const brainName = brain.root.replace(/^.*[\\/]/s, "");
  const text = await drawPage(graph, brainName, brain.today(), onProgress);
  return { text, notes: graph.notes.length, links: graph.links.length, omitted: { notes: 0, links: 0 } };
}

export async function exportGraph(context: Context, request: ExportRequest, onProgress: OnProgress): Promise<Exported> {
  const { brain } = context;
  const path = request.out ?? defaultTarget(request.format, brain.root, brain.host.cwd);
  await checkTarget(context, request.format, path, request.force);
  const graph = await readGraph(brain, request, onProgress);
  const { text, ...counts } = await draw(context, graph, request, onProgress);
  const truncated = counts.omitted.notes + counts.omitted.links > 0;
  const bytes = await saveExport(path, text);
  return { path, bytes, ...counts, truncated, withheld: graph.withheld };
}
