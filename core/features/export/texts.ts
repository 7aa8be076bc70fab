// The notes' text, for `--with-text`.
import { loadScanner, redact } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote } from "../../store/brain/find_note.ts";
import { prepareSharing } from "../ask/sharing.ts";
import type { Graph, OnProgress } from "./graph.ts";
import { type Markup, toMarkup } from "./markup.ts";

/** A note's body, or undefined when it must stay out. */
type ReadBody = (path: string) => string | undefined;

async function publicBodies(brain: Brain, { notes, withheldPaths }: Graph): Promise<ReadBody> {
  const sharing = await prepareSharing(brain, withheldPaths);
  // Checking a note may bring a private name to light, so all are checked before any is masked.
  for (const { path } of notes) sharing.check(path);
  return (path) => {
    const verdict = sharing.check(path);
    return typeof verdict === "string" ? undefined : sharing.bodyOf(verdict);
  };
}

async function allBodies(brain: Brain): Promise<ReadBody> {
  const [index, scanner] = await Promise.all([brain.index(), loadScanner(brain.root)]);
  const unreadable = new Set(index.problems().map(({ path }) => path));
  return (path) => {
    if (unreadable.has(path)) return undefined;
    const { body } = loadNote(brain, path).note;
    return redact(body, scanner.scan(body, { honourAllow: false }));
  };
}

/** In the order of the graph's notes. Undefined for a note whose text is withheld. */
export async function readTexts(
  brain: Brain,
  graph: Graph,
  includePrivate: boolean,
  onProgress: OnProgress,
): Promise<(Markup[] | undefined)[]> {
  const index = await brain.index();
  const readBody = await (includePrivate ? allBodies(brain) : publicBodies(brain, graph));
  const places = new Map(graph.notes.map(({ path }, at) => [path, at]));
  return graph.notes.map(({ path }, at) => {
    onProgress("Rendering", at, graph.notes.length);
    const body = readBody(path);
    if (body === undefined) return undefined;
    return toMarkup(body, (link) => places.get(index.resolve(link, path) ?? ""));
  });
}
