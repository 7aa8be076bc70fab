/** Draws a brain's graph into one file. */
import { Problem } from "../../base/problem.ts";
import type { Context } from "../../change/context.ts";
import { requireOnePath } from "../../store/brain/find_note.ts";
import { CARDS, drawCanvas, type Drawing } from "./canvas.ts";
import { type Graph, type OnProgress, readGraph, type Selection } from "./graph.ts";
import { drawPage, type PageFacts } from "./html.ts";
import { checkTarget, saveExport } from "./save.ts";
import { defaultTarget, type ExportFormat } from "./target.ts";

export { CARDS, type ExportFormat };

export interface ExportRequest extends Selection {
  format: ExportFormat;
  /** An absolute path. */
  out?: string;
  force: boolean;
  /** For a page: whether to put in each note's text. */
  withText?: boolean;
  /** For a canvas: the note in its middle, and how many cards. */
  around?: string;
  limit?: number;
}

interface Drawn extends Drawing {
  /** With `withText`: how many notes are in the page without their text. */
  texts_withheld?: number;
}

export interface Exported extends Omit<Drawn, "text">, Pick<Graph, "withheld"> {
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

/** Only this needs the Markdown renderer, so only this loads it. */
async function loadTexts(
  { brain }: Context,
  graph: Graph,
  selection: Selection,
  onProgress: OnProgress,
): Promise<PageFacts["texts"]> {
  const { readTexts } = await import("./texts.ts");
  return await readTexts(brain, graph, selection.includePrivate, onProgress);
}

async function draw(context: Context, graph: Graph, request: ExportRequest, onProgress: OnProgress): Promise<Drawn> {
  const { brain } = context;
  const { format, around, limit = CARDS.default } = request;
  if (format === "canvas") {
    const centre = around ? await indexOfNote(context, graph, around) : undefined;
    return drawCanvas(graph, brain.today(), limit, centre);
  }
  const brainName = brain.root.replace(/^.*[\\/]/s, "");
  const texts = request.withText ? await loadTexts(context, graph, request, onProgress) : undefined;
  const text = await drawPage(graph, { name: brainName, day: brain.today(), texts }, onProgress);
  const counts = { notes: graph.notes.length, links: graph.links.length, omitted: { notes: 0, links: 0 } };
  return { text, ...counts, texts_withheld: texts?.filter((markup) => markup === undefined).length };
}

export async function exportGraph(given: Context, request: ExportRequest, onProgress: OnProgress): Promise<Exported> {
  // An export is made to be passed on, so hidden notes are in it only when the user asks for the private ones.
  const brain = request.includePrivate ? given.brain : given.brain.seenBy("agent");
  const context = { ...given, brain };
  const path = request.out ?? defaultTarget(request.format, brain.root, brain.host.cwd);
  await checkTarget(context, request.format, path, request.force);
  const graph = await readGraph(brain, request, onProgress);
  const { text, ...counts } = await draw(context, graph, request, onProgress);
  const truncated = counts.omitted.notes + counts.omitted.links > 0;
  const bytes = await saveExport(path, text);
  return { path, bytes, ...counts, truncated, withheld: graph.withheld };
}
