import type { NoteType } from "../../formats/notes/types.ts";

/** One colour a type, the same in Obsidian's graph, on a canvas and on the page. Each shows on light and on dark. */
export const TYPE_COLOURS: Record<NoteType, string> = {
  source: "#a1887f",
  concept: "#3d8bfd",
  entity: "#1fb08a",
  decision: "#f0a020",
  synthesis: "#9b6bf2",
  rule: "#e5484d",
  preference: "#ec6cb9",
  gotcha: "#f76b15",
  procedure: "#22b8d6",
  fact: "#8bb92f",
  episode: "#8f96c9",
  handoff: "#c9b458",
};
